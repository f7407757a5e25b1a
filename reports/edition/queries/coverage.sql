-- What became of the sites of each seed group.
SELECT site_group, count(*) AS sites,
       count(*) FILTER (status = 'measured') AS measured, count(*) FILTER (status = 'partial') AS partial,
       count(*) FILTER (status = 'blocked') AS blocked, count(*) FILTER (status = 'unreachable') AS unreachable,
       count(*) FILTER (status = 'duplicate') AS duplicate
FROM sites WHERE run = $run
GROUP BY site_group
ORDER BY sites DESC, site_group
