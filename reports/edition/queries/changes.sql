-- Why each vocabulary's count of sites moved since the run $previous_run.
SELECT vocabulary, name, $table.* EXCLUDE (vocabulary)
FROM $table JOIN (SELECT DISTINCT vocabulary, name FROM vocabularies) USING (vocabulary)
WHERE run = $run AND adopted + newly_seen + joined + dropped + not_seen + departed > 0
ORDER BY verdict IS NULL, abs(adopted + newly_seen - dropped - not_seen) DESC, adopted + dropped DESC,
         joined + departed DESC, vocabulary
