"""Seeds that are written line by line: a plain list, a spreadsheet's CSV or a ranking."""

import csv
import re
from collections.abc import Iterator
from itertools import chain

from survey.seeds.addresses import BARE, SCHEME, BadLine, Seed, is_address

_QUOTES = "\"'“”‘’ \t\n\xa0"
_COMMENT = re.compile(r"(?:^|\s)#.*")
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
_RANK_HEADING = re.compile(r"^(?:global[ _]?)?rank(?:ing)?$", re.IGNORECASE)


def seeds_in_lines(text: str, *, spreadsheet: bool) -> Iterator[Seed]:
    lines = [
        line.strip(" \xa0\u200b\ufeff") for line in text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    ]
    if "#" in text:
        lines = ["" if line.lstrip().startswith("#") else line for line in lines]
    if delimiter := _delimiter(lines, spreadsheet):
        return _table(_cells(lines, delimiter), titled=True)
    return _table(_words(lines), titled=spreadsheet)


def _uncommented(text: str) -> str:
    return _COMMENT.sub("", text) if "#" in text else text  # the search alone would slow a long list


def _delimiter(lines: list[str], spreadsheet: bool) -> str | None:
    """What parts the cells, if this is a table. `csv.Sniffer` is misled by titles and by URLs."""
    undecided = []  # as in `a.org/x,news`, which is a table only if every URL is written so
    for number, line in enumerate(lines):
        if "," not in line and ";" not in line and "\t" not in line:
            continue
        line = _uncommented(line).strip()
        for delimiter in sorted(filter(line.__contains__, ";,\t"), key=line.index):
            cells = [cell.strip(_QUOTES) for cell in line.split(delimiter)]
            if not is_address(cells[0].partition(" ")[0].partition("\t")[0].strip(_QUOTES)):
                heading = number < 20 and _url_column(cells) is not None
                if heading or any(map(is_address, cells[1:])):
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
            known = is_address(cells[0]) or _url_column(cells[:1]) is not None
            yield number, cells if known else [" ".join(cells)]


def _cells(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    rows = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in rows:
            cells = [_uncommented(cell).strip(_QUOTES) for cell in row]
            if any(cells):
                yield rows.line_num, cells
    except csv.Error as error:
        raise BadLine(rows.line_num, f"{error}. Look for an unclosed quote above") from error


def _url_column(headings: list[str]) -> int | None:
    named = (n for pattern in _URL_HEADINGS for n, cell in enumerate(headings) if pattern.fullmatch(cell))
    return next(named, None)


def _column(headings: list[str], pattern: re.Pattern[str]) -> int:
    return next((n for n, cell in enumerate(headings) if pattern.search(cell)), -1)


def _table(rows: Iterator[tuple[int, list[str]]], titled: bool) -> Iterator[Seed]:
    """The seeds under any titles and headings. Unless `titled`, only headings excuse the lines above."""
    above: list[tuple[int, list[str]]] = []
    for row in rows:
        if any(map(is_address, row[1])):
            break
        above.append(row)
    else:
        yield from map(_unheaded, above)
        return
    for index, (_, headings) in reversed(list(enumerate(above))):
        title = titled and sum(map(bool, headings)) == 1 < sum(map(bool, row[1]))
        if not title and (column := _url_column(headings)) is not None:
            group, rank = (_column(headings, pattern) for pattern in (_GROUP_HEADING, _RANK_HEADING))
            for line, cells in chain(above[index + 1 :], [row], rows):
                if cells != headings:
                    cells += [""] * max(1, 1 + len(headings) - len(cells))  # the last is for absent columns
                    yield line, cells[column], " ".join(cells[group].split()), cells[rank]
            return
    mistyped = [(line, cells) for line, cells in above if not titled or re.match(r"\S+//|\*?\.\w", cells[0])]
    yield from map(_unheaded, chain(mistyped, [row], rows))


def _unheaded(row: tuple[int, list[str]]) -> Seed:
    """Without headings, the group is what follows the URL, and a number that starts the row is its rank."""
    line, cells = row
    if len(cells) == 1:
        return line, cells[0], "", ""
    if len(cells) == 2 and cells[0].isdigit():  # a ranking, which may have millions of lines
        return line, cells[1], "", cells[0]
    found = (n for test in (SCHEME.match, BARE.match) for n, cell in enumerate(cells) if test(cell))
    column = next(found, 0)
    group = " ".join("".join(cells[column + 1 : column + 2]).split())
    if SCHEME.match(group):
        raise BadLine(line, "there are two URLs here. Give each a line of its own")
    return (
        line,
        cells[column],
        "" if column and re.fullmatch(r"[\d.,]+", group) else group,
        cells[0] if column else "",
    )
