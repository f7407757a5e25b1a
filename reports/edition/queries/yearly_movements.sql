-- The sites behind the changes over the year that chance does not explain.
SELECT vocabulary, site, movement,
       if(evidence_url IN (SELECT url FROM unlisted), NULL, evidence_url) AS evidence_url, platform
FROM yearly_movements SEMI JOIN (FROM yearly_changes WHERE run = $run AND verdict IS NOT NULL) USING (vocabulary)
WHERE run = $run AND movement NOT IN ('joined', 'departed')
ORDER BY vocabulary, list_position(['adopted', 'dropped', 'newly_seen', 'not_seen'], movement), site
