-- Why each vocabulary's count of sites moved since the earliest comparable run within twelve months.
SELECT vocabulary, name, yearly_changes.* EXCLUDE (vocabulary)
FROM yearly_changes JOIN (SELECT DISTINCT vocabulary, name FROM vocabularies) USING (vocabulary)
WHERE run = $run AND adopted + newly_seen + joined + dropped + not_seen + departed > 0
ORDER BY verdict IS NULL, abs(adopted + newly_seen - dropped - not_seen) DESC, adopted + dropped DESC,
         joined + departed DESC, vocabulary
