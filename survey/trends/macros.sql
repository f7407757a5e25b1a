-- The statistics, and how a generator is named.

-- One end of the 95% Wilson score interval: `side` is -1 or 1.
CREATE TEMP MACRO wilson_at(k, n, z) AS (k + z * z / 2 + z * sqrt(k * (1 - k / n) + z * z / 4)) / (n + z * z);
CREATE TEMP MACRO wilson(k, n, side) AS
CASE WHEN side = 1 AND k = n THEN 1 ELSE wilson_at(k, n, side * 1.959963984540054::DOUBLE) END;

-- The two-sided exact sign test. Logarithms keep the binomial coefficients within range.
CREATE TEMP MACRO sign_test(up, down) AS
CASE WHEN abs(up - down) <= 1 THEN 1 ELSE 2 * list_sum([
    exp(lgamma(up + down + 1) - lgamma(i + 1) - lgamma(up + down - i + 1) - (up + down) * ln(2))
    FOR i IN range(least(up, down) + 1)
]) END;

-- A generator without its version or slogan: `Drupal 10 (https://www.drupal.org)` is `Drupal`.
CREATE TEMP MACRO software(generator) AS
CASE WHEN regexp_matches(generator, '^\s*(https?://(www\.)?)?wordpress\b', 'i') THEN 'WordPress'
     WHEN regexp_matches(generator, '^\s*https?://(www\.)?movabletype\.', 'i') THEN 'Movable Type'
     WHEN regexp_matches(generator, '^\s*(https?://(www\.)?)?typepad\b', 'i') THEN 'TypePad'
     WHEN regexp_matches(generator, '^\s*(https?://(www\.)?)?blogger\b', 'i') THEN 'Blogger'
     WHEN regexp_matches(generator, '^\s*https?://') THEN nullif(regexp_extract(generator, '://(?:www\.)?([^/?#\s]+)', 1), '')
     ELSE nullif(trim(regexp_replace(generator, '(?is)(\s+[-–—|(]|[;,]|\s+https?:|[\s/]+\(?(v\.?|version\s*)?\d|-v?\d+\.).*', '')), '')
END;
