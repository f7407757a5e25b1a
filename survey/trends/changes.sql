-- Sums the movements between two runs by vocabulary, and tests whether chance explains them.

CREATE OR REPLACE TEMP TABLE changed AS
WITH counts AS (
    SELECT vocabulary,
           coalesce(sum(sites) FILTER (run = getvariable('previous_run')), 0) AS sites_before,
           coalesce(sum(sites) FILTER (run = getvariable('run')), 0) AS sites_after
    FROM adoption WHERE run IN (getvariable('run'), getvariable('previous_run')) GROUP BY vocabulary
), tallies AS (
    SELECT vocabulary, sites_before, sites_after,
           count(*) FILTER (movement = 'adopted') AS adopted,
           count(*) FILTER (movement = 'newly_seen') AS newly_seen,
           count(*) FILTER (movement = 'joined') AS joined,
           count(*) FILTER (movement = 'dropped') AS dropped,
           count(*) FILTER (movement = 'not_seen') AS not_seen,
           count(*) FILTER (movement = 'departed') AS departed,
           (SELECT count(*) FROM panel) - count(panel.site) FILTER (movement IN ('joined', 'departed')) AS panel_sites,
           count(DISTINCT domain) FILTER (movement IN ('adopted', 'newly_seen')) AS gaining_domains,
           count(DISTINCT domain) FILTER (movement IN ('dropped', 'not_seen')) AS losing_domains
    FROM counts LEFT JOIN moved USING (vocabulary) LEFT JOIN panel USING (site)
    GROUP BY vocabulary, sites_before, sites_after
), tested AS MATERIALIZED (
    SELECT *, (adopted + newly_seen - dropped - not_seen) / nullif(panel_sites, 0) AS change,
           CASE WHEN getvariable('comparable') THEN sign_test(gaining_domains, losing_domains) END AS p_value
    FROM tallies
), scaled AS (
    -- Fewer than six movers cannot reach 5% even when all agree, so they do not weigh on the others.
    SELECT vocabulary, p_value, p_value * row_number() OVER (ORDER BY p_value DESC, vocabulary) AS scaled
    FROM tested WHERE gaining_domains + losing_domains >= 6 AND p_value IS NOT NULL
), holm AS (
    SELECT vocabulary, least(1, max(scaled) OVER (ORDER BY p_value)) AS p_adjusted FROM scaled
)
SELECT getvariable('run') AS run, getvariable('previous_run') AS previous_run, *,
       CASE WHEN p_adjusted <= 0.05 AND change > 0 AND gaining_domains > losing_domains THEN 'rose'
            WHEN p_adjusted <= 0.05 AND change < 0 AND gaining_domains < losing_domains THEN 'fell'
       END AS verdict
FROM tested LEFT JOIN holm USING (vocabulary)
ORDER BY vocabulary;
