-- What the report must not name.

CREATE TEMP MACRO without_scheme(address) AS regexp_replace(address, '^https?://', '');
CREATE TEMP MACRO alias_of(address) AS split_part(without_scheme(address), '/', 1) || ' #' || sha256(address)[:10];

-- The names that these URLs would give a site. One that is noindex is taken to be so under both schemes.
CREATE TEMP TABLE hidden_roots AS
SELECT DISTINCT without_scheme(url) AS site FROM history.unlisted
WHERE EXISTS (FROM history.totals WHERE method->>'unit' = 'root');

-- `first_run` is the first of the open runs that can show the text; NULL when only another run had the site.
CREATE TEMP TABLE aliases AS
WITH private_sites AS (
    SELECT site, min(run) AS first_run FROM hidden_roots LEFT JOIN memory.main.sites USING (site) GROUP BY site
), bases AS (
    -- RDF resolves a relative name against the document's address, or its folder, and so makes a namespace of it.
    SELECT unnest([site, regexp_extract(site, '^([^/]+/[^?]*/)', 1)]) AS base FROM hidden_roots
)
SELECT site AS text, alias_of(site) AS alias, true AS is_site, first_run FROM private_sites
UNION ALL
SELECT namespace, alias_of(namespace), false, first_run FROM history.vocabularies
WHERE topic IS NULL AND regexp_matches(namespace, '^https?://') AND EXISTS (FROM hidden_roots)
  AND split_part(without_scheme(namespace), '#', 1) IN (FROM bases);

-- Any other address of such a site may hold the same token.
CREATE TEMP VIEW unlisted AS
FROM history.unlisted
UNION ALL
SELECT min(run), url
FROM (SELECT run, site, url FROM memory.main.documents UNION ALL SELECT run, site, unnest(roots) FROM memory.main.sites)
SEMI JOIN hidden_roots USING (site) ANTI JOIN history.unlisted USING (url) GROUP BY url;

-- A message, with an alias for each word that is an unlisted URL or the name of such a site.
CREATE TEMP MACRO discreet(message) AS coalesce((
    SELECT string_agg(if(name IN (SELECT without_scheme(url) FROM unlisted), replace(word, address, alias_of(name)), word), ' ' ORDER BY place)
    FROM (
        SELECT word, place, rtrim(ltrim(word, '(<"'''), ')>"'',;:') AS address, without_scheme(address) AS name
        FROM unnest(if(contains(message, '/'), string_split(message, ' '), [])) WITH ORDINALITY words(word, place)
    )
), message);
