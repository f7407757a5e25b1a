-- Counts one run. `vocabularies` already knows its namespaces.
-- Sites, documents and vocabularies are numbered first: grouping by numbers is several times quicker.

CREATE OR REPLACE TEMP TABLE spelling AS
SELECT namespace, vocabulary, dense_rank() OVER (ORDER BY vocabulary)::INTEGER AS v FROM vocabularies;

CREATE OR REPLACE TEMP TABLE named AS SELECT DISTINCT v, vocabulary FROM spelling;

CREATE OR REPLACE TEMP TABLE surveyed AS
SELECT row_number() OVER ()::INTEGER AS s, site, site_group, status = 'measured' AS measured FROM $snapshot.sites;

SET VARIABLE measured = (SELECT count(*) FROM surveyed WHERE measured);

CREATE OR REPLACE TEMP TABLE readings AS
WITH programs AS (SELECT generator, software(generator) AS software FROM (SELECT DISTINCT generator FROM $snapshot.documents))
SELECT hash(site, url) AS d, s, measured, kind, software, well_formed,
       stylesheet_type = 'xslt' AS styled, doctype ILIKE '%//DTD XHTML%' AS xhtml_doctype,
       media_type = 'application/xhtml+xml' AS served_as_xhtml
FROM $snapshot.documents JOIN surveyed USING (site) LEFT JOIN programs USING (generator)
WHERE is_analysed(outcome);

-- A vocabulary in a document, whatever its spellings and syntaxes there.
CREATE OR REPLACE TEMP TABLE carried AS
SELECT hash(site, url) AS d, s, v,
       bool_or(NOT is_mention(syntax)) AS has,
       bool_or(relation IN ('usesAsRoot', 'uses')) AS used,
       -- A default namespace in tag soup qualifies its elements, though they are not recorded as terms.
       bool_or(syntax = 'tag' AND list_contains(prefixes, '')) AS qualifies,
       bool_or(syntax IN ('xml', 'tag')) AS on_tag,
       bool_or(syntax = 'rdfa') AS rdfa, bool_or(syntax = 'microdata') AS microdata, bool_or(syntax = 'json-ld') AS json_ld,
       min(CASE WHEN syntax IN ('xml', 'tag', 'text') THEN
           CASE relation WHEN 'usesAsRoot' THEN 1 WHEN 'uses' THEN 2 WHEN 'declares' THEN 3 ELSE 4 END
       END) AS strongest
FROM $snapshot.observations JOIN spelling USING (namespace) JOIN surveyed USING (site)
GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE site_terms AS
SELECT s, measured, v, term, count(DISTINCT hash(url)) AS documents
FROM $snapshot.terms JOIN spelling USING (namespace) JOIN surveyed USING (site)
WHERE NOT is_mention(syntax)
GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE held AS
WITH met AS (
    SELECT s, v, count(*) FILTER (has) AS documents, bool_or(used) AS used, bool_or(qualifies) AS qualifies
    FROM carried GROUP BY ALL
), with_terms AS (SELECT DISTINCT s, v, true AS occurs FROM site_terms)
SELECT s, v, documents, used OR coalesce(occurs, false) AS used, qualifies FROM met LEFT JOIN with_terms USING (s, v);

INSERT INTO presence BY NAME
SELECT $run AS run, site, vocabulary, measured, used, documents
FROM held JOIN surveyed USING (s) JOIN named USING (v) WHERE documents > 0 ORDER BY v, s;

INSERT INTO adoption BY NAME
SELECT $run AS run, vocabulary, count(*) AS sites, count(*) FILTER (used) AS sites_using,
       getvariable('measured') AS measured_sites, sites / measured_sites AS share,
       wilson(sites, measured_sites, -1) AS share_low, wilson(sites, measured_sites, 1) AS share_high,
       sum(documents) AS documents
FROM presence WHERE presence.run = $run AND measured GROUP BY vocabulary ORDER BY vocabulary;

INSERT INTO term_adoption BY NAME
SELECT $run AS run, vocabulary, term, sites, sites / getvariable('measured') AS share, documents
FROM (SELECT v, term, count(*) AS sites, sum(documents) AS documents FROM site_terms WHERE measured GROUP BY ALL)
JOIN named USING (v) ORDER BY v, term;

CREATE OR REPLACE TEMP TABLE described AS
FROM readings LEFT JOIN (
    SELECT d, count(strongest) > 0 AS aware, bool_or(rdfa) AS rdfa, bool_or(microdata) AS microdata, bool_or(json_ld) AS json_ld
    FROM carried GROUP BY d
) USING (d);

INSERT INTO feature_adoption BY NAME
WITH shown AS (
    SELECT s, kind AS feature FROM described WHERE measured AND kind IS NOT NULL
    UNION ALL SELECT s, 'xslt-stylesheet' FROM described WHERE measured AND styled
    UNION ALL SELECT s, 'xhtml-doctype' FROM described WHERE measured AND xhtml_doctype
    UNION ALL SELECT s, 'served-as-xhtml' FROM described WHERE measured AND served_as_xhtml
    UNION ALL SELECT s, 'rdfa-data' FROM described WHERE measured AND rdfa
    UNION ALL SELECT s, 'microdata-data' FROM described WHERE measured AND microdata
    UNION ALL SELECT s, 'json-ld-data' FROM described WHERE measured AND json_ld
)
SELECT $run AS run, feature, count(DISTINCT s) AS sites, sites / getvariable('measured') AS share,
       count(*) AS documents
FROM shown GROUP BY feature ORDER BY feature;

INSERT INTO census BY NAME
WITH by_document AS (
    SELECT v, count(*) AS documents,
           count(*) FILTER (strongest = 1) AS uses_as_root, count(*) FILTER (strongest = 2) AS uses,
           count(*) FILTER (strongest = 3) AS declares, count(*) FILTER (strongest = 4) AS quotes
    FROM carried GROUP BY v
), by_site AS (SELECT v, count(*) AS sites FROM held GROUP BY v)
SELECT $run AS run, * EXCLUDE (v), row_number() OVER (ORDER BY sites DESC, documents DESC, v) AS position
FROM by_document JOIN by_site USING (v) JOIN named USING (v) ORDER BY position;

INSERT INTO leaks BY NAME
WITH declared AS (
    SELECT s, v, software, count(*) AS documents
    FROM carried SEMI JOIN (FROM held WHERE NOT used AND NOT qualifies) USING (s, v) JOIN readings USING (s, d)
    WHERE on_tag AND measured GROUP BY ALL
), by_site AS (
    SELECT s, v, arg_min(software, (-documents, software)) AS generator, sum(documents) AS documents FROM declared GROUP BY s, v
)
SELECT $run AS run, vocabulary, generator, count(*) AS sites, sum(documents) AS documents
FROM by_site JOIN named USING (v) GROUP BY vocabulary, generator ORDER BY vocabulary, generator;

INSERT INTO breakdowns BY NAME
WITH cells AS MATERIALIZED (
    SELECT DISTINCT s, kind, software, v FROM readings LEFT JOIN (SELECT d, v FROM carried WHERE has) USING (d) WHERE measured
), members AS MATERIALIZED (
    SELECT DISTINCT 'group' AS facet, site_group AS category, s, v FROM cells JOIN surveyed USING (s)
    UNION ALL SELECT DISTINCT 'kind', kind, s, v FROM cells
    UNION ALL SELECT DISTINCT 'generator', software, s, v FROM cells
), sizes AS (
    SELECT facet, category, count(DISTINCT s) AS category_sites FROM members WHERE category IS NOT NULL GROUP BY ALL
), counts AS (
    SELECT facet, category, vocabulary, count(*) AS sites FROM members JOIN named USING (v) GROUP BY ALL
)
SELECT $run AS run, facet, category, category_sites, vocabulary, coalesce(counts.sites, 0) AS sites,
       coalesce(counts.sites, 0) / category_sites AS share
FROM sizes LEFT JOIN counts USING (facet, category) ORDER BY facet, category, vocabulary;

INSERT INTO unlisted
SELECT $run, url FROM (SELECT url FROM $snapshot.documents WHERE NOT indexable EXCEPT SELECT url FROM unlisted) ORDER BY url;

INSERT INTO totals BY NAME
WITH this AS (
    SELECT run, run_date, invented,
           json_merge_patch(
               json_object('source', source, 'method_version', method_version),
               to_json(map($coverage_settings, json_extract(settings, $coverage_settings)))
           ) AS method
    FROM $snapshot.runs
), counted AS (
    SELECT count(*) AS documents, count(*) FILTER (aware) AS namespace_aware,
           count(*) FILTER (aware AND described.well_formed) AS well_formed,
           count(*) FILTER (aware AND NOT described.well_formed) AS not_well_formed,
           count(*) FILTER (aware IS NOT true AND described.well_formed) AS plain_well_formed,
           count(*) FILTER (aware IS NOT true AND NOT described.well_formed) AS plain_not_well_formed,
           count(described.well_formed) FILTER (kind IN ('rss', 'atom')) AS feeds,
           count(*) FILTER (kind IN ('rss', 'atom') AND described.well_formed) AS well_formed_feeds
    FROM described
), sample AS (
    SELECT max(run) AS previous_run, sum(kept::INTEGER) AS panel_sites, sum((measured AND NOT kept)::INTEGER) AS departed_sites
    FROM (
        SELECT run, status = 'measured' AS measured, measured AND site IN (SELECT site FROM surveyed s WHERE s.measured) AS kept
        FROM $preceding.sites WHERE run < $run
    )
)
SELECT this.*, counted.*, $fingerprint AS fingerprint,
       (SELECT count(*) FROM surveyed) AS sites, getvariable('measured') AS measured_sites,
       sample.*, measured_sites - panel_sites AS joined_sites,
       (SELECT arg_max(method::VARCHAR, run) FROM totals) = this.method::VARCHAR AS comparable,
       (SELECT min(run) FROM totals earlier
        WHERE earlier.method::VARCHAR = this.method::VARCHAR AND earlier.run_date >= this.run_date - INTERVAL 12 MONTH) AS yearly_run
FROM this, counted, sample;
