-- The sites and documents of every run so far.
SELECT * EXCLUDE (fingerprint) FROM totals WHERE run <= $run ORDER BY run
