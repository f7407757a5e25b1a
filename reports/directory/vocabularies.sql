-- The tables of the vocabulary pages. Counts are of measured sites in the latest run, as shares are.

-- usage: by syntax and relation.
SELECT vocabulary, syntax, relation, sites, documents
FROM (
    SELECT v, syntax, relation, count(DISTINCT s) AS sites, count(DISTINCT d) AS documents
    FROM directory.observed WHERE measured GROUP BY ALL
) JOIN directory.paged USING (v)
ORDER BY is_mention(syntax), sites DESC, documents DESC, syntax, relation;

-- prefixes: the empty one stands for the default namespace.
WITH counted AS (
    SELECT v, prefix, count(DISTINCT s) AS sites
    FROM (SELECT v, s, unnest(prefixes) AS prefix FROM directory.observed WHERE measured AND NOT is_mention(syntax))
    GROUP BY ALL
)
SELECT vocabulary, prefix, sites, count(*) OVER (PARTITION BY v) AS total FROM counted JOIN directory.paged USING (v)
QUALIFY row_number() OVER (PARTITION BY v ORDER BY sites DESC, prefix) <= 8 ORDER BY sites DESC, prefix;

-- spellings: the namespace names, as written, that were counted as this vocabulary.
WITH counted AS (
    SELECT v, namespace, count(DISTINCT s) AS sites
    FROM directory.observed WHERE measured AND NOT is_mention(syntax) GROUP BY ALL
)
SELECT vocabulary, namespace, sites FROM counted JOIN directory.paged USING (v) ORDER BY sites DESC, namespace;

-- companions: what shares a document with it.
-- A document with over 60 vocabularies is left out: it says little of any pair, and pairs grow as the square.
WITH mixes AS (
    SELECT DISTINCT s, list_sort(list_distinct(list(v))) AS mix
    FROM directory.observed WHERE measured AND NOT is_mention(syntax) GROUP BY s, d HAVING len(mix) BETWEEN 2 AND 60
), pairs AS (
    SELECT v, other, count(DISTINCT s) AS sites, count(*) OVER (PARTITION BY v) AS total
    FROM (SELECT s, v, unnest(mix) AS other FROM (SELECT s, mix, unnest(mix) AS v FROM mixes))
    WHERE v <> other GROUP BY v, other
    QUALIFY row_number() OVER (PARTITION BY v ORDER BY sites DESC, other) <= 8
)
SELECT own.vocabulary, companion.vocabulary AS companion, sites, total
FROM pairs JOIN directory.paged own USING (v) JOIN directory.paged companion ON companion.v = other
ORDER BY sites DESC, other;

-- movers: the sites that gained it and lost it in the past year, by run and platform, the largest groups first.
WITH grouped AS (
    SELECT vocabulary, gain, run, platform, count(*) AS sites,
           min({unproven: movement NOT IN ('adopted', 'dropped'), site: site, movement: movement, url: url}, 12) AS named
    FROM directory.moved GROUP BY ALL
), placed AS (
    SELECT *, sum(sites) OVER (PARTITION BY vocabulary, gain) AS total,
           row_number() OVER (PARTITION BY vocabulary, gain ORDER BY sites DESC, run DESC, platform) AS place
    FROM grouped QUALIFY place <= 10
)
SELECT * REPLACE (named[:if(place <= 2, 12, 3)] AS named) FROM placed ORDER BY run DESC, place;

-- examples: one document from each of a few sites, taking turns among the kinds of document.
WITH turns AS (
    SELECT v, s, d, idle, quoted, row_number() OVER (PARTITION BY v, kind ORDER BY idle, quoted, s) AS turn
    FROM directory.examples JOIN directory.fetched USING (d)
), chosen AS (
    SELECT *, row_number() OVER (PARTITION BY v ORDER BY quoted, idle, turn, s) AS place FROM turns QUALIFY place <= 8
)
SELECT vocabulary, site, url, title, kind, quoted
FROM chosen JOIN directory.paged USING (v) JOIN directory.fetched USING (d) ORDER BY place;

-- holders: the sites that have it, those with the most documents first.
WITH counted AS (
    SELECT v, s, count(DISTINCT d) AS documents FROM directory.observed WHERE measured AND NOT is_mention(syntax) GROUP BY ALL
)
SELECT vocabulary, [holder.site FOR holder IN min({rank: -documents, site: site}, 200)] AS sites
FROM counted JOIN directory.paged USING (v) JOIN directory.surveyed USING (s) GROUP BY vocabulary;

-- resources: the schemas, stylesheets and descriptions that the crawl found.
WITH found AS (
    SELECT DISTINCT ON (v, relation, url) v, relation, url, title, root_namespace, media_type
    FROM resources JOIN directory.spelling USING (namespace) JOIN directory.requests USING (run, site, url)
    WHERE run = getvariable('latest') AND directory.listed(url) ORDER BY site
)
SELECT vocabulary, found.*, row_number() OVER (PARTITION BY v, relation ORDER BY length(url), url) AS place
FROM found JOIN directory.paged USING (v) QUALIFY place <= 10 ORDER BY relation, place;
