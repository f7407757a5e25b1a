-- What chance each of two runs had to see the other's documents. `docs/trends.md` gives the rule.
-- Nothing here knows which run is the earlier, so swapping them swaps the result.

CREATE OR REPLACE TEMP VIEW both_documents AS
SELECT false AS later, * FROM ${before}_documents UNION ALL SELECT true, * FROM ${after}_documents;

-- The sites that both runs measured. They are `alike` when their documents were chosen in the same way.
CREATE OR REPLACE TEMP TABLE shared_sites AS
WITH sizes AS (
    SELECT s, least(count(*) FILTER (later), count(*) FILTER (NOT later)) AS fewest,
           greatest(count(*) FILTER (later), count(*) FILTER (NOT later)) AS most
    FROM both_documents WHERE is_analysed(outcome) GROUP BY s
)
SELECT s, a.domain, a.knows_robots, $alike AND a.sampling = b.sampling AS alike,
       alike AND NOT $archived AND fewest <= 2 AND most >= 5 AS collapsed
FROM ${before}_sites b JOIN ${after}_sites a USING (s) JOIN sizes USING (s) WHERE a.measured AND b.measured;

CREATE OR REPLACE TEMP VIEW panel AS FROM shared_sites WHERE NOT collapsed;

-- Each URL that both runs requested, and whether the two answers can be held against each other.
CREATE OR REPLACE TEMP TABLE pairs AS
WITH twins AS MATERIALIZED (
    -- Over the years a document moves to https, and gains or loses a `www.` or a closing slash.
    SELECT later, twin, min(d) AS d FROM both_documents
    WHERE d NOT IN (SELECT d FROM ${before}_documents INTERSECT SELECT d FROM ${after}_documents) GROUP BY ALL
), matched AS (
    SELECT d, d AS latest_d FROM ${before}_documents SEMI JOIN ${after}_documents USING (d)
    UNION ALL SELECT u.d, v.d FROM twins u JOIN twins v USING (twin) WHERE v.later AND NOT u.later
), ended AS MATERIALIZED (
    SELECT u.s, domain, u.d, latest_d, u.content AS earlier, v.content AS latest,
           x.outcome = 'not_archived' OR y.outcome = 'not_archived' AS unknown,
           x.whole AND y.whole AS both_read,
           x.whole AND y.outcome = 'missing' OR y.whole AND x.outcome = 'missing' AS one_missing,
           x.outcome IS NOT DISTINCT FROM y.outcome AND NOT both_read AS same_fault,
           x.sort <> y.sort AS other_sort,
           both_read AND x.sort = 'page' AND y.sort = 'page' AND x.title <> y.title AS retitled,
           x.stand_in OR y.stand_in OR x.bare <> y.bare OR greatest(x.bytes, y.bytes) > 4 * least(x.bytes, y.bytes)
               OR alike AND x.leads_on <> y.leads_on AND (x.found_by = 'root' OR y.found_by = 'root') AS suspect,
           x.title AS earlier_title, y.title AS latest_title
    FROM matched JOIN ${before}_documents u USING (d) JOIN ${after}_documents v ON v.d = latest_d JOIN panel ON panel.s = u.s
    LEFT JOIN ${before}_documents x ON x.d = u.content LEFT JOIN ${after}_documents y ON y.d = v.content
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

-- Each document that a run read, and what became of it in the other run. `via` is the URL that shows it.
CREATE OR REPLACE TEMP TABLE fates AS
WITH RECURSIVE requested AS MATERIALIZED (
    SELECT later, s, d, parent, content, found_by, outcome, guessed, alike, knows_robots, fate, same_fault,
           stand_in OR sort = 'page' AND found_by IN ('feed', 'sitemap') AS suspect
    FROM both_documents JOIN panel USING (s) LEFT JOIN pairs USING (later, d)
), troubles AS (
    -- What went wrong in one run only. It may have hidden others of its kind, and it changes which pages fit the budget.
    SELECT DISTINCT s, unnest([found_by, 'page', 'frame', 'embed']) AS found_by FROM requested
    WHERE alike AND CASE
        WHEN fate IS NOT NULL THEN fate = 'unchecked' AND NOT same_fault
        WHEN guessed THEN false
        ELSE outcome IN ('failed', 'refused', 'truncated', 'out_of_time', 'over_limit') OR outcome = 'disallowed' AND NOT knows_robots
             OR suspect OR outcome = 'not_markup' AND found_by IN ('feed', 'sitemap')
    END
), behind (later, d, fate) AS (
    -- What lies behind a document that the other run could not check, or might not have chosen.
    SELECT later, d, if(fate = 'unchecked', 'unchecked', 'unknown')::fate FROM requested
    WHERE alike AND (
        fate <> 'checked' OR found_by = 'cross-link' OR $archived AND found_by NOT IN ('root', 'redirect', 'feed', 'metadata', 'manifest')
        OR (s, found_by) IN (SELECT (s, found_by) FROM troubles)
    )
    UNION
    SELECT r.later, r.d, behind.fate FROM behind JOIN requested r ON r.later = behind.later AND r.parent = behind.d
), direct AS (
    SELECT later, content AS d, min({fate: fate, alias: d <> content, via: d}) AS first
    FROM requested WHERE fate <> 'unknown' GROUP BY ALL
), indirect AS (
    SELECT later, d, min(fate) AS fate FROM behind GROUP BY ALL
)
SELECT later, d, coalesce(first.via, d) AS via,
       coalesce(first.fate, indirect.fate, if(alike AND NOT suspect, 'passed over', 'unknown')::fate) AS fate
FROM requested LEFT JOIN direct USING (later, d) LEFT JOIN indirect USING (later, d) WHERE is_analysed(outcome);
