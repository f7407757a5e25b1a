-- One platform's switch: at least three of its sites, and half of them or more, adopted or dropped the same thing.
WITH moved AS (
    SELECT vocabulary, NULL AS term, platform, movement FROM movements WHERE run = $run
    UNION ALL
    SELECT vocabulary, term, platform, movement FROM term_movements WHERE run = $run
), counted AS (
    SELECT vocabulary, term, platform, movement, count(*) AS sites
    FROM moved WHERE movement IN ('adopted', 'dropped') GROUP BY ALL HAVING sites >= 3
), sizes AS (
    SELECT platform, max(platform_sites) AS size FROM platform_adoption WHERE run IN ($run, $previous_run) GROUP BY platform
)
SELECT counted.*, greatest(size, sites) AS platform_sites
FROM counted JOIN sizes USING (platform) WHERE 2 * sites >= size
ORDER BY sites DESC, vocabulary, term NULLS FIRST, platform, movement
