-- Counts how one run's vocabularies are used, and by which platforms. `measure.sql` has just run.

INSERT INTO platform_adoption BY NAME
WITH written AS MATERIALIZED (
    SELECT d, s, hash(platform) AS p, platform FROM analysed WHERE measured AND platform IS NOT NULL
), sizes AS (
    SELECT p, platform, count(DISTINCT s) AS platform_sites FROM written GROUP BY ALL
), counts AS (
    SELECT p, subject, count(DISTINCT s) AS sites
    FROM (FROM $outline.vocabulary UNION ALL FROM $outline.term) JOIN written USING (s, d) GROUP BY ALL
)
SELECT $run AS run, platform, platform_sites, vocabulary, term, sites, sites / platform_sites AS share
FROM counts JOIN sizes USING (p) JOIN (FROM named UNION ALL BY NAME FROM $outline.term_names) USING (subject)
ORDER BY vocabulary, term NULLS FIRST, platform;

INSERT INTO term_usage BY NAME
WITH details AS NOT MATERIALIZED (
    SELECT hash(vocabulary, term) AS subject, s, hash(domain) AS domain, parent, attribute, value, occurrences
    FROM $snapshot.term_details details JOIN vocabularies USING (namespace) JOIN surveyed ON s = hash(details.site) WHERE measured
), places AS (
    SELECT subject, s, attribute IS NULL AS is_parent, coalesce(attribute, parent) AS name, sum(occurrences) AS occurrences
    FROM details WHERE name IS NOT NULL GROUP BY ALL
), texts AS (
    SELECT subject, s, domain, attribute, value, sum(occurrences) AS occurrences FROM details WHERE value IS NOT NULL GROUP BY ALL
), counted AS (
    SELECT subject, if(is_parent, 'parent', 'attribute') AS aspect, name, NULL AS value, count(*) AS sites, sum(occurrences) AS occurrences
    FROM places GROUP BY subject, is_parent, name
    UNION ALL
    SELECT subject, 'value', attribute, value, count(*), sum(occurrences) FROM texts GROUP BY subject, attribute, value
    HAVING count(DISTINCT domain) >= 3
), ways AS (
    SELECT * EXCLUDE (subject) FROM counted JOIN $outline.term_names USING (subject) WHERE value IS NULL OR NOT is_address(value)
)
SELECT $run AS run, * FROM ways
QUALIFY row_number() OVER (
    PARTITION BY vocabulary, term, aspect, if(aspect = 'value', name, NULL) ORDER BY sites DESC, occurrences DESC, name, value
) <= 30
ORDER BY vocabulary, term, aspect, name, sites DESC, value;

INSERT INTO xml_errors BY NAME
SELECT $run AS run, xml_error_kind, writer AS platform, count(DISTINCT s) AS sites, count(*) AS documents
FROM (SELECT *, coalesce(platform, 'unknown') AS writer FROM analysed)
WHERE measured AND xml_error_kind IS NOT NULL AND kind NOT IN ('html', 'xhtml', 'text', 'json-ld', 'iiif', 'turtle', 'n-triples')
GROUP BY GROUPING SETS ((xml_error_kind), (xml_error_kind, writer)) ORDER BY xml_error_kind, writer NULLS FIRST;
