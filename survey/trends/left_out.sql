-- Records the sites that the comparison with the baseline left out. It has just been made.

INSERT INTO left_out
WITH either AS (
    SELECT s, site, b.measured AS measured_before, a.measured,
           if(a.measured, b.status, a.status) AS status, if(a.measured, b.detail, a.detail) AS detail
    FROM $before.sites b FULL JOIN $after.sites a USING (s, site) WHERE a.measured OR b.measured
)
SELECT $run, $previous_run, site, CASE
    WHEN collapsed THEN 'collapsed'
    WHEN NOT collapsed THEN 'documents not checked'
    WHEN detail LIKE 'a stand-in page%' THEN 'stand-in page'
    ELSE coalesce(status, 'not listed')
END, collapsed IS NOT false
FROM either LEFT JOIN shared_sites USING (s)
WHERE collapsed IS NOT false OR site IN (SELECT site FROM movements WHERE run = $run AND movement IN ('joined', 'departed'))
ORDER BY site;

UPDATE totals SET panel_sites = kept, joined_sites = measured_sites - kept, departed_sites = measured_before - kept
FROM (SELECT count(*) AS kept FROM panel), (SELECT count(*) AS measured_before FROM $before.sites WHERE measured)
WHERE run = $run;
