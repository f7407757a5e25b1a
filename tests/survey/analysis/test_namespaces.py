import pytest

from tests.support.analyses import XHTML, analysed, links, observed, page, terms

XML = "http://www.w3.org/XML/1998/namespace"
RDDL = f"""<html xmlns="{XHTML}" xmlns:r="http://www.rddl.org/" xmlns:x="http://www.w3.org/1999/xlink"
xml:lang="en"><head><title>N</title></head>
<body><r:resource x:href="n.xsd"><p>A</p></r:resource></body></html>"""


def test_a_rddl_page_uses_four_namespaces_and_quotes_three_once_it_is_broken():
    others = ["http://www.rddl.org/", "http://www.w3.org/1999/xlink"]
    whole, broken = analysed(RDDL, "text/html"), analysed(RDDL.replace("</p>", ""), "text/html")
    assert observed(whole) == {(XHTML, "xml", "usesAsRoot"), *((n, "xml", "uses") for n in [*others, XML])}
    assert observed(broken) == {(name, "tag", "quotes") for name in [XHTML, *others]}
    assert terms(broken) == {
        (XHTML, "html", "element"): 1,
        (others[0], "resource", "element"): 1,
        (others[1], "href", "attribute"): 1,
    }
    assert whole.resources == broken.resources != ()
    assert links(whole) == links(broken) == {"/a/n.xsd": "page"}


@pytest.mark.parametrize("base", ["http://a.org/ns#", "HTTP://A.org", "urn:a:b", "DAV:"])
@pytest.mark.parametrize("end", ["</p>", ""])
def test_a_rddl_page_describes_its_absolute_base_as_written(base, end):
    result = analysed(RDDL.replace("xml:lang", f'xml:base="{base}" xml:lang').replace("</p>", end))
    assert [(it.namespace, it.relation) for it in result.resources] == [(base, "isDescriptionOf")]


def test_the_strongest_relation_is_recorded_with_every_prefix():
    result = analysed(
        '<a xmlns="urn:r" xmlns:r="urn:r" xmlns:u="urn:u" xmlns:d="urn:d"><r:a u:b="1"/><c xmlns=""/>'
        '<u:e xmlns:u="a b"/><e xmlns="é}"/><!-- xmlns="urn:t" xmlns:z="urn:d" --></a>'
    )
    assert {row.namespace: (row.syntax, row.relation, row.prefixes) for row in result.observations} == {
        "urn:r": ("xml", "usesAsRoot", ("", "r")),
        "urn:u": ("xml", "uses", ("u",)),
        "urn:d": ("xml", "declares", ("d",)),
        "a b": ("xml", "uses", ("u",)),
        "é}": ("xml", "uses", ("",)),
        "urn:t": ("text", "quotes", ("",)),
    }
    assert terms(result)["urn:r", "a", "element"] == 2


@pytest.mark.parametrize(
    "document",
    [
        '<!DOCTYPE a [<!ENTITY n "urn:a">]><a xmlns="&n;"><b/></a>',
        '<!DOCTYPE a [<!ATTLIST a xmlns CDATA #FIXED "urn:a">]><a><b/></a>',
        '<!DOCTYPE a [<!ENTITY b "<p:b/>">]><a xmlns="urn:a" xmlns:p="urn:a">&b;</a>',
        '<!DOCTYPE a SYSTEM "never.dtd"><a xmlns="urn:a">' + "&nbsp;" * 300 + "<b/></a>",
        '<a xmlns="urn&#58;a" id="1"><b id="1"/></a>',
    ],
)
def test_dtds_and_entities_are_read_as_xml_says(document):
    result = analysed(document)
    assert observed(result) == {("urn:a", "xml", "usesAsRoot")}
    assert terms(result) == {("urn:a", "a", "element"): 1, ("urn:a", "b", "element"): 1}


@pytest.mark.parametrize(
    ("document", "error"),
    [
        ("<a>\n<b:c/></a>", "line 2: Namespace prefix b on c is not defined"),
        ('\n<?xml version="1.0"?><a/>', "line 2: XML declaration allowed only at the start"),
        ("<a>\n\n&nbsp;</a>", "line 3: Entity 'nbsp' not defined"),
        ("<a>" + '<b xmlns="a b"/>' * 200 + "<c:d/></a>", "the prefix of c:d is not declared"),
        (b'<?xml version="1.0" encoding="Shift_JIS"?>\n<a>\n\x81</a>', "line 3: Invalid bytes"),
        ("", "line 1: Document is empty"),
    ],
)
def test_the_first_error_is_given_with_its_line(document, error):
    result = analysed(document, "application/xml")
    assert result.well_formed is False
    assert result.xml_error.startswith(error)


@pytest.mark.parametrize(
    ("before", "within"),
    [
        ("\n<?xml version='1.0'?>", ""),
        ("<br />\n<b>Warning</b>: no such file<br />\n<?xml version='1.0'?>", ""),
        ("", "fish & chips &eacute; &bogus; \x0b 1 < 2 ]]>"),
        ("", "</p></div>"),
        ("", "<undeclared:a b=c b='d' e/>"),
        ("", f"<div xmlns='{XHTML}'><br><br><br></div>"),
    ],
)
def test_a_broken_feed_still_gives_its_terms_and_links(before, within):
    result = analysed(
        f'{before}<feed xmlns="urn:f" xmlns:i="urn:i"><title>A &amp; B</title><entry>{within}</entry>'
        '<entry><i:Image i:x="1"/><link href="/1?a=1&amp;b=2"/><![CDATA[<c xmlns="urn:c">]]></entry></feed>',
        "text/html",
    )
    assert (result.kind, result.well_formed, result.title) == ("atom", False, "A & B")
    assert observed(result) >= {("urn:i", "tag", "quotes"), ("urn:c", "text", "quotes")}
    expected = {
        ("urn:f", "entry", "element"): 2,
        ("urn:i", "Image", "element"): 1,
        ("urn:i", "x", "attribute"): 1,
    }
    assert terms(result).items() >= expected.items()
    assert links(result) == {"/1?a=1&b=2": "page"}


@pytest.mark.parametrize(
    "markup",
    [
        "<html xmlns:V=urn:v>",
        "<html\nxmlns:V\n=\n'urn:v'>",
        '<HTML XMLNS:V="urn:v">',
        '<template><p xmlns:V="urn:v"></template>',
        '<svg xmlns:V="urn:v"></svg>',
    ],
)
def test_a_declaration_on_an_html_tag_is_found_however_it_is_written(markup):
    result = page(f"{markup}<p><v:ShapeType V:Ext=1></v:ShapeType><!-- <v:gone> --> v:prose = 1")
    assert [(row.namespace, row.syntax, row.prefixes) for row in result.observations] == [
        ("urn:v", "tag", ("V",))
    ]
    assert terms(result) == {("urn:v", "ShapeType", "element"): 1, ("urn:v", "Ext", "attribute"): 1}


def test_xlink_within_inline_svg_is_a_term():
    result = page('<svg xmlns="urn:s" xmlns:xlink="urn:x"><use xlink:href="#a"/></svg><br>')
    assert terms(result)["urn:x", "href", "attribute"] == 1


def test_a_default_namespace_in_tag_soup_qualifies_its_element_and_all_of_an_inline_picture():
    result = page(
        f'<html xmlns="{XHTML}"><br><svg xmlns="urn:s"><g><linearGradient/><path/>text<path/><!-- c --></g>'
        '<svg xmlns="urn:s"><a xmlns="urn:a"/></svg><foreignObject><p></p></foreignObject></svg>'
        '<svg><circle/></svg><o:p xmlns="urn:idle">'
    )
    assert {(namespace, term): times for (namespace, term, _), times in terms(result).items()} == {
        (XHTML, "html"): 1,
        ("urn:a", "a"): 1,
        **{("urn:s", term): 1 for term in ("g", "linearGradient", "foreignObject")},
        **{("urn:s", term): 2 for term in ("svg", "path")},
    }


def test_many_prefixes_and_one_bound_twice_keep_their_terms_apart():
    many = " ".join(f'xmlns:p{n}="urn:{n}"' for n in range(50))
    result = page(f'<html {many}><p7:a></p7:a><br><div xmlns:p7="urn:again"><p7:b>')
    assert terms(result) == {("urn:7", "a", "element"): 1, ("urn:again", "b", "element"): 1}


@pytest.mark.parametrize(
    "markup",
    [
        "&lt;x xmlns=&quot;http://a.org/n&quot;&gt;",
        "&amp;lt;x xmlns=&amp;quot;http://a.org/n&amp;quot;&amp;gt;",
        "&lt;x xmlns=http://a.org/n&gt;",
        "xmlns=&#8221;http://a.org/n&#8243;",
        "xmlns=“http://a.org/n”",
        '<span class="a">xmlns</span>=<span class="b">"http://a.org/n"</span>',
        r'<script>"<x\nxmlns=\"http:\/\/a.org\/n\">"</script>',
        r'<script>"\u003cx xmlns=\u0022http:\u002F\u002Fa.org/n\u0022"</script>',
        '<!-- <x xmlns="http://a.org/n"> -->',
        '<textarea><x xmlns="http://a.org/n"></textarea>',
        """<img src="data:image/svg+xml,<svg xmlns='http://a.org/n'/>">""",
        '<img src="data:image/svg+xml,%3Csvg%20xmlns%3D%22http%3A%2F%2Fa.org%2Fn%22%3E">',
    ],
)
def test_what_only_looks_like_a_declaration_is_text(markup):
    result = page(f"<br>{markup}")
    assert (observed(result), result.well_formed) == ({("http://a.org/n", "text", "quotes")}, False)


@pytest.mark.parametrize(
    "text",
    [
        """xmlns="' + ns + '" """,
        """'xmlns="http://a.org/'+version+'"'""",
        'xmlns="{{ns}}"',
        'xmlns="..."',
        'xmlns="http://..."',
        'xmlns="urn:${name}"',
        'data-xmlns="urn:a"',
        "<svg><path/></svg>",
    ],
)
def test_a_mention_must_look_like_a_uri(text):
    result = page(f"<p>{text}")
    assert (result.observations, result.well_formed) == ((), None)


@pytest.mark.parametrize(
    ("encoding", "declared", "header"),
    [
        ("utf-16", "UTF-16", "windows-1251"),
        ("utf-8-sig", "koi8-r", "windows-1251"),
        ("windows-1251", "utf-8", "windows-1251"),
        ("koi8-r", "koi8-r", "no-such-charset"),
        ("shift_jis", "x-sjis", None),
        ("shift_jis", "utf-8", "Windows-31J"),
        ("gb2312", "GB2312", None),
        ("cp866", "IBM866", None),
    ],
)
def test_the_mark_outranks_the_header_and_the_header_the_declaration(encoding, declared, header):
    text = f'<?xml version="1.0" encoding="{declared}"?><feed xmlns="urn:я"><title>Привет</title></feed>'
    result = analysed(text.encode(encoding), header and f"text/xml; charset={header}")
    assert (result.title, observed(result)) == ("Привет", {("urn:я", "xml", "usesAsRoot")})


@pytest.mark.parametrize("content_type", ["text/html", "text/plain", "application/octet-stream", None])
def test_xml_is_known_by_its_content(content_type):
    result = analysed('<catalog xmlns="urn:a"><p/></catalog>', content_type)
    assert (result.kind, result.well_formed) == ("xml", True)


def test_an_error_page_in_place_of_a_feed_is_html():
    result = analysed("<html><title>Oops</title><br></html>", "text/xml", url="http://example.org/feed.xml")
    assert (result.kind, result.title, result.well_formed) == ("html", "Oops", False)


@pytest.mark.parametrize("times", [1, 19, 20, 50])
@pytest.mark.parametrize("decoy", ["", 'a:b="c"'])
def test_every_prefixed_attribute_is_counted_however_few_or_late(times, decoy):
    late = "<c a:b\n= '1'/>" * times
    result = analysed(f'<r xmlns:a="urn:a" a:b="1">{decoy}' + '<c d="e"/>' * 100 + f"{late}</r>")
    assert terms(result) == {("urn:a", "b", "attribute"): times + 1}


@pytest.mark.parametrize("flaw", ["&", "<br>"])
def test_mending_keeps_a_name_in_any_script(flaw):
    result = analysed(f'<r xmlns="urn:a"><शीर्षक>{flaw}</शीर्षक></r>')
    assert (result.well_formed, terms(result)["urn:a", "शीर्षक", "element"]) == (False, 1)


def test_a_page_may_end_in_the_middle_of_a_meta_tag():
    assert analysed("<html><title>A</title><META", cut="time").title == "A"


def test_a_cut_document_may_end_in_an_open_attribute_with_a_forbidden_character():
    result = analysed('<r xmlns="urn:a"><b/><c d="e&#xD800;</c><f g="h">', cut="time")
    assert (result.outcome, terms(result)["urn:a", "b", "element"]) == ("truncated", 1)
