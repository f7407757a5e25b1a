-- Each share as the panels moved it: the share in $run, less the like-for-like changes since each earlier run.
WITH RECURSIVE path (run, step) AS (
    -- A run's steps are itself, its baseline, that one's baseline, and so on.
    SELECT run, run FROM totals WHERE run <= $run
    UNION ALL
    SELECT path.run, previous_run FROM path JOIN totals ON totals.run = step WHERE comparable
), lines AS (
    -- Runs that no chain of comparisons joins are on separate lines, each tied to its own latest share.
    SELECT run, min(step) AS line FROM path SEMI JOIN (FROM totals WHERE measured_sites > 0) USING (run) GROUP BY run
), steps AS (
    SELECT run AS step, $subject, change FROM $changes JOIN totals USING (run) WHERE comparable AND change <> 0 AND $chosen
), levels AS (
    SELECT run, $subject, sum(change::DECIMAL(18, 15))::DOUBLE AS level FROM path JOIN steps USING (step) GROUP BY ALL
), points AS (
    SELECT run, line, $subject, coalesce(shares.sites, 0) AS sites, measured_sites, outage, coalesce(level, 0) AS level
    FROM lines JOIN totals USING (run) CROSS JOIN (SELECT DISTINCT $subject FROM $shares WHERE run <= $run AND $chosen)
    LEFT JOIN (SELECT run, $subject, sites FROM $shares) shares USING (run, $subject) LEFT JOIN levels USING (run, $subject)
)
SELECT run, $subject, line, sites, measured_sites, sites / measured_sites AS share,
       least(1, greatest(0, arg_max(sites / measured_sites - level, (NOT outage, run)) OVER (PARTITION BY line, $subject) + level)) AS like_for_like
FROM points ORDER BY $subject, run
