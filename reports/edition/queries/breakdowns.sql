-- The leading vocabularies within each seed group, kind of document and generator.
WITH this AS (FROM breakdowns WHERE run = $run)
SELECT facet, category, category_sites, vocabulary, coalesce(sites, 0) AS sites, coalesce(share, 0) AS share
FROM (SELECT DISTINCT facet, category, category_sites FROM this)
CROSS JOIN unnest($leading) WITH ORDINALITY chosen(vocabulary, place)
LEFT JOIN this USING (facet, category, category_sites, vocabulary)
ORDER BY facet, category_sites DESC, category, place
