-- What the directory's queries share. `directory.paged` already lists the vocabularies that have a page.

SET VARIABLE latest = (SELECT max(run) FROM totals);

-- `age` counts back from the latest run. Sparklines and a site's history show the recent runs.
CREATE TABLE directory.timeline AS
SELECT run, run_date, measured_sites, comparable, panel_sites, joined_sites, departed_sites,
       (row_number() OVER (ORDER BY run DESC) - 1)::INTEGER AS age, age < 24 AS recent
FROM totals;

CREATE TABLE directory.spelling AS
SELECT namespace, vocabulary, dense_rank() OVER (ORDER BY vocabulary)::INTEGER AS v
FROM vocabularies SEMI JOIN directory.paged USING (vocabulary);

CREATE TABLE directory.numbered AS SELECT DISTINCT v, vocabulary FROM directory.spelling;

CREATE MACRO directory.listed(address) AS address NOT IN (SELECT url FROM unlisted);

CREATE TABLE directory.surveyed AS
SELECT row_number() OVER (ORDER BY site)::INTEGER AS s, site, status = 'measured' AS measured
FROM sites WHERE run = getvariable('latest');

CREATE TABLE directory.fetched AS
SELECT hash(site, url) AS d, site, url, outcome, http_status, detail, kind, media_type, root_namespace, title,
       generator, well_formed, xml_error, rdf_error, directory.listed(url) AS listed
FROM documents WHERE run = getvariable('latest');

CREATE TABLE directory.observed AS
SELECT hash(site, url) AS d, s, v, measured, namespace, syntax, relation, prefixes
FROM observations JOIN directory.spelling USING (namespace) JOIN directory.surveyed USING (site)
WHERE run = getvariable('latest');

-- The document that best shows a vocabulary on a site: one that uses it, with the shortest URL.
CREATE TABLE directory.examples AS
WITH best AS (
    SELECT s, v, min({
        idle: relation NOT IN ('usesAsRoot', 'uses'), quoted: is_mention(syntax), size: length(url), d: d
    }) AS choice
    FROM directory.observed JOIN directory.fetched USING (d) WHERE listed GROUP BY s, v
)
SELECT vocabulary, site, url, title, kind, choice.idle, choice.quoted
FROM best JOIN directory.fetched ON d = choice.d JOIN directory.numbered USING (v);
