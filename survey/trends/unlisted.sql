-- Adds a run's `noindex` documents, and the URLs that redirect to them. No comparison cites those.

INSERT INTO unlisted
WITH RECURSIVE hidden (url) AS (
    SELECT url FROM $snapshot.documents WHERE NOT indexable
    UNION SELECT hop.url FROM hidden JOIN $snapshot.documents hop ON hop.redirects_to = hidden.url
)
SELECT $run, url FROM (FROM hidden EXCEPT SELECT url FROM unlisted) ORDER BY url;
