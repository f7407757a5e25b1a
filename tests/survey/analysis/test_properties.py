from pathlib import Path

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from survey.analysis.markup.namespaces import OWN_ELEMENTS
from tests.support.analyses import analysed, observed, terms

NAMESPACES = ["urn:a", "http://b.org/é#", "http://c.org/?x=1&y=2"]
SAMPLES = [
    p.read_bytes() for p in sorted(Path(__file__).with_name("samples").iterdir()) if p.suffix != ".toml"
]
SPLICES = [
    b"<",
    b">",
    b"&",
    b'"',
    b"'",
    b":",
    b"\0",
    b"\xff",
    b"<!--",
    b"]]>",
    b" xmlns:",
    b"\\ud800",
    b"{",
    b"[",
]

names = st.tuples(st.integers(0, 2), st.sampled_from(["a", "Title", "b-c"]))
elements = st.recursive(
    st.tuples(names, st.sets(names, max_size=3), st.just([])),
    lambda children: st.tuples(names, st.sets(names, max_size=3), st.lists(children, max_size=3)),
    max_leaves=6,
)
styles = st.fixed_dictionaries(
    {
        "prefixes": st.permutations(["p", "Q", "xsl", "n-1", "rdf"]),
        "quote": st.sampled_from("\"'"),
        "equals": st.sampled_from(["=", " = ", "\n=\t"]),
        "encoding": st.sampled_from(["UTF-8", "UTF-16", "ISO-8859-1", "Shift_JIS", "windows-1251"]),
        "order": st.randoms(use_true_random=False),
    }
)
PLAIN = {"prefixes": "abc", "quote": '"', "equals": "=", "encoding": "UTF-8", "order": None}


def written(root, flaw, prefixes, quote, equals, encoding, order):
    def markup(element, declarations=()):
        (namespace, local), attributes, children = element
        pairs = [*declarations, *((f"{prefixes[n]}:{name}", "1") for n, name in sorted(attributes))]
        if order:
            order.shuffle(pairs)
        listed = "".join(f" {name}{equals}{quote}{value}{quote}" for name, value in pairs)
        tag = f"{prefixes[namespace]}:{local}"
        return f"<{tag}{listed}>{flaw}{''.join(map(markup, children))}</{tag}>"

    declared = [(f"xmlns:{prefixes[n]}", uri.replace("&", "&amp;")) for n, uri in enumerate(NAMESPACES)]
    text = f'<?xml version="1.0" encoding="{encoding}"?>{markup(root, declared)}'
    return analysed(text.encode(encoding, "xmlcharrefreplace"))


@given(elements, styles, st.sampled_from(["", " & "]))
def test_the_result_does_not_depend_on_encoding_prefixes_order_or_quoting(root, style, flaw):
    plain, styled = written(root, flaw, **PLAIN), written(root, flaw, **style)
    assert styled.well_formed == (not flaw)
    assert {row.namespace for row in styled.observations} == set(NAMESPACES)
    assert observed(styled) == observed(plain)
    assert terms(styled) == terms(written(root, "", **PLAIN))


@settings(max_examples=500)
@given(st.sampled_from(SAMPLES), st.randoms(use_true_random=True), st.sampled_from([None, "time"]))
def test_no_mutation_raises_or_gives_text_that_cannot_be_stored(sample, random, cut):
    data = bytearray(sample)
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(data) + 1)
        data[at : at + random.choice([0, 1, 20])] = random.choice([*SPLICES, b"", random.randbytes(2)])
    result = analysed(bytes(data), random.choice([None, "text/html", "text/xml"]), cut=cut)
    msgspec.json.encode(result)
    as_xml = [row.namespace for row in result.observations if row.syntax in ("xml", "tag", "text")]
    assert len(as_xml) == len(set(as_xml))
    namespaced = [row for row in result.terms if row.namespace not in OWN_ELEMENTS.values()]
    assert {(row.namespace, row.syntax) for row in namespaced} <= {row[:2] for row in observed(result)}
