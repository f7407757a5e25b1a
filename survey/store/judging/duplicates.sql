-- Sealing: finds the documents whose content is counted elsewhere.

-- One row for each URL of a site. `original` is set when the content was counted already.
CREATE TEMP TABLE distinguished AS
WITH once AS (
    SELECT r.rowid AS id, site, url, position, digest, duplicate_of, is_analysed(outcome) AS read
    FROM recorded r JOIN seeded USING (site, round)
    QUALIFY row_number() OVER (PARTITION BY site, url ORDER BY position) = 1
), compared AS (
    SELECT *, first_value(url) OVER (PARTITION BY site, read, digest ORDER BY position, url) AS earliest FROM once
)
SELECT id, site, url, read,
       CASE WHEN read AND duplicate_of IS NOT NULL THEN 'counted for the site ' || duplicate_of
            WHEN read AND digest IS NOT NULL AND earliest <> url THEN 'same bytes as ' || earliest
       END AS original
FROM compared;

CREATE TEMP VIEW requests AS
SELECT r.*, id, read, original, read AND kind IN ('html', 'xhtml') AS is_page, split_part(c.url, '/', 3) AS authority,
       found_by = 'sitemap' AND found_on IS NULL AS guessed
FROM distinguished c JOIN recorded r ON r.rowid = c.id;
