-- Compares two runs, given their `fates`. A row is a subject, with the sites that have it in only one of them.

WITH holdings AS NOT MATERIALIZED (
    SELECT false AS later, s, subject FROM $before.${kind}_held SEMI JOIN (FROM $before.sites WHERE measured) USING (s)
    UNION ALL SELECT true, s, subject FROM $after.${kind}_held SEMI JOIN (FROM $after.sites WHERE measured) USING (s)
), watched AS MATERIALIZED (
    SELECT later, s, subject, s IN (SELECT s FROM panel) AS in_panel FROM (
        FROM holdings ANTI JOIN (SELECT NOT later AS later, s, subject FROM holdings) USING (later, s, subject)
        UNION FROM holdings SEMI JOIN uneven USING (s)
    )
), carriers AS MATERIALIZED (
    SELECT later, s, d, subject, coalesce(via, d) AS via, coalesce(fate, if(in_panel, 'checked', 'unchecked')::fate) AS fate
    FROM (SELECT false AS later, * FROM $before.$kind UNION ALL SELECT true, * FROM $after.$kind)
    JOIN watched USING (later, s, subject) LEFT JOIN fates USING (later, d)
), held AS MATERIALIZED (
    -- The first `fate` among a site's carriers decides.
    SELECT s, subject, min(fate) FILTER (NOT later) AS earlier, min(fate) FILTER (later) AS latest, bool_or(fate = 'unknown') AS unseen
    FROM carriers GROUP BY s, subject
), leanings AS (
    -- A site may also have it in documents that the other run had no chance to see. Then something that merely
    -- comes and goes would favour the deeper run, since its moves the other way leave the site with it both times.
    SELECT subject, earlier IS NULL AS later, count(*) AS moves
    FROM held WHERE unseen AND coalesce(earlier, latest) = 'checked' AND (earlier IS NULL OR latest IS NULL) GROUP BY ALL
), reversals AS (
    SELECT subject, earlier = 'checked' AS later, count(*) AS reversals
    FROM held WHERE earlier = 'checked' AND latest = 'unknown' OR latest = 'checked' AND earlier = 'unknown' GROUP BY ALL
), flickers AS (
    SELECT subject, later FROM leanings JOIN reversals USING (subject, later)
    WHERE moves <= reversals OR sign_test(moves, reversals) > 0.01
), movers AS MATERIALIZED (
    SELECT s, subject, later, fate, CASE
        WHEN fate = 'checked' AND NOT (unseen AND flickers.subject IS NOT NULL) THEN if(later, 'adopted', 'dropped')
        WHEN fate = 'passed over' THEN if(later, 'newly_seen', 'not_seen')
        ELSE if(later, 'joined', 'departed')
    END AS movement
    FROM (SELECT *, earlier IS NULL AS later, coalesce(earlier, latest) AS fate FROM held WHERE earlier IS NULL OR latest IS NULL)
    LEFT JOIN flickers USING (subject, later)
), shown AS (
    SELECT s, subject, min(document.platform) AS platform,
           arg_min(via, alias.brevity + ((via <> c.d)::UBIGINT << 62)) FILTER (
               c.fate = movers.fate AND alias.u NOT IN (SELECT hash(url) FROM unlisted) AND document.u NOT IN (SELECT hash(url) FROM unlisted)
           ) AS d
    FROM carriers c JOIN movers USING (later, s, subject)
    JOIN (SELECT later, d, u, platform FROM both_documents) document USING (later, d)
    JOIN (SELECT later, d AS via, u, brevity FROM both_documents) alias USING (later, via)
    GROUP BY s, subject
), moved AS (
    SELECT subject, site, movement, url AS evidence_url, panel.domain,
           CASE WHEN panel.s IS NOT NULL THEN coalesce(
               shown.platform,
               CASE WHEN NOT contains(split_part(url, '/', 3), panel.domain) THEN split_part(url, '/', 3) END,
               sites.platform
           ) END AS platform
    FROM movers JOIN shown USING (s, subject) LEFT JOIN panel USING (s)
    JOIN (SELECT false AS later, s, site, platform FROM $before.sites UNION ALL SELECT true, s, site, platform FROM $after.sites) sites USING (later, s)
    LEFT JOIN (SELECT later, d, url FROM both_documents) USING (later, d)
), tallies AS (
    SELECT subject, sites_before, sites_after,
           count(*) FILTER (movement = 'adopted') AS adopted,
           count(*) FILTER (movement = 'newly_seen') AS newly_seen,
           count(*) FILTER (movement = 'joined') AS joined,
           count(*) FILTER (movement = 'dropped') AS dropped,
           count(*) FILTER (movement = 'not_seen') AS not_seen,
           count(*) FILTER (movement = 'departed') AS departed,
           (SELECT count(*) FROM panel) - count(domain) FILTER (movement IN ('joined', 'departed')) AS panel_sites,
           count(DISTINCT domain) FILTER (movement IN ('adopted', 'newly_seen')) AS gaining_domains,
           count(DISTINCT domain) FILTER (movement IN ('dropped', 'not_seen')) AS losing_domains,
           list({site: site, movement: movement, evidence_url: evidence_url, platform: platform}) FILTER (site IS NOT NULL) AS movements
    FROM (SELECT subject, count(*) FILTER (NOT later) AS sites_before, count(*) FILTER (later) AS sites_after FROM holdings GROUP BY subject)
    LEFT JOIN moved USING (subject)
    GROUP BY subject, sites_before, sites_after
), tested AS MATERIALIZED (
    SELECT *, (adopted + newly_seen - dropped - not_seen) / nullif(panel_sites, 0) AS change,
           CASE WHEN $comparable THEN sign_test(gaining_domains, losing_domains) END AS p_value
    FROM tallies
), scaled AS (
    -- Fewer than six movers cannot reach 5% even when all agree, so they do not weigh on the others.
    SELECT subject, p_value, p_value * row_number() OVER (ORDER BY p_value DESC, subject) AS scaled
    FROM tested WHERE gaining_domains + losing_domains >= 6 AND p_value IS NOT NULL
), holm AS (
    SELECT subject, least(1, max(scaled) OVER (ORDER BY p_value)) AS p_adjusted FROM scaled
)
SELECT $run AS run, $previous_run AS previous_run, * EXCLUDE (subject),
       CASE WHEN p_adjusted <= 0.05 AND change > 0 AND gaining_domains > losing_domains THEN 'rose'
            WHEN p_adjusted <= 0.05 AND change < 0 AND gaining_domains < losing_domains THEN 'fell'
       END AS verdict
FROM (FROM $before.${kind}_names UNION FROM $after.${kind}_names) JOIN tested USING (subject) LEFT JOIN holm USING (subject)
