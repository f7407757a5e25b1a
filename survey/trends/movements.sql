-- Finds the sites that have a vocabulary in only one of two runs, and why. The snapshot's tables hold both runs.
-- Nothing here knows which run is the earlier until the last step, so swapping them swaps the columns.

CREATE OR REPLACE TEMP TABLE panel AS
SELECT site, min(coalesce(domain, site)) AS domain FROM sites WHERE status = 'measured' GROUP BY site HAVING count(*) = 2;

-- `run` is the one in which the site has the vocabulary.
CREATE OR REPLACE TEMP TABLE movers AS
SELECT site, vocabulary, min(run) AS run
FROM presence WHERE run IN (getvariable('run'), getvariable('previous_run')) AND measured
GROUP BY site, vocabulary HAVING count(*) = 1;

CREATE OR REPLACE TEMP TABLE observed AS
SELECT run, site, vocabulary, url, panel.site IS NOT NULL AS in_panel
FROM observations JOIN vocabularies USING (namespace) SEMI JOIN movers USING (run, site, vocabulary) LEFT JOIN panel USING (site)
WHERE syntax <> 'text';

-- Only the panel's movers need a closer look.
CREATE OR REPLACE TEMP TABLE requested AS
SELECT run, site, url, outcome, redirects_to, generator, digest
FROM documents SEMI JOIN (FROM movers SEMI JOIN panel USING (site)) USING (site);

-- A URL that gave the same bytes as a carrier, or redirected to one, carried the vocabulary too.
CREATE OR REPLACE TEMP TABLE carriers AS
WITH RECURSIVE aliases AS MATERIALIZED (
    SELECT run, site, url AS alias, redirects_to AS url FROM requested WHERE outcome = 'redirected'
    UNION ALL
    SELECT run, site, copy.url, original.url
    FROM (FROM requested WHERE outcome = 'duplicate') copy
    JOIN (FROM requested WHERE outcome IN ('analysed', 'truncated')) original USING (run, site, digest)
), found (run, site, vocabulary, url, original) AS (
    SELECT run, site, vocabulary, url, url FROM observed WHERE in_panel
    UNION
    SELECT run, site, vocabulary, alias, original FROM found JOIN aliases USING (run, site, url)
)
FROM found;

-- What became of each carrier in the other run, at the end of any redirects.
CREATE OR REPLACE TEMP TABLE fates AS
WITH RECURSIVE followed (run, site, url, reached) AS (
    SELECT DISTINCT r.run, site, url, url
    FROM requested r JOIN carriers c USING (site, url) WHERE r.run <> c.run
    UNION
    SELECT f.run, f.site, f.url, redirects_to
    FROM followed f JOIN (FROM requested WHERE outcome = 'redirected') r ON (r.run, r.site, r.url) = (f.run, f.site, f.reached)
), cut AS (SELECT DISTINCT run, site, digest FROM requested WHERE outcome = 'truncated')
SELECT f.run AS other_run, f.site, f.url,
       bool_or(outcome IN ('analysed', 'not_markup', 'missing') OR outcome = 'duplicate' AND cut.run IS NULL) AS checked
FROM followed f JOIN requested r ON r.run = f.run AND r.site = f.site AND r.url = f.reached
LEFT JOIN cut ON cut.run = r.run AND cut.site = r.site AND cut.digest = r.digest
GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE moved AS
WITH judged AS MATERIALIZED (
    -- The lowest `fate` of a site's carriers decides its movement.
    SELECT c.*, CASE WHEN NOT checked THEN 1 WHEN checked THEN 2 ELSE 3 END AS fate
    FROM carriers c LEFT JOIN fates f ON f.site = c.site AND f.url = c.url AND other_run <> c.run
), decided AS (
    SELECT run, site, vocabulary, min(fate) AS fate, arg_min(original, (length(original), original)) AS shortest
    FROM judged GROUP BY ALL
), evidence AS (
    SELECT site, vocabulary, arg_min(url, (url <> original, length(url), url)) AS evidence_url
    FROM judged SEMI JOIN decided USING (site, vocabulary, fate)
    WHERE url NOT IN (SELECT url FROM unlisted) AND original NOT IN (SELECT url FROM unlisted) GROUP BY ALL
), written AS MATERIALIZED (
    SELECT run, site, url, software
    FROM requested JOIN (SELECT generator, software(generator) AS software FROM (SELECT DISTINCT generator FROM requested)) USING (generator)
), carrier_software AS (
    SELECT site, vocabulary, min(software) AS software FROM carriers JOIN written USING (run, site, url) GROUP BY ALL
), site_software AS (
    SELECT run, site, min(software) AS software FROM written GROUP BY ALL HAVING min(software) = max(software)
), settled AS (
    SELECT run, site, vocabulary, fate, evidence_url,
           coalesce(
               carrier_software.software,
               CASE WHEN NOT contains(split_part(shortest, '/', 3), domain) THEN split_part(shortest, '/', 3) END,
               site_software.software
           ) AS platform
    FROM decided JOIN panel USING (site) LEFT JOIN evidence USING (site, vocabulary)
    LEFT JOIN carrier_software USING (site, vocabulary) LEFT JOIN site_software USING (run, site)
    UNION ALL
    SELECT run, site, vocabulary, 1, min(url) FILTER (url NOT IN (SELECT url FROM unlisted)), NULL
    FROM observed WHERE NOT in_panel GROUP BY run, site, vocabulary
)
SELECT getvariable('run') AS run, getvariable('previous_run') AS previous_run, vocabulary, site,
       if(settled.run = getvariable('run'), ['joined', 'adopted', 'newly_seen'], ['departed', 'dropped', 'not_seen'])[fate] AS movement,
       evidence_url, platform
FROM settled ORDER BY vocabulary, site;
