-- The ten XML namespaces in the most documents, by their strongest relation to each.
SELECT vocabulary, name, uses_as_root + uses + declares + quotes AS documents, uses_as_root, uses, declares, quotes,
       census.documents - (uses_as_root + uses + declares + quotes) AS only_embedded
FROM census JOIN (SELECT DISTINCT vocabulary, name FROM vocabularies) USING (vocabulary)
WHERE run = $run AND uses_as_root + uses + declares + quotes > 0
ORDER BY 3 DESC, vocabulary
LIMIT 10
