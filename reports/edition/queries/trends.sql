-- Each charted $kind in every run so far: its plain share, and its like-for-like line.
WITH charted ($subject) AS (
    $charted
), chained AS (
$line
), counted AS (
    SELECT run, $subject, coalesce(counts.sites, 0) AS sites, totals.measured_sites,
           coalesce(counts.sites, 0) / nullif(totals.measured_sites, 0) AS share, coalesce(counts.documents, 0) AS documents$domains
    FROM totals CROSS JOIN charted LEFT JOIN ${prefix}adoption counts USING (run, $subject)
    WHERE run <= $run AND $recorded
)
SELECT counted.*, coalesce(like_for_like, counted.share) AS like_for_like
FROM counted LEFT JOIN chained USING (run, $subject)
ORDER BY $subject, run
