-- The tables of the site pages. A history is a number whose bit `age` is set for each recent run that counts.

-- seeded: every site of any run, as it last stood.
WITH spans AS (
    SELECT site, min(run) AS first_run, max(run) AS run,
           coalesce(bit_or(CASE WHEN recent AND status = 'measured' THEN 1 << age END), 0) AS measured_in
    FROM sites JOIN directory.timeline USING (run) GROUP BY site
), last_seen AS MATERIALIZED (
    SELECT site, run, first_run, measured_in, site_group, status, detail, discovered, roots FROM sites JOIN spans USING (site, run)
), shown AS (
    SELECT site, list(root ORDER BY root) AS roots
    FROM (SELECT site, unnest(roots) AS root FROM last_seen) WHERE directory.listed(root) GROUP BY site
)
SELECT site, run, first_run, measured_in, site_group, status, detail, discovered,
       coalesce(shown.roots, []) AS roots, len(last_seen.roots) - coalesce(len(shown.roots), 0) AS unlisted_roots
FROM last_seen LEFT JOIN shown USING (site) ORDER BY site;

-- outcomes: what came of the URLs that its crawl chose.
SELECT site, outcome, count(*) AS documents FROM directory.fetched GROUP BY ALL ORDER BY documents DESC, outcome;

-- kinds: of the documents that were read.
SELECT site, coalesce(kind, 'other') AS kind, count(*) AS documents, count(*) FILTER (NOT listed) AS unlisted
FROM directory.fetched WHERE is_analysed(outcome) GROUP BY ALL ORDER BY documents DESC, kind;

-- vocabularies: those that it has, then those that it had in a recent run.
WITH held AS (
    SELECT site, vocabulary, bit_or(1 << age) AS held_in, bit_or(used::INTEGER << age) AS used_in,
           max(documents) FILTER (age = 0) AS documents
    FROM presence JOIN (FROM directory.timeline WHERE recent) USING (run) GROUP BY site, vocabulary
), placed AS (
    SELECT *, count(documents) OVER (PARTITION BY site) AS current, count(*) OVER (PARTITION BY site) AS total,
           row_number() OVER (
               PARTITION BY site ORDER BY held.documents DESC NULLS LAST, share DESC NULLS LAST, vocabulary
           ) AS place
    FROM held LEFT JOIN (SELECT vocabulary, share FROM adoption WHERE run = getvariable('latest')) USING (vocabulary)
    QUALIFY place <= 200
)
SELECT site, vocabulary, held_in, used_in, documents, current, total, url, kind
FROM placed LEFT JOIN (FROM directory.examples WHERE NOT quoted) USING (site, vocabulary) ORDER BY place;

-- rdf: its documents that hold statements.
WITH counted AS (
    SELECT site, url, count(*) AS statements FROM statements WHERE run = getvariable('latest') GROUP BY ALL
)
SELECT site, url, statements, listed, count(*) OVER (PARTITION BY site) AS total,
       sum(statements) OVER (PARTITION BY site) AS all_statements,
       row_number() OVER (PARTITION BY site ORDER BY listed DESC, statements DESC, url) AS place
FROM counted JOIN directory.fetched USING (site, url) QUALIFY place <= 100 ORDER BY place;

-- faults: its documents that failed to parse. An HTML page need not be XML, whatever it declares.
WITH judged AS (
    SELECT site, url, listed, rdf_error,
           CASE WHEN NOT well_formed AND (kind IS DISTINCT FROM 'html' OR media_type LIKE '%xml')
                THEN coalesce(xml_error, 'not well-formed')
           END AS xml_error,
           CASE WHEN outcome = 'over_limit' THEN coalesce(detail, 'over a limit') END AS refusal
    FROM directory.fetched WHERE (is_analysed(outcome) OR outcome = 'over_limit')
)
SELECT site, url, listed, coalesce(xml_error, rdf_error, refusal) AS error,
       CASE WHEN xml_error IS NOT NULL THEN 'XML' WHEN rdf_error IS NOT NULL THEN 'RDF' ELSE 'Limit' END AS stage,
       count(*) OVER (PARTITION BY site) AS total,
       row_number() OVER (PARTITION BY site ORDER BY listed DESC, url) AS place
FROM judged WHERE error IS NOT NULL QUALIFY place <= 100 ORDER BY place;

-- soup: its HTML pages that hold a namespace declaration but are not well-formed XML.
SELECT site, url, listed, coalesce(xml_error, 'not well-formed') AS error, 'XML' AS stage,
       count(*) OVER (PARTITION BY site) AS total,
       row_number() OVER (PARTITION BY site ORDER BY listed DESC, url) AS place
FROM directory.fetched
WHERE outcome = 'analysed' AND NOT well_formed AND kind = 'html' AND coalesce(media_type, '') NOT LIKE '%xml'
QUALIFY place <= 10 ORDER BY place;

-- broken: the links that lead, through any redirects, to a missing document or a failure.
WITH RECURSIVE redirects AS MATERIALIZED (
    SELECT site, url, redirects_to FROM documents WHERE run = getvariable('latest') AND outcome = 'redirected'
), dead (site, target, cause, redirected) AS (
    SELECT site, url, coalesce(detail, 'HTTP ' || http_status, outcome), false
    FROM directory.fetched WHERE outcome IN ('missing', 'failed')
    UNION
    SELECT dead.site, url, cause, true FROM dead JOIN redirects ON redirects.site = dead.site AND redirects_to = target
), held AS (
    SELECT DISTINCT site, target, cause, redirected, url FROM links JOIN dead USING (site, target) WHERE run = getvariable('latest')
), gathered AS (
    SELECT site, target, cause, redirected, count(*) AS holders,
           min(url, 5) FILTER (directory.listed(url)) AS pages,
           bool_or(directory.listed(url) AND directory.listed(target)) AS listed
    FROM held GROUP BY ALL
)
SELECT *, count(*) OVER (PARTITION BY site) AS total,
       row_number() OVER (PARTITION BY site ORDER BY listed DESC, holders DESC, target) AS place
FROM gathered QUALIFY place <= 100 ORDER BY place;
