-- The tables of the vocabulary pages. Counts are of measured sites in the latest run, as shares are.

-- history: a row for each run in which a measured site had it, oldest first.
SELECT vocabulary, run, sites, sites_using, share, share_low, share_high, documents
FROM adoption SEMI JOIN directory.paged USING (vocabulary) ORDER BY run;

-- met: the last run that met it at all, be it in text or on a site that was not measured.
SELECT vocabulary, max(run) AS run, arg_max(sites, run) AS sites
FROM census SEMI JOIN directory.paged USING (vocabulary) GROUP BY vocabulary;

-- year: its like-for-like change over up to twelve months.
SELECT vocabulary, previous_run, adopted + newly_seen AS gains, dropped + not_seen AS losses, panel_sites,
       joined, departed, change, verdict, gaining_domains + losing_domains AS moving_domains
FROM yearly_changes SEMI JOIN directory.paged USING (vocabulary) WHERE run = getvariable('latest');

-- usage: by syntax and relation.
SELECT vocabulary, syntax, relation, sites, documents
FROM (
    SELECT v, syntax, relation, count(DISTINCT s) AS sites, count(DISTINCT d) AS documents
    FROM directory.observed WHERE measured GROUP BY ALL
) JOIN directory.numbered USING (v)
ORDER BY is_mention(syntax), sites DESC, documents DESC, syntax, relation;

-- movers: the latest sites to gain it and to lose it, within twelve months.
WITH moved AS (
    SELECT vocabulary, run, site, movement, evidence_url, movement IN ('adopted', 'newly_seen') AS gain
    FROM movements SEMI JOIN directory.paged USING (vocabulary)
    WHERE movement NOT IN ('joined', 'departed') AND run IN (
        SELECT run FROM directory.timeline
        WHERE run_date > (SELECT max(run_date) FROM directory.timeline) - INTERVAL 12 MONTH
    )
), placed AS (
    SELECT *, count(*) OVER (PARTITION BY vocabulary, gain) AS total, row_number() OVER (
        PARTITION BY vocabulary, gain ORDER BY movement IN ('adopted', 'dropped') DESC, run DESC, site
    ) AS place
    FROM moved QUALIFY place <= 10
)
SELECT vocabulary, run, site, movement, gain, total,
       CASE WHEN directory.listed(evidence_url) THEN evidence_url END AS url
FROM placed ORDER BY run DESC, place;

-- examples: one document from each of a few sites, taking turns among the kinds of document.
WITH turns AS (
    SELECT *, row_number() OVER (PARTITION BY vocabulary, kind ORDER BY idle, quoted, site) AS turn
    FROM directory.examples
)
SELECT vocabulary, site, url, title, kind, quoted,
       row_number() OVER (PARTITION BY vocabulary ORDER BY quoted, idle, turn, site) AS place
FROM turns QUALIFY place <= 8 ORDER BY place;

-- holders: the sites that have it, those with the most documents first.
SELECT vocabulary, [holder.site FOR holder IN min({rank: -documents, site: site}, 200)] AS sites
FROM presence SEMI JOIN directory.paged USING (vocabulary)
WHERE run = getvariable('latest') AND measured GROUP BY vocabulary;

-- terms: the most used, and for the first fifteen their shares by the age of the run.
WITH leading_terms AS MATERIALIZED (
    SELECT vocabulary, term, sites, share, documents, count(*) OVER (PARTITION BY vocabulary) AS total,
           row_number() OVER (PARTITION BY vocabulary ORDER BY sites DESC, documents DESC, term) AS place
    FROM term_adoption SEMI JOIN directory.paged USING (vocabulary)
    WHERE run = getvariable('latest') QUALIFY place <= 500
), trends AS (
    SELECT vocabulary, term, map_from_entries(list((age, share))) AS shares
    FROM term_adoption SEMI JOIN (FROM leading_terms WHERE place <= 15) USING (vocabulary, term)
    JOIN (FROM directory.timeline WHERE recent) USING (run)
    GROUP BY ALL
)
SELECT vocabulary, term, sites, share, documents, total, shares
FROM leading_terms LEFT JOIN trends USING (vocabulary, term) ORDER BY place;

-- prefixes: the empty one stands for the default namespace.
WITH counted AS (
    SELECT v, prefix, count(DISTINCT s) AS sites
    FROM (SELECT v, s, unnest(prefixes) AS prefix FROM directory.observed WHERE measured AND NOT is_mention(syntax))
    GROUP BY ALL
)
SELECT vocabulary, prefix, sites FROM counted JOIN directory.numbered USING (v)
QUALIFY row_number() OVER (PARTITION BY v ORDER BY sites DESC, prefix) <= 8 ORDER BY sites DESC, prefix;

-- spellings: the namespace names, as written, that were counted as this vocabulary.
WITH counted AS (
    SELECT v, namespace, count(DISTINCT s) AS sites
    FROM directory.observed WHERE measured AND NOT is_mention(syntax) GROUP BY ALL
)
SELECT vocabulary, namespace, sites FROM counted JOIN directory.numbered USING (v)
QUALIFY row_number() OVER (PARTITION BY v ORDER BY sites DESC, namespace) <= 20 ORDER BY sites DESC, namespace;

-- companions: what shares a document with it.
-- A document with over 60 vocabularies is left out: it says little of any pair, and pairs grow as the square.
WITH mixes AS (
    SELECT DISTINCT s, list_sort(list_distinct(list(v))) AS mix
    FROM directory.observed WHERE measured AND NOT is_mention(syntax) GROUP BY s, d HAVING len(mix) BETWEEN 2 AND 60
), pairs AS (
    SELECT v, other, count(DISTINCT s) AS sites
    FROM (SELECT s, v, unnest(mix) AS other FROM (SELECT s, mix, unnest(mix) AS v FROM mixes))
    WHERE v <> other GROUP BY v, other
    QUALIFY row_number() OVER (PARTITION BY v ORDER BY sites DESC, other) <= 8
)
SELECT own.vocabulary, companion.vocabulary AS companion, sites
FROM pairs JOIN directory.numbered own USING (v) JOIN directory.numbered companion ON companion.v = other
ORDER BY sites DESC, other;

-- resources: the schemas, stylesheets and descriptions that the crawl found.
WITH found AS (
    SELECT DISTINCT ON (vocabulary, relation, url) vocabulary, relation, url, site, title, root_namespace, media_type
    FROM resources JOIN directory.spelling USING (namespace) JOIN directory.fetched USING (site, url)
    WHERE run = getvariable('latest') AND listed ORDER BY site
)
SELECT *, row_number() OVER (PARTITION BY vocabulary, relation ORDER BY length(url), url) AS place
FROM found QUALIFY place <= 10 ORDER BY relation, place;

-- tail: the namespaces of the latest run that have no page.
SELECT vocabulary, census.sites AS met, coalesce(adoption.sites, 0) AS sites, share
FROM census LEFT JOIN adoption USING (run, vocabulary) ANTI JOIN directory.paged USING (vocabulary)
WHERE run = getvariable('latest') ORDER BY position;
