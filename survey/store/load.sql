-- Sealing, first step: reads the sites into `seeded`, and the parts' documents into `recorded`.

CREATE TEMP TABLE seeded AS
FROM read_json($sites, format = 'newline_delimited', hive_partitioning = false, columns = {
    site: 'VARCHAR', roots: 'VARCHAR[]', site_group: 'VARCHAR', discovered: 'BOOLEAN',
    duplicate_of: 'VARCHAR', round: 'INTEGER', domain: 'VARCHAR', budget: 'INTEGER',
    robots_digest: 'VARCHAR', documents_before: 'INTEGER'
});

-- Parts leave out a value that is its field's default.
CREATE TEMP TABLE recorded AS
SELECT site, url, found_by, found_on, fetched_at, place, coalesce(round, 0) AS round, unnest(reading),
       coalesce(off_site, stage = 'off-site', false) AS off_site,
       [coalesce(list_position(['crawl', 'off-site'], stage), 0), position, coalesce(hop, 0)] AS position
FROM read_json(
    $parts, format = 'newline_delimited', hive_partitioning = false, maximum_object_size = $line_limit,
    columns = {type: 'VARCHAR', $document}
)
WHERE type = 'Document';
