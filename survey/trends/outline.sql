-- The sites and documents of one run, as counts and comparisons need them.
-- Sites, documents and subjects go by the hashes of their names: joining numbers is several times quicker.

CREATE SCHEMA $outline;

-- The document that a URL ends at, after redirects and copies.
CREATE OR REPLACE TEMP TABLE ends AS
WITH RECURSIVE bodies AS NOT MATERIALIZED (
    SELECT hash(site, url) AS d, hash(site, digest) AS body, outcome FROM $snapshot.documents WHERE digest IS NOT NULL
), steps AS (
    SELECT hash(site, url) AS d, hash(site, redirects_to) AS target FROM $snapshot.documents WHERE outcome = 'redirected'
    UNION ALL
    SELECT copy.d, original.d
    FROM (FROM bodies WHERE outcome = 'duplicate') copy JOIN (FROM bodies WHERE is_analysed(outcome)) original USING (body)
), reached (d, target) AS (
    FROM steps UNION SELECT reached.d, steps.target FROM reached JOIN steps ON steps.d = reached.target
)
SELECT d, min(target) AS target FROM reached WHERE target NOT IN (SELECT d FROM steps) GROUP BY d;

CREATE TABLE $outline.documents AS
WITH listed AS (
    SELECT hash(site, url) AS d, hash(site) AS s, hash(site, found_on) AS parent, url, found_by, outcome, bytes,
           found_by = 'sitemap' AND found_on IS NULL AS guessed, coalesce(platform, software) AS platform, software,
           CASE WHEN kind IN ('html', 'xhtml') THEN 'page' WHEN kind IN ('rss', 'atom') THEN 'feed'
                WHEN kind IN ('xml', 'text') THEN 'plain' ELSE 'other'
           END::document_sort AS sort,
           hash(title) AS title, stand_in IS NOT NULL AS stand_in, CASE WHEN $format_version > 1 THEN likeness IS NOT NULL END AS bare,
           -- What a limit left out, or a server broke off without saying so, was not read either.
           outcome = 'analysed' AND NOT regexp_matches(coalesce(detail, ''), 'left out|most frequent terms')
               AND (kind IN ('html', 'xhtml') OR NOT regexp_matches(coalesce(xml_error, ''), 'Premature end|cut short')) IS NOT false AS whole
    FROM $snapshot.documents LEFT JOIN programs USING (generator)
)
-- Of two URLs, the one with the lower `brevity` is the better to cite. A document with the same `look` in two runs
-- is plainly itself in both.
SELECT listed.*, coalesce(ends.target, d) AS content,
       found_by = 'root' AND d IN (SELECT DISTINCT hash(site, found_on) FROM $snapshot.documents) AS leads_on,
       hash(url) AS u, (length(url)::UBIGINT << 46) + (d >> 18) AS brevity, CASE WHEN whole THEN hash(d, sort, title, stand_in, bare) END AS look
FROM listed LEFT JOIN ends USING (d);

CREATE TABLE $outline.sites AS
WITH gaps AS (
    SELECT site, epoch(fetched_at - lag(fetched_at) OVER (PARTITION BY site ORDER BY fetched_at)) AS gap
    FROM $snapshot.documents WHERE $format_version = 1 AND contains(url, site)
), slowed AS (
    -- Format 1 has no budget. A Crawl-delay shrank it when the requests came slowly, and for as long as is allowed.
    SELECT site, count(*) AS requests
    FROM gaps, (SELECT unnest(from_json(settings, '{"delay": "DOUBLE", "pages_per_site": "INTEGER", "timeout": "DOUBLE"}')) FROM $snapshot.runs)
    GROUP BY site, delay, pages_per_site, timeout
    HAVING min(gap) > 1.1 * delay AND requests < pages_per_site
       AND (requests + 2) * min(gap) > 0.9 * greatest(pages_per_site * delay, 2 * timeout)
)
SELECT hash(site) AS s, site, coalesce(domain, site) AS domain, site_group, status, detail, status = 'measured' AS measured,
       hash(roots, budget, requests, robots_digest) AS sampling, robots_digest IS NOT NULL AS knows_robots, size, platform
FROM $snapshot.sites LEFT JOIN slowed USING (site)
LEFT JOIN (
    -- It has a platform when its documents agree on one.
    SELECT s, count(*) AS size, CASE WHEN min(platform) = max(platform) THEN min(platform) END AS platform
    FROM $outline.documents WHERE is_analysed(outcome) GROUP BY s
) held ON held.s = hash(site);
