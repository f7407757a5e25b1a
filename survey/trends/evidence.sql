-- What chance each of two runs had to see the other's documents. `docs/trends.md` gives the rule.
-- Nothing here knows which run is the earlier, so swapping them swaps the result.

CREATE OR REPLACE TEMP VIEW both_documents AS
SELECT false AS later, * FROM $before.documents UNION ALL SELECT true, * FROM $after.documents;

-- The sites that both runs measured. They are `alike` when their documents were chosen in the same way.
CREATE OR REPLACE TEMP TABLE shared_sites AS
SELECT s, a.domain, a.knows_robots, $alike AND a.sampling = b.sampling AS alike,
       alike AND NOT $archived AND least(a.size, b.size) <= 2 AND greatest(a.size, b.size) >= 5 AS collapsed
FROM $before.sites b JOIN $after.sites a USING (s) WHERE a.measured AND b.measured;

CREATE OR REPLACE TEMP VIEW panel AS FROM shared_sites WHERE NOT collapsed;

-- Most documents are plainly the same in both runs, and so are checked. These are the others.
CREATE OR REPLACE TEMP TABLE doubtful AS
SELECT later, s, d, hash(s, rtrim(regexp_replace(url, '^https?://(www\.)?', ''), '/')) AS twin,
       parent, content, found_by, outcome, guessed, alike, knows_robots, domain,
       stand_in OR sort = 'page' AND found_by IN ('feed', 'sitemap') AS suspect
FROM (
    SELECT false AS later, * FROM $before.documents ANTI JOIN $after.documents USING (look)
    UNION ALL SELECT true, * FROM $after.documents ANTI JOIN $before.documents USING (look)
) JOIN panel USING (s);

-- Those whose URL both runs requested, and whether the two answers can be held against each other.
CREATE OR REPLACE TEMP TABLE pairs AS
WITH twins AS MATERIALIZED (
    -- Over the years a document moves to https, and gains or loses a `www.` or a closing slash.
    SELECT later, if(exact, d, twin) AS address, min({d: d, s: s, domain: domain, alike: alike, content: content}) AS it
    FROM (SELECT *, count(*) OVER (PARTITION BY d) = 2 AS exact FROM doubtful) GROUP BY ALL
), matched AS (
    SELECT unnest(u.it), v.it.d AS latest_d, v.it.content AS latest FROM twins u JOIN twins v USING (address) WHERE v.later AND NOT u.later
), ended AS MATERIALIZED (
    SELECT m.s, domain, m.d, latest_d, m.content AS earlier, latest,
           x.outcome = 'not_archived' OR y.outcome = 'not_archived' AS unknown,
           x.whole AND y.whole AS both_read,
           x.whole AND y.outcome = 'missing' OR y.whole AND x.outcome = 'missing' AS one_missing,
           x.outcome IS NOT DISTINCT FROM y.outcome AND NOT both_read AS same_fault,
           greatest(x.bytes, y.bytes) > 4 * least(x.bytes, y.bytes) AS resized,
           (x.sort <> y.sort OR x.stand_in <> y.stand_in OR x.bare <> y.bare AND resized) IS true AS other_sort,
           both_read AND x.sort = 'page' AND y.sort = 'page' AND x.title <> y.title AS retitled,
           x.stand_in OR x.bare <> y.bare OR resized OR alike AND x.leads_on <> y.leads_on AS suspect,
           x.title AS earlier_title, y.title AS latest_title
    FROM matched m LEFT JOIN $before.documents x ON x.d = m.content LEFT JOIN $after.documents y ON y.d = latest
), takeovers AS (
    -- A title that one run shows in the place of several pages of a site, or of pages on several domains.
    SELECT d FROM (
        SELECT d, s, domain, false AS later, earlier_title AS title, latest AS replaced FROM ended WHERE retitled
        UNION ALL SELECT d, s, domain, true, latest_title, earlier FROM ended WHERE retitled
    )
    WINDOW here AS (PARTITION BY later, s, title)
    QUALIFY min(replaced) OVER here <> max(replaced) OVER here OR count(DISTINCT domain) OVER (PARTITION BY later, title) >= 3
)
SELECT unnest([false, true]) AS later, unnest([d, latest_d]) AS d, same_fault, CASE
    WHEN unknown THEN 'unknown'
    WHEN one_missing THEN 'checked'
    WHEN both_read AND NOT other_sort AND NOT (retitled AND (suspect IS true OR d IN (FROM takeovers))) THEN 'checked'
    ELSE 'unchecked'
END::fate AS fate
FROM ended;

-- What became of each document in the other run, unless it was plainly checked. `via` is the URL that shows it.
CREATE OR REPLACE TEMP TABLE fates AS
WITH RECURSIVE requested AS MATERIALIZED (
    FROM doubtful LEFT JOIN pairs USING (later, d)
), troubles AS (
    -- What went wrong in one run only. It may have hidden others of its kind, and it changes which pages fit the budget.
    SELECT DISTINCT s, unnest([found_by, 'page', 'frame', 'embed']) AS found_by, true AS troubled FROM requested
    WHERE alike AND CASE
        WHEN fate IS NOT NULL THEN fate = 'unchecked' AND NOT same_fault
        WHEN guessed THEN false
        ELSE outcome IN ('failed', 'refused', 'truncated', 'out_of_time', 'over_limit') OR outcome = 'disallowed' AND NOT knows_robots
             OR suspect OR outcome = 'not_markup' AND found_by IN ('feed', 'sitemap')
    END
), direct AS MATERIALIZED (
    SELECT later, content AS d, min({fate: fate, alias: d <> content, via: d}) AS first
    FROM requested WHERE fate <> 'unknown' GROUP BY ALL
), unrequested AS MATERIALIZED (
    FROM requested ANTI JOIN direct USING (later, d) WHERE is_analysed(outcome)
), steps AS MATERIALIZED (
    SELECT later, d, parent, CASE
        WHEN fate <> 'checked' THEN fate
        WHEN troubled OR found_by = 'cross-link' OR $archived AND found_by NOT IN ('root', 'redirect', 'feed', 'metadata', 'manifest')
            THEN 'unknown'::fate
    END AS fate
    FROM (FROM both_documents SEMI JOIN (FROM unrequested WHERE alike) USING (later, s))
    LEFT JOIN pairs USING (later, d) LEFT JOIN troubles USING (s, found_by)
), behind (later, d, fate) AS (
    -- What lies behind a document that the other run could not check, or might not have chosen.
    SELECT later, d, fate FROM steps WHERE fate IS NOT NULL
    UNION
    SELECT steps.later, steps.d, behind.fate FROM behind JOIN steps ON steps.later = behind.later AND steps.parent = behind.d
)
SELECT later, d, first.via, first.fate FROM direct WHERE first.fate = 'unchecked' OR (later, d) IN (SELECT (later, d) FROM doubtful)
UNION ALL
SELECT later, d, d, coalesce(fate_behind, if(alike AND NOT suspect, 'passed over', 'unknown')::fate)
FROM unrequested LEFT JOIN (SELECT later, d, min(fate) AS fate_behind FROM behind GROUP BY ALL) USING (later, d);

-- The sites with documents that only one run could have seen.
CREATE OR REPLACE TEMP TABLE uneven AS SELECT DISTINCT s FROM fates JOIN doubtful USING (later, d) WHERE fate = 'unknown';
