-- The share of measured sites with each kind of document and each feature, in every run so far.
SELECT run, feature, coalesce(feature_adoption.sites, 0) AS sites, measured_sites,
       coalesce(feature_adoption.sites, 0) / nullif(measured_sites, 0) AS share,
       coalesce(feature_adoption.documents, 0) AS documents
FROM totals CROSS JOIN (SELECT DISTINCT feature FROM feature_adoption WHERE run <= $run)
LEFT JOIN feature_adoption USING (run, feature)
WHERE run <= $run
ORDER BY feature, run
