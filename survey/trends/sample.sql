-- Records how the sample changed since the preceding run, with which `movements.sql` has just compared this one.

UPDATE totals
SET panel_sites = kept, joined_sites = measured_sites - kept, departed_sites = measured_before - kept
FROM (SELECT count(*) AS kept FROM panel),
     (SELECT measured_sites AS measured_before FROM totals WHERE run = getvariable('previous_run'))
WHERE run = getvariable('run');
