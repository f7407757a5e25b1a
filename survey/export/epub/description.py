"""Reading a hierarchy description that its user may have edited. A mistake is named with its line."""

import re
from pathlib import Path

from lxml import etree

from survey.errors import SurveyError

Element = etree._Element

LANGUAGE = re.compile(r"[a-zA-Z]{2,3}(?:-[a-zA-Z]{4})?(?:-(?:[a-zA-Z]{2}|\d{3}))?")
_FIELDS = (
    "title",
    "run",
    "date",
    "generator",
    "creator",
    "publisher",
    "description",
    "rights",
    "language",
    "identifier",
)


class Description:
    def __init__(self, path: Path) -> None:
        self._path = path
        parser = etree.XMLParser(
            resolve_entities="internal", no_network=True, collect_ids=False, huge_tree=True
        )
        try:
            self.root = etree.fromstring(path.read_bytes(), parser)
        except etree.XMLSyntaxError as error:
            raise SurveyError(
                f"{path}, line {error.lineno}: this is not well-formed XML: {error.msg}."
            ) from error
        for part in ("metadata/title", "spine", "directoryroot"):
            if self.root.find(part) is None:
                raise self.mistake(self.root, f"<{self.root.tag!s}> lacks its <{part}>")
        self.items = self._read_items()
        self.spine = self._read_spine()
        self._check_metadata()

    def file_of(self, item: Element) -> Path:
        """Never outside the description's folder, even by a link."""
        folder = self._path.resolve().parent
        path = (folder / item.attrib["uri"]).resolve()
        if not path.is_relative_to(folder):
            raise self.mistake(item, f"{item.get('uri')!r} leads out of the description's folder")
        if not path.is_file():
            raise self.mistake(item, f"there is no file {item.get('uri')!r}. `--with-files` writes the files")
        return path

    def mistake(self, element: Element, what: str) -> SurveyError:
        return SurveyError(f"{self._path}, line {element.sourceline}: {what}.")

    def _read_items(self) -> dict[str, Element]:
        items: dict[str, Element] = {}
        for item in self.root.iterfind("directoryroot//*"):
            if item.tag in ("directory", "link", "linkers", "itemref"):
                continue
            if item.tag not in ("document", "media"):
                raise self.mistake(item, f"<{item.tag!s}> is no <directory>, <document> or <media>")
            if lacking := next((name for name in ("id", "uri") if not item.get(name)), None):
                raise self.mistake(item, f"this <{item.tag!s}> needs its {lacking}")
            if (first := items.setdefault(item.attrib["id"], item)) is not item:
                raise self.mistake(item, f"line {first.sourceline} has the id {item.get('id')!r} too")
            if is_fetched(item) and item.tag == "media":
                self.file_of(item)
        return items

    def _read_spine(self) -> dict[Element, Element]:
        """Each document, in reading order, with its `itemref`."""
        spine: dict[Element, Element] = {}
        for reference in self.root.iterfind("spine/*"):
            item = self.items.get(name := reference.get("idref", ""))
            if item is None:
                raise self.mistake(reference, f"no document has the id {name!r}: correct or remove this line")
            if not is_fetched(item):
                raise self.mistake(
                    reference, f"{name!r} is only `referenced`. Give it a file, and make it `fetched`"
                )
            if spine.setdefault(item, reference) is not reference:
                raise self.mistake(reference, f"line {spine[item].sourceline} has {name!r} in the spine too")
            self.file_of(item)
        return spine

    def _check_metadata(self) -> None:
        for field in self.root.iterfind("metadata/*"):
            field.text = " ".join("".join(field.itertext()).split())
            if field.tag == "title" and not field.text:
                raise self.mistake(field, "a book needs a title")
            if field.tag == "language" and not LANGUAGE.fullmatch(field.text):
                raise self.mistake(field, f"{field.text!r} is no language code, such as en or pt-BR")
            if field.tag == "date" and not re.fullmatch(
                r"\d{4}(-\d\d(-\d\d(T\d\d:\d\d:\d\dZ)?)?)?", field.text
            ):
                raise self.mistake(field, f"{field.text!r} is no date, such as 2027-01-31")
            if field.tag not in _FIELDS:
                raise self.mistake(field, f"<{field.tag!s}> is none of {', '.join(_FIELDS)}")


def is_fetched(item: Element) -> bool:
    return item.get("source") != "referenced"
