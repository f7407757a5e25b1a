"""The processing instructions by which a document names its stylesheets and schemas."""

import html
import re

from survey.analysis.findings import Findings
from survey.analysis.markup.source import Source

_PSEUDO_ATTRIBUTE = re.compile(r"""\s([a-z]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")
_REFERENCE = re.compile(r"&#?\w{1,8};")


def read(source: Source, findings: Findings) -> None:
    for instruction in source.prolog.instructions:
        given = {name: double or single for name, double, single in _PSEUDO_ATTRIBUTE.findall(instruction)}
        href = _REFERENCE.sub(lambda reference: html.unescape(reference[0]), given.get("href", ""))
        if href and instruction.startswith("xml-model"):
            findings.links.add(href, "schema", source.url)
        elif href and instruction.startswith("xml-stylesheet"):
            stated = given.get("type", "").lower() or href.lower().partition("?")[0].rpartition(".")[2]
            xslt = "xsl" in stated or "xml" in stated
            findings.links.add(href, "stylesheet" if xslt else "media", source.url)
            # A feed often names XSLT and, for browsers without it, CSS.
            if findings.stylesheet is None or (xslt and findings.stylesheet_type != "xslt"):
                findings.stylesheet, findings.stylesheet_type = href, "xslt" if xslt else "css"
