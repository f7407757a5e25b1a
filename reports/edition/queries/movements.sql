-- Each site that gained or lost a vocabulary since the preceding run, and the document that shows it.
SELECT vocabulary, site, movement,
       if(evidence_url IN (SELECT url FROM unlisted), NULL, evidence_url) AS evidence_url, platform
FROM movements WHERE run = $run
ORDER BY vocabulary, list_position(['adopted', 'dropped', 'newly_seen', 'not_seen', 'joined', 'departed'], movement), site
