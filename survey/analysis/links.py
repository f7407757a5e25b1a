"""The links of one document: resolved, classified, and one for each target."""

import re
from urllib.parse import parse_qsl, quote

from survey.analysis.limits import MAX_LINKS, MAX_NAME
from survey.records import Link, LinkKind
from survey.urls import resolve

_STRENGTH: dict[LinkKind, int] = {
    "media": 0,
    "page": 1,
    "embed": 2,
    "frame": 3,
    "schema": 4,
    "stylesheet": 5,
    "oai": 6,
    "sitemap": 7,
    "manifest": 8,
    "metadata": 9,
    "feed": 10,
}
_ANNOUNCED = _STRENGTH["schema"]

_MEDIA = """
    apng avif bmp gif heic ico jp2 jpe jpeg jpg png psd tif tiff webp
    css js mjs wasm swf webmanifest eot otf ttf woff woff2
    3gp aac aif aiff avi flac flv m3u m3u8 m4a m4b m4v mid mkv mov mp3 mp4 mpeg mpg oga ogg ogv opus ra ram rm
    srt vtt wav webm wma wmv
    7z apk bin bz2 deb dmg exe gz img iso jar kmz msi pkg rar rpm tar tgz torrent whl xz z zip zst
    bib csv djvu doc docx dvi eps epub ics mobi odp ods odt parquet pdf pps ppsx ppt pptx ps ris rtf tsv vcf
    xls xlsm xlsx
"""
_MEDIA_EXTENSIONS = frozenset(_MEDIA.split())
_PACKED_MARKUP = re.compile(r"\.(?:xml|rdf|owl|svg|rss|atom|ttl|nt)\.gz$|sitemap[^/]*$", re.I)
_HANDLE = re.compile(r"hdl:/*|info:hdl/", re.I)
_OAI_ENDPOINT = re.compile(
    r"/(?:oai(?:2d?|[-_]?pmh|handler|[-_]?provider)?(?:\.(?:php|pl|cgi|aspx?|do))?(?:/(?:request|driver))?/?)"
    r"(?:$|\?(?!.*verb=))|[?&]verb=(?:Identify|List[A-Z])",
    re.I,
)
_IIIF_PARAMETERS = ("manifest", "manifesturi", "manifesturl", "iiif-content", "iiif_manifest")


class Links:
    def __init__(self, base: str, handle_proxy: str, media: bool) -> None:
        self.base = base
        self.wants_media = media
        self.query_encoding = "utf-8"
        self.overflowed = False
        self._handle_proxy = handle_proxy if handle_proxy.endswith(("/", "=")) else handle_proxy + "/"
        self._found: dict[str, Link] = {}
        self._seen: set[tuple[str, LinkKind, str | None]] = set()

    def found(self) -> tuple[Link, ...]:
        return tuple(self._found.values())

    def add(self, href: str | None, kind: LinkKind, base: str | None = None) -> None:
        """An ordinary link becomes `media` or `oai` when its URL shows it to be one."""
        if not href or (href, kind, base) in self._seen or href[0] == "#" or len(href) > MAX_NAME:
            return
        strength = _STRENGTH[kind]
        if len(self._found) >= (MAX_LINKS if strength < _ANNOUNCED else 2 * MAX_LINKS):
            self.overflowed = True
            return
        self._seen.add((href, kind, base))
        if strength < _ANNOUNCED and (kind == "media" or _is_media(href)):
            if not self.wants_media:
                return
            kind = "media"
        target = resolve(base or self.base, href if href.isascii() else self._encoded(href))
        if target is None and kind == "metadata" and (scheme := _HANDLE.match(href.strip())):
            handle = href.strip()[scheme.end() :]
            target = resolve(self.base, self._handle_proxy + quote(handle, safe="/%:@!$&'()*+,;="))
        if target is None or len(target) > MAX_NAME:
            return
        lowered = href.lower()
        if "resumptiontoken=" in lowered:
            return
        if kind == "page" and ("oai" in lowered or "verb=" in lowered) and _OAI_ENDPOINT.search(target):
            kind = "oai"
        known = self._found.get(target)
        if known is None or _STRENGTH[kind] > _STRENGTH[known.link_kind]:
            self._found[target] = Link(target, known.href if known else href, kind)
        if kind != "manifest" and ("manifest" in lowered or "iiif" in lowered):
            self._add_manifests(href, target)

    def _add_manifests(self, href: str, viewer: str) -> None:
        """A IIIF viewer is told its manifest in the query or in the fragment."""
        for name, value in parse_qsl(re.sub("[?#]", "&", href)):
            if name.lower() in _IIIF_PARAMETERS and value.startswith(("http://", "https://", "/")):
                self.add(value, "manifest", viewer)
        if re.search(r"iiif.*/manifest(?:\.json)?$", viewer.partition("?")[0]):
            self.add(href, "manifest")

    def _encoded(self, href: str) -> str:
        """A browser writes a query in the encoding of its page (URL standard, "query state")."""
        path, mark, query = href.partition("?")
        if not query or self.query_encoding.startswith("utf"):
            return href
        raw = query.encode(self.query_encoding, "xmlcharrefreplace")
        return path + mark + quote(raw, safe=bytes(range(0x20, 0x7F)))


def _is_media(href: str) -> bool:
    path = href.partition("?")[0].partition("#")[0]
    stem, _, extension = path.rpartition(".")
    extension = extension.rstrip().lower()
    if extension not in _MEDIA_EXTENSIONS or not stem:
        return False
    if "//" in stem[:8] and stem.count("/") == 2:  # a host name, such as example.zip
        return False
    return extension != "gz" or not _PACKED_MARKUP.search(path)
