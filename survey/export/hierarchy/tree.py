"""One site's items as a `directory` element."""

from collections.abc import Iterator, Mapping, Sequence

from lxml import etree

from survey.export.characters import fit_for_xml
from survey.export.hierarchy.items import Item
from survey.export.hierarchy.paths import LocalNames, file_name, split


class SiteTree:
    def __init__(self, site: str, local_name: str) -> None:
        self._site = site
        self.root = etree.Element("directory", name=fit_for_xml(site), uri=f"{local_name}/")
        self._directories: dict[tuple[str, ...], tuple[etree._Element, LocalNames]]
        self._directories = {(): (self.root, LocalNames())}

    def fill(
        self, items: Sequence[Item], foreign: Mapping[str, list[str]]
    ) -> Iterator[tuple[Item, etree._Element]]:
        """Add the items, giving each with its element. `foreign` holds the linkers from other sites."""
        linkers = {item.id: dict.fromkeys(foreign.get(item.id, ())) for item in items}
        for item in items:
            for target, _, _ in item.links:
                linkers.get(target, {})[item.id] = None
        # The first to ask for a name keeps it: a fetched file, and a real `index.html` before a `/`.
        for item in sorted(items, key=lambda item: (not item.visit, item.url.endswith("/"), item.url)):
            directories, name = split(self._site, item.url)
            parent, names = self._directory(tuple(directories))
            kind, title = (item.visit.kind, item.visit.title) if item.visit else (None, None)
            uri = parent.attrib["uri"] + names.claim(file_name(name, kind), item.url)
            attributes = {
                "id": item.id,
                "source": "fetched" if item.visit else "referenced",
                "name": name,
                "uri": uri,
                "origuri": item.url,
                "title": fit_for_xml(title or ""),
            }
            element = etree.SubElement(parent, "media" if item.media else "document", attributes)
            for target, written, resolved in item.links:
                etree.SubElement(
                    element, "link", idref=target, origuri=fit_for_xml(written), fulluri=resolved
                )
            references = etree.SubElement(element, "linkers")
            for linker in linkers[item.id]:
                etree.SubElement(references, "itemref", idref=linker)
            yield item, element

    def _directory(self, path: tuple[str, ...]) -> tuple[etree._Element, LocalNames]:
        if path not in self._directories:
            parent, names = self._directory(path[:-1])
            uri = f"{parent.attrib['uri']}{names.claim(path[-1], '/'.join(path))}/"
            self._directories[path] = (
                etree.SubElement(parent, "directory", name=path[-1], uri=uri),
                LocalNames(),
            )
        return self._directories[path]


def indented(element: etree._Element, level: int) -> bytes:
    etree.indent(element, level=level)
    return b"  " * level + etree.tostring(element, encoding="utf-8") + b"\n"
