-- Sealing, last step: writes what the counted documents hold.

CREATE TEMP VIEW counted AS
SELECT $run AS run, * FROM recorded WHERE rowid IN (SELECT id FROM chosen WHERE counted);

INSERT INTO observations BY NAME
FROM (SELECT run, site, url, unnest(observations, max_depth := 2) FROM counted) ORDER BY ALL;

INSERT INTO terms BY NAME
FROM (SELECT run, site, url, unnest(terms, max_depth := 2) FROM counted) ORDER BY ALL;

INSERT INTO term_details BY NAME
FROM (SELECT run, site, url, unnest(term_details, max_depth := 2) FROM counted) ORDER BY ALL;

INSERT INTO resources BY NAME
FROM (SELECT run, site, url, unnest(resources, max_depth := 2) FROM counted) ORDER BY ALL;

INSERT INTO statements BY NAME
FROM (SELECT run, site, url, unnest(statements, max_depth := 2) FROM counted) ORDER BY ALL;

INSERT INTO links BY NAME
WITH written AS (SELECT run, site, url, unnest(links, max_depth := 2) FROM counted),
targets AS (SELECT url AS target, list(site) AS sites, bool_or(found_by = 'cross-link') AS shared FROM documents GROUP BY url)
SELECT run, site, url, target, href, link_kind FROM written JOIN targets USING (target) WHERE shared OR list_contains(sites, site) ORDER BY ALL;
