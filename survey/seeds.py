"""Reading a seed file: a plain list, a spreadsheet's CSV, a ranking or an OPML subscription list."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from lxml import etree
from w3lib.encoding import html_to_unicode

from survey.errors import SurveyError
from survey.records import Site
from survey.settings import Unit
from survey.urls import normalise, site_of

_Seed = tuple[int, str, str]  # line number, address as written, group

_QUOTES = "\"'“”‘’ \t\n\xa0"
_COMMENT = re.compile(r"(?:^|\s)#.*")
_SCHEME = re.compile(r"https?://(?!/)", re.IGNORECASE)
# A lone word is far more often prose than a host, so without a scheme it needs a dot or a port.
_BARE = re.compile(
    r"""(?: (?:[^\s/:@,;.?#]+\.)+ [^\W\d_][^\s/:@,;.?#!)]+ \.? | \d+(?:\.\d+){3} | \[[\da-f:.]+\]
          | localhost | [a-z][\w-]*(?=:\d) )
        (?::(?P<port>\d+))? (?:[/?#]|$)""",
    re.IGNORECASE | re.VERBOSE,
)
_DOT_AFTER_HOST = re.compile(r"^(\w+://[^/:]+)\.(?=[:/])")
# URLs may hold commas and semicolons, but not in the host, at the end, or after a slash or a quote.
_DELIMITED_URL = re.compile(r"""^(?:\w+://)?[^/]*[,;]|[/"'][,;]|[,;]$""")
_TRAILING_WORDS = re.compile(r"^[^?\s]*[,;][^\W\d][\w -]*$")
_URL_HEADINGS = (
    re.compile(r"(?:\w+[ _-]?)?(?:url|uri)s?", re.IGNORECASE),
    re.compile(
        r"(?:web ?site|home ?page|link|domain|host ?(?:name)?|origin|feed|root|seed)s?", re.IGNORECASE
    ),
    re.compile(r"sites?|(?:web )?address", re.IGNORECASE),
)
_GROUP_HEADING = re.compile(r"gr(?:o?u|oe)p|[ck]at[eé]gor|sector|topic|^type$|^kind$", re.IGNORECASE)


class _BadLine(Exception):
    """Its arguments are a line number and what is wrong there."""


def read_seeds(path: Path, unit: Unit = "host") -> list[Site]:
    """The sites of a seed file, by name. The order of its lines makes no difference."""
    roots: dict[str, dict[str, bool]] = {}
    groups: dict[str, str] = {}
    try:
        for line, address, group in _seeds_in(path):
            root, bare = _root(line, address)
            site = site_of(root, unit)
            known = roots.setdefault(site, {})
            known[root] = bare or known.get(root, False)
            if group:
                groups[site] = min(group, groups.get(site, group))
    except _BadLine as error:
        raise SurveyError(f"{path}, line {error.args[0]}: {error.args[1]}.") from None
    if not roots:
        raise SurveyError(f"{path} is empty of sites: write one URL or host name a line.")
    sites = []
    for site in sorted(roots):
        ordered = tuple(sorted(roots[site]))
        sites.append(Site(site, ordered, groups.get(site), tuple(filter(roots[site].get, ordered))))
    return sites


def _root(line: int, address: str) -> tuple[str, bool]:
    """The content root, and whether it may fall back to http."""
    url, bare = None, False
    if _SCHEME.match(address):
        url = normalise(address)
    elif host := _BARE.match(address):
        # As https, port 80 would be in the site's name, and leave it on falling back.
        bare = int(host["port"] or 0) != 80
        url = normalise(f"{'https' if bare else 'http'}://{address}")
    elif re.match(r"[\w+.-]+://(?!/)|file:|mailto:", address):
        raise _BadLine(line, f"{address[:80]!r} cannot be surveyed: only http and https URLs can")
    elif not address:
        raise _BadLine(line, "this row has no URL. Fill it in, or remove the row")
    if url is None or " " in address or "\n" in address:
        raise _BadLine(
            line,
            f"{address[:80]!r} is not a URL or a host name. Write it like https://example.org/, "
            "or start the line with # to make it a comment",
        )
    return _DOT_AFTER_HOST.sub(r"\1", url), bare


def _seeds_in(path: Path) -> Iterator[_Seed]:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise SurveyError(
            f"Cannot read the seed file {path}: {error.strerror}. Name a list of sites with --seeds."
        ) from error
    text = html_to_unicode(None, content)[1]
    if "\0" in text:
        raise SurveyError(f"{path} is not a text file: unpack it, or save it as CSV in UTF-8.")
    if re.match(r"\s*<(?:[?!]|opml)", text):
        return _outlines(text.lstrip())
    lines = [line.strip(" \xa0\u200b\ufeff") for line in re.split(r"\r\n?|\n", text)]
    lines = ["" if line.lstrip().startswith("#") else line for line in lines]
    spreadsheet = path.suffix.lower() in (".csv", ".tsv")
    if delimiter := _delimiter(lines, spreadsheet):
        return _table(_cells(lines, delimiter), titled=True)
    return _table(_words(lines), titled=spreadsheet)


def _outlines(text: str) -> Iterator[_Seed]:
    """The feeds of an OPML list, each in the group of the folder that holds it."""
    try:
        opml = etree.fromstring(text.encode(), etree.XMLParser(encoding="utf-8", resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise _BadLine(error.lineno, f"this is not well-formed OPML: {error.msg}") from error
    for outline in opml.iter("{*}outline"):
        if address := outline.get("xmlUrl") or outline.get("htmlUrl") or outline.get("url"):
            folder = next(outline.iterancestors("{*}outline"), None)
            group = "" if folder is None else folder.get("text") or folder.get("title", "")
            yield outline.sourceline or 1, address.strip().replace(" ", "%20"), group.strip()


def _uncommented(text: str) -> str:
    return _COMMENT.sub("", text) if "#" in text else text  # the search alone would slow a long list


def _is_address(cell: str) -> bool:
    return bool(_SCHEME.match(cell) or _BARE.match(cell))


def _delimiter(lines: list[str], spreadsheet: bool) -> str | None:
    """What parts the cells, if this is a table. `csv.Sniffer` is misled by titles and by URLs."""
    undecided = []  # as in `a.org/x,news`, which is a table only if every URL is written so
    for number, line in enumerate(lines):
        if "," not in line and ";" not in line and "\t" not in line:
            continue
        line = _uncommented(line).strip()
        for delimiter in sorted(filter(line.__contains__, ";,\t"), key=line.index):
            cells = [cell.strip(_QUOTES) for cell in line.split(delimiter)]
            if not _is_address(cells[0].partition(" ")[0].partition("\t")[0].strip(_QUOTES)):
                heading = number < 20 and _url_column(cells) is not None
                if heading or any(map(_is_address, cells[1:])):
                    return delimiter
            elif delimiter != "\t" and delimiter in (first_word := line.split()[0]):
                if spreadsheet or _DELIMITED_URL.search(first_word):
                    return delimiter
                if _TRAILING_WORDS.match(line):
                    undecided.append(delimiter)
    return undecided[0] if undecided and len(undecided) == sum("/" in line for line in lines) else None


def _words(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines, 1):
        if words := _uncommented(line).split(maxsplit=1):
            cells = [word.strip(_QUOTES) for word in words]
            known = _is_address(cells[0]) or _url_column(cells[:1]) is not None
            yield number, cells if known else [" ".join(cells)]


def _cells(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    rows = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in rows:
            cells = [_uncommented(cell).strip(_QUOTES) for cell in row]
            if any(cells):
                yield rows.line_num, cells
    except csv.Error as error:
        raise _BadLine(rows.line_num, f"{error}. Look for an unclosed quote above") from error


def _url_column(headings: list[str]) -> int | None:
    named = (n for pattern in _URL_HEADINGS for n, cell in enumerate(headings) if pattern.fullmatch(cell))
    return next(named, None)


def _table(rows: Iterator[tuple[int, list[str]]], titled: bool) -> Iterator[_Seed]:
    """The seeds under any titles and headings. Unless `titled`, only headings excuse the lines above."""
    above: list[tuple[int, list[str]]] = []
    for row in rows:
        if any(map(_is_address, row[1])):
            break
        above.append(row)
    else:
        yield from map(_unheaded, above)
        return
    for index, (_, headings) in reversed(list(enumerate(above))):
        title = titled and sum(map(bool, headings)) == 1 < sum(map(bool, row[1]))
        if not title and (column := _url_column(headings)) is not None:
            group = next((n for n, cell in enumerate(headings) if _GROUP_HEADING.search(cell)), None)
            for line, cells in chain(above[index + 1 :], [row], rows):
                if cells != headings:
                    cells += [""] * (len(headings) - len(cells))
                    yield line, cells[column], "" if group is None else " ".join(cells[group].split())
            return
    mistyped = [(line, cells) for line, cells in above if not titled or re.match(r"\S+//", cells[0])]
    yield from map(_unheaded, chain(mistyped, [row], rows))


def _unheaded(row: tuple[int, list[str]]) -> _Seed:
    """Without headings, the group is what follows the URL."""
    line, cells = row
    if len(cells) == 1:
        return line, cells[0], ""
    found = (n for test in (_SCHEME.match, _BARE.match) for n, cell in enumerate(cells) if test(cell))
    column = next(found, 0)
    group = " ".join("".join(cells[column + 1 : column + 2]).split())
    if _SCHEME.match(group):
        raise _BadLine(line, "there are two URLs here. Give each a line of its own")
    return line, cells[column], "" if column and re.fullmatch(r"[\d.,]+", group) else group
