-- Compares two runs. A row is a subject, with the sites that have it in only one of them, and a test of those.
-- Nothing knows which run is the earlier until `moved`, so swapping them swaps the columns.

WITH RECURSIVE panel AS (
    SELECT site, min(coalesce(domain, site)) AS domain FROM ($sites) WHERE status = 'measured' GROUP BY site HAVING count(*) = 2
), occurrences AS NOT MATERIALIZED (
    FROM ($occurrences) SEMI JOIN (FROM ($sites) WHERE status = 'measured') USING (run, site)
), held AS (
    SELECT DISTINCT run, site, subject FROM occurrences
), movers AS (
    -- `run` is the one in which the site has the subject.
    SELECT site, subject, min(run) AS run FROM held GROUP BY site, subject HAVING count(*) = 1
), observed AS (
    SELECT run, site, subject, url, panel.site IS NOT NULL AS in_panel
    FROM occurrences SEMI JOIN movers USING (run, site, subject) LEFT JOIN panel USING (site)
), requested AS (
    -- Only the panel's movers need a closer look.
    SELECT run, site, url, outcome, redirects_to, generator, digest
    FROM ($documents) SEMI JOIN (FROM movers SEMI JOIN panel USING (site)) USING (site)
), aliases AS MATERIALIZED (
    -- A URL that gave the same bytes as a carrier, or redirected to one, carried the subject too.
    SELECT run, site, url AS alias, redirects_to AS url FROM requested WHERE outcome = 'redirected'
    UNION ALL
    SELECT run, site, copy.url, original.url
    FROM (FROM requested WHERE outcome = 'duplicate') copy
    JOIN (FROM requested WHERE is_analysed(outcome)) original USING (run, site, digest)
), carriers (run, site, subject, url, original) AS (
    SELECT run, site, subject, url, url FROM observed WHERE in_panel
    UNION
    SELECT run, site, subject, alias, original FROM carriers JOIN aliases USING (run, site, url)
), followed (run, site, url, reached) AS (
    SELECT DISTINCT r.run, site, url, url FROM requested r JOIN carriers c USING (site, url) WHERE r.run <> c.run
    UNION
    SELECT f.run, f.site, f.url, redirects_to
    FROM followed f JOIN (FROM requested WHERE outcome = 'redirected') r ON (r.run, r.site, r.url) = (f.run, f.site, f.reached)
), fates AS (
    -- What became of each carrier in the other run, at the end of any redirects.
    SELECT f.run AS other_run, f.site, f.url,
           bool_or(outcome IN ('analysed', 'not_markup', 'missing') OR outcome = 'duplicate' AND cut.run IS NULL) AS checked
    FROM followed f JOIN requested r ON r.run = f.run AND r.site = f.site AND r.url = f.reached
    LEFT JOIN (SELECT DISTINCT run, site, digest FROM requested WHERE outcome = 'truncated') cut
        ON cut.run = r.run AND cut.site = r.site AND cut.digest = r.digest
    GROUP BY ALL
), judged AS (
    -- The lowest `fate` of a site's carriers decides its movement.
    SELECT c.*, CASE WHEN NOT checked THEN 1 WHEN checked THEN 2 ELSE 3 END AS fate
    FROM carriers c LEFT JOIN fates f ON f.site = c.site AND f.url = c.url AND other_run <> c.run
), decided AS (
    SELECT run, site, subject, min(fate) AS fate, arg_min(original, (length(original), original)) AS shortest
    FROM judged GROUP BY ALL
), evidence AS (
    SELECT site, subject, arg_min(url, (url <> original, length(url), url)) AS evidence_url
    FROM judged SEMI JOIN decided USING (site, subject, fate)
    WHERE url NOT IN (SELECT url FROM unlisted) AND original NOT IN (SELECT url FROM unlisted) GROUP BY ALL
), written AS (
    SELECT run, site, url, software
    FROM requested JOIN (SELECT generator, software(generator) AS software FROM (SELECT DISTINCT generator FROM requested)) USING (generator)
), carrier_software AS (
    SELECT site, subject, min(software) AS software FROM carriers JOIN written USING (run, site, url) GROUP BY ALL
), site_software AS (
    SELECT run, site, min(software) AS software FROM written GROUP BY ALL HAVING min(software) = max(software)
), settled AS (
    SELECT run, site, subject, fate, evidence_url,
           coalesce(
               carrier_software.software,
               CASE WHEN NOT contains(split_part(shortest, '/', 3), domain) THEN split_part(shortest, '/', 3) END,
               site_software.software
           ) AS platform
    FROM decided JOIN panel USING (site) LEFT JOIN evidence USING (site, subject)
    LEFT JOIN carrier_software USING (site, subject) LEFT JOIN site_software USING (run, site)
    UNION ALL
    SELECT run, site, subject, 1, min(url) FILTER (url NOT IN (SELECT url FROM unlisted)), NULL
    FROM observed WHERE NOT in_panel GROUP BY run, site, subject
), moved AS (
    SELECT subject, site, evidence_url, platform,
           if(run = $after, ['joined', 'adopted', 'newly_seen'], ['departed', 'dropped', 'not_seen'])[fate] AS movement
    FROM settled
), counts AS (
    SELECT subject, count(*) FILTER (run = $before) AS sites_before, count(*) FILTER (run = $after) AS sites_after
    FROM held GROUP BY subject
), tallies AS (
    SELECT subject, sites_before, sites_after,
           count(*) FILTER (movement = 'adopted') AS adopted,
           count(*) FILTER (movement = 'newly_seen') AS newly_seen,
           count(*) FILTER (movement = 'joined') AS joined,
           count(*) FILTER (movement = 'dropped') AS dropped,
           count(*) FILTER (movement = 'not_seen') AS not_seen,
           count(*) FILTER (movement = 'departed') AS departed,
           (SELECT count(*) FROM panel) - count(panel.site) FILTER (movement IN ('joined', 'departed')) AS panel_sites,
           count(DISTINCT domain) FILTER (movement IN ('adopted', 'newly_seen')) AS gaining_domains,
           count(DISTINCT domain) FILTER (movement IN ('dropped', 'not_seen')) AS losing_domains,
           list({site: site, movement: movement, evidence_url: evidence_url, platform: platform}) FILTER (site IS NOT NULL) AS movements
    FROM counts LEFT JOIN moved USING (subject) LEFT JOIN panel USING (site)
    GROUP BY subject, sites_before, sites_after
), tested AS (
    SELECT *, (adopted + newly_seen - dropped - not_seen) / nullif(panel_sites, 0) AS change,
           CASE WHEN $comparable THEN sign_test(gaining_domains, losing_domains) END AS p_value
    FROM tallies
), scaled AS (
    -- Fewer than six movers cannot reach 5% even when all agree, so they do not weigh on the others.
    SELECT subject, p_value, p_value * row_number() OVER (ORDER BY p_value DESC, subject) AS scaled
    FROM tested WHERE gaining_domains + losing_domains >= 6 AND p_value IS NOT NULL
), holm AS (
    SELECT subject, least(1, max(scaled) OVER (ORDER BY p_value)) AS p_adjusted FROM scaled
)
SELECT $after AS run, $before AS previous_run, *,
       CASE WHEN p_adjusted <= 0.05 AND change > 0 AND gaining_domains > losing_domains THEN 'rose'
            WHEN p_adjusted <= 0.05 AND change < 0 AND gaining_domains < losing_domains THEN 'fell'
       END AS verdict
FROM tested LEFT JOIN holm USING (subject)
