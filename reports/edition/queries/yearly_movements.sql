-- The sites behind the largest changes over the year, and behind all that chance does not explain.
SELECT vocabulary, site, movement,
       if(evidence_url IN (SELECT url FROM unlisted), NULL, evidence_url) AS evidence_url, platform
FROM yearly_movements WHERE run = $run AND vocabulary IN $listed
ORDER BY vocabulary, list_position(['adopted', 'dropped', 'newly_seen', 'not_seen', 'joined', 'departed'], movement), site
