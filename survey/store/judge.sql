-- Sealing, second step: judges what no single response can tell, and writes `documents` and `sites`.
-- `chosen` says which rows of `recorded` are `counted`.

-- One row for each URL of a site. `original` is set when the content was counted already.
CREATE TEMP TABLE chosen AS
WITH once AS (
    SELECT r.rowid AS id, site, url, position, digest, duplicate_of, is_analysed(outcome) AS read
    FROM recorded r JOIN seeded USING (site, round)
    QUALIFY row_number() OVER (PARTITION BY site, url ORDER BY position) = 1
), compared AS (
    SELECT *, first_value(url) OVER (PARTITION BY site, read, digest ORDER BY position, url) AS earliest FROM once
)
SELECT id, site, url,
       CASE WHEN read AND duplicate_of IS NOT NULL THEN 'counted for the site ' || duplicate_of
            WHEN read AND digest IS NOT NULL AND earliest <> url THEN 'same bytes as ' || earliest
       END AS original,
       read AND original IS NULL AS counted
FROM compared;

CREATE TEMP TABLE hidden AS
WITH RECURSIVE concealed (site, url) AS (
    SELECT site, link.target
    FROM (SELECT site, unnest(links) AS link FROM recorded WHERE NOT indexable)
    WHERE link.link_kind IN ('feed', 'metadata', 'manifest')
    UNION
    SELECT site, redirects_to FROM concealed JOIN recorded USING (site, url) WHERE redirects_to IS NOT NULL
)
SELECT DISTINCT site, url FROM concealed;

INSERT INTO documents BY NAME
SELECT COLUMNS(lambda name: name IN $columns) FROM (
    SELECT $run AS run, place.file AS archive_file, place."offset" AS archive_offset, r.* REPLACE (
        if(original IS NULL, outcome, 'duplicate') AS outcome, coalesce(original, detail) AS detail,
        coalesce(indexable, true) AND h.url IS NULL AS indexable
    )
    FROM chosen c JOIN recorded r ON r.rowid = c.id LEFT JOIN hidden h ON (h.site, h.url) = (c.site, c.url)
) ORDER BY site, url;

INSERT INTO sites BY NAME
WITH own AS (
    SELECT c.site, c.url, position, outcome, coalesce(challenged, false) AS challenged,
           concat_ws(': ', outcome, detail) AS cause
    FROM chosen c JOIN recorded r ON r.rowid = c.id WHERE NOT off_site
), tallies AS (
    SELECT site,
           count(*) FILTER (is_analysed(outcome)) AS analysed,
           count(*) FILTER (outcome NOT IN ('disallowed', 'outside_network', 'out_of_time')) AS requests,
           count(*) FILTER (outcome = 'failed' OR challenged) AS failures,
           first(cause ORDER BY position, url) FILTER (outcome IN ('disallowed', 'refused')) AS refusal,
           first(cause ORDER BY position, url) FILTER (outcome = 'out_of_time') AS lateness,
           first(cause ORDER BY position, url) FILTER (outcome = 'failed' OR challenged) AS failure,
           first(cause ORDER BY outcome = 'redirected', position, url) AS obstacle
    FROM own GROUP BY site
)
SELECT $run AS run, site, site_group, roots, discovered, domain, budget, robots_digest, unnest(CASE
    WHEN duplicate_of IS NOT NULL THEN {status: 'duplicate', detail: 'its roots arrive at ' || duplicate_of}
    WHEN analysed = 0 AND refusal IS NOT NULL THEN {status: 'blocked', detail: refusal}
    WHEN coalesce(analysed, 0) = 0 THEN {status: 'unreachable', detail: coalesce(obstacle, 'no document of it was found')}
    WHEN lateness IS NOT NULL THEN {status: 'partial', detail: lateness}
    WHEN failures * 4 > requests
        THEN {status: 'partial', detail: format('{} of {} requests went wrong; the first was {}', failures, requests, failure)}
    ELSE {status: 'measured', detail: NULL::VARCHAR}
END)
FROM seeded LEFT JOIN tallies USING (site)
ORDER BY site;
