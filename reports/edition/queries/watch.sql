-- Each site against each vocabulary of the watch list.
SELECT site, status, vocabulary,
       CASE WHEN used THEN 'uses' WHEN NOT used THEN 'declares' WHEN status = 'measured' THEN 'no' ELSE 'unknown' END AS standing
FROM sites CROSS JOIN unnest($watched) WITH ORDINALITY chosen(vocabulary, place)
LEFT JOIN (FROM presence WHERE run = $run) USING (run, site, vocabulary)
WHERE run = $run AND status <> 'duplicate'
ORDER BY status <> 'measured', count(used) OVER (PARTITION BY site) DESC, site, place
