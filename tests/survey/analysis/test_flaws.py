import pytest

from survey.analysis.xml.flaws import ADVICE
from tests.support.analyses import analysed

DECLARED = '<?xml version="1.0" encoding="{}"?>\n'
FEED = (
    '<?xml version="1.0"?>\n<rss version="2.0">\n<!-- née --><title>Café &amp; <![CDATA[<b>é</b>]]></title>\n'
    '<a b="c &lt; d"\n   e="f"/></rss>'
)


@pytest.mark.parametrize(
    ("document", "kind"),
    [
        ("<a>fish & chips</a>", "bare ampersand"),
        ('<a b="?c=1&d=2"/>', "bare ampersand"),
        ("<a>AT&T</a>", "bare ampersand"),
        ("<a>1 < 2</a>", "bare less-than sign"),
        ('<a b="<"/>', "bare less-than sign"),
        ("<a>&nbsp;</a>", "undefined entity"),
        (b"<a>caf\xe9 noir</a>", "encoding"),
        (b'<a b="caf\xe9 noir"/>', "encoding"),
        (b"<a><![CDATA[caf\xe9 noir]]></a>", "encoding"),
        (DECLARED.format("utf-16") + "<a/>", "encoding"),
        (DECLARED.format("no-such") + "<a/>", "encoding"),
        ("<a>\x0b</a>", "forbidden character"),
        ("<a>\0</a>", "forbidden character"),
        ('<a xmlns="urn:&#xD800;"/>', "forbidden character"),
        ("<a>&#3;</a>", "forbidden character"),
        ("<a><![CDATA[\x0b]]></a>", "forbidden character"),
        ("", "cut short"),
        ("\n<?xml version='1.0'?><a/>", "junk before the declaration"),
        ("<!-- cached --><?xml version='1.0'?><a/>", "junk before the declaration"),
        ("\ufeff\ufeff<?xml version='1.0'?><a/>", "junk before the declaration"),
        ("Notice: no such index\n<rss/>", "junk before the declaration"),
        ("<a/>\nServed in 2 ms", "junk after the root"),
        ("<a/><script>b</script>", "junk after the root"),
        ("<?xml version='1.0'?><a/>\n<?xml version='1.0'?><a/>", "junk after the root"),
        ("<a><br></a>", "mismatched tags"),
        ("<a><b:c/></a>", "undeclared prefix"),
        ("<a b=c/>", "bad attribute"),
        ("<a b/>", "bad attribute"),
        ('<a b="1" b="2"/>', "bad attribute"),
        ('<a b="say "no""/>', "bad attribute"),
        ('<?xml encoding="utf-8"?><a/>', "bad declaration"),
        ('<!DOCTYPE a PUBLIC "b"><a/>', "bad declaration"),
        ("<!doctype html><html/>", "bad declaration"),
        ("<a><!-- b -- c --></a>", "other"),
        ("<a/>", None),
    ],
)
def test_an_error_is_sorted_by_its_cause(document, kind):
    assert analysed(document, "application/xml").xml_error_kind == kind
    assert kind is None or kind in ADVICE


def test_a_document_is_cut_short_wherever_it_stops():
    data = FEED.encode()
    kinds = {length: analysed(data[:length], "text/xml").xml_error_kind for length in range(22, len(data))}
    assert {data[:length]: kind for length, kind in kinds.items() if kind != "cut short"} == {}


@pytest.mark.parametrize(
    ("label", "written", "read"),
    [
        ("big5", b"\xa1\xfe", "／"),
        ("gb2312", "镕".encode("gbk"), "镕"),
        ("shift_jis", b"\x87\x40", "①"),
        ("euc-kr", "똠".encode("cp949"), "똠"),
        ("us-ascii", b"\xe9", "é"),
        ("windows-1252", b"\x81a", "\x81a"),
    ],
)
def test_what_a_browser_reads_is_well_formed(label, written, read):
    body = b"<rss><title>%s</title></rss>" % written
    for result in (
        analysed(DECLARED.format(label).encode() + body),
        analysed(body, f"text/xml;charset={label}"),
    ):
        assert (result.well_formed, result.title) == (True, read)


@pytest.mark.parametrize("label", ["utf-8", "big5", "shift_jis", "euc-kr", "windows-1253"])
@pytest.mark.parametrize("line", [3, 4000])
def test_an_invalid_byte_is_blamed_on_its_own_line(label, line):
    lines = [DECLARED.format(label).strip().encode(), b"<rss>", *[b"<a>text</a>"] * 5000, b"& </rss>"]
    lines[line - 1] = b"<a>\xff</a>"
    result = analysed(b"\n".join(lines))
    assert (result.xml_error_kind, result.xml_error.partition(":")[0]) == ("encoding", f"line {line}")


def test_an_earlier_error_comes_before_an_invalid_byte():
    result = analysed(DECLARED.format("big5").encode() + b"<a>&\n\xff</a>")
    assert result.xml_error == "line 2: a bare & that should be &amp;"


@pytest.mark.parametrize("times", [1, 500])
@pytest.mark.parametrize(
    "warning",
    [
        "<br />\n<b>Warning</b>:  No file in <b>a.php</b> on line <b>7</b><br />\n",
        "Warning: No file in a.php\n\n",
    ],
)
def test_a_warning_before_a_feed_is_named_as_the_cause(warning, times):
    result = analysed(warning * times + FEED, "text/html")
    assert (result.kind, result.xml_error_kind) == ("rss", "junk before the declaration")
    assert result.xml_error.startswith("line 1: text comes before the XML declaration")
    assert f"on line {2 * times + 1}: 'Warning: No file in a.php" in result.xml_error
