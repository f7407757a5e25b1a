-- The statistics, and the words that the scripts share.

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

-- An e-mail address, or a URL with or without its scheme or host. A media type is neither.
CREATE TEMP MACRO is_address(text) AS
regexp_matches(text, '(?i)\S@\S|//|\b(www\.|(mailto|tel|urn|data|acct):)|^\.*/.|[\w-]\.[a-z]{2,}[/?:]|^[\w.-]+\.[a-z]{2,}$');

CREATE TEMP MACRO is_xml_namespace(syntax) AS syntax IN ('xml', 'tag', 'text');

-- What became of a document in another run, in the order in which they decide a movement.
CREATE TEMP TYPE fate AS ENUM ('unchecked', 'checked', 'unknown', 'passed over');
CREATE TEMP TYPE document_sort AS ENUM ('page', 'feed', 'plain', 'other');
