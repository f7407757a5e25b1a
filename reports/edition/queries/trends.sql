-- The shares of the charted vocabularies in every run so far.
SELECT run, vocabulary, coalesce(adoption.sites, 0) AS sites, totals.measured_sites,
       coalesce(adoption.sites, 0) / nullif(totals.measured_sites, 0) AS share
FROM totals CROSS JOIN unnest($charted) charted(vocabulary) LEFT JOIN adoption USING (run, vocabulary)
WHERE run <= $run
ORDER BY vocabulary, run
