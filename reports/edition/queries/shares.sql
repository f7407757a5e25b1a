-- Every vocabulary's share of the measured sites, beside the preceding run's.
WITH this AS (FROM adoption WHERE run = $run), compared AS (FROM changes WHERE run = $run),
sizes AS (
    SELECT nullif(this.measured_sites, 0) AS measured, nullif(previous.measured_sites, 0) AS measured_before
    FROM totals this LEFT JOIN totals previous ON previous.run = this.previous_run WHERE this.run = $run
)
SELECT vocabulary, name, sites_before, sites_before / measured_before AS share_before,
       coalesce(sites, 0) AS sites, coalesce(sites, 0) / measured AS share, share_low, share_high,
       coalesce(sites, 0) / measured - sites_before / measured_before AS difference,
       change, p_value, verdict, coalesce(sites_using, 0) AS sites_using, coalesce(documents, 0) AS documents
FROM this FULL JOIN compared USING (vocabulary)
JOIN (SELECT DISTINCT vocabulary, name FROM vocabularies) USING (vocabulary), sizes
ORDER BY sites DESC, documents DESC, vocabulary
