"""The description as a site map, a site at a time: XSLT on all of it would need ten times its size."""

from functools import cache
from pathlib import Path

from lxml import etree


@cache
def _transform() -> etree.XSLT:
    return etree.XSLT(etree.parse(Path(__file__).with_name("sitemap.xsl")))


def section_for(directory: etree._Element) -> bytes:
    return etree.tostring(_transform()(directory).getroot(), method="html", encoding="utf-8") + b"\n"


def page_around(opening: bytes, closing: bytes) -> tuple[bytes, bytes]:
    """What comes before and after the sites in the map, given what does in the description."""
    before, tag, after = (
        str(_transform()(etree.fromstring(opening + closing))).encode().rpartition(b"</body>")
    )
    return before, tag + after
