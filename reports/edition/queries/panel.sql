-- The sites measured in both this run and the preceding one, and those measured in only one.
WITH this AS (SELECT site FROM sites WHERE run = $run AND status = 'measured'),
previous AS (SELECT site FROM sites WHERE run = $previous_run AND status = 'measured')
SELECT count(*) FILTER (this.site = previous.site) AS panel_sites,
       count(*) FILTER (previous.site IS NULL) AS joined,
       count(*) FILTER (this.site IS NULL) AS departed
FROM this FULL JOIN previous ON this.site = previous.site
