"""Documents in, a table out."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from typing import IO, NamedTuple

import msgspec
from lxml import etree

from survey.errors import SurveyError
from survey.export.table.cells import Cells, Flattener, Parents, beside, column_reader, parse_columns
from survey.export.table.mending import Account, Reader
from survey.export.table.prefixes import Meanings, Prefixes
from survey.export.table.sources import XmlInput
from survey.export.table.stream import Element, IllFormed, growing_tree, stream_rows
from survey.export.table.xpath import parse_rows

MAX_COLUMNS = 10_000
_SAMPLE_PIECES = 16  # a megabyte
_NESTED = {list, dict}


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Iterator[Sequence[object]]


def extract(
    sources: Iterable[XmlInput],
    rows: str,
    columns: Sequence[str] = (),
    *,
    prefixes: Prefixes,
    account: Account,
    parents: Parents = "none",
    text_as_attributes: bool = False,
    source_column: str | None = None,
    nested_as_text: bool = False,
) -> Table:
    """A row for each element that `rows` matches. `account` is filled in as the rows are read.

    With `source_column`, the first column names the row's source. `nested_as_text` allows arrays to come
    as JSON text, which is quicker for a format that would make them text anyway.
    """
    paths, chosen = parse_rows(rows), parse_columns(columns)

    def reader_for(meanings: Meanings) -> Callable[[list[Element]], list[Cells]]:
        flattener = Flattener(text_as_attributes)
        readers = [(name, column_reader(expression, meanings)) for name, expression in chosen.items()]
        own = (lambda row: {name: read(row) for name, read in readers}) if chosen else flattener.cells
        if parents == "none":
            return lambda found: list(map(own, found))
        return lambda found: [
            beside(own(row), inherited, "../")
            for parent, siblings in groupby(found, Element.getparent)
            for inherited in [flattener.parents(parent, parents)]
            for row in siblings
        ]

    def batches_of(source: XmlInput) -> Iterator[list[Cells]]:
        reader, given = Reader(source), 0
        account.documents += 1
        try:
            for batch in stream_rows(growing_tree(reader.stream()), *paths, prefixes, reader_for):
                given += len(batch)
                yield batch
        except IllFormed as failure:
            trees = ([(root, True)] for root in reader.mended_roots(failure, account))
            found = [
                row
                for tree in trees
                for batch in stream_rows(tree, *paths, prefixes, reader_for)
                for row in batch
            ]
            yield found[given:]
            given = len(found)
        account.without_rows += not given

    def batches() -> Iterator[list[Cells]]:
        for source in sources:
            try:
                for batch in batches_of(source):
                    if source_column:
                        batch = [beside({source_column: source.name}, cells, "./") for cells in batch]
                    yield batch
            except IllFormed as failure:
                account.unread.append(str(failure))
            except RecursionError:
                raise SurveyError(f"{source.name} has a row that is nested too deeply for JSON.") from None
            except etree.XPathError as error:
                raise SurveyError(f"An XPath cannot be evaluated on {source.name}: {error}.") from error
        if len(account.unread) == account.documents:
            raise SurveyError("\n".join(account.unread))

    if chosen and parents == "none":
        names = beside({source_column: None} if source_column else {}, dict.fromkeys(chosen), "./")
        return Table(list(names), (tuple(cells.values()) for cells in chain.from_iterable(batches())))
    return _spooled(batches(), nested_as_text)


def _spooled(batches: Iterator[list[Cells]], nested_as_text: bool) -> Table:
    """The last row may bring a new column, so the rows wait in a temporary file until all are known."""
    spool = tempfile.TemporaryFile()  # noqa: SIM115 - `_replay` closes it
    names: dict[str, None] = {}
    sizes = []
    for batch in batches:
        present = dict.fromkeys(chain.from_iterable(batch))
        names |= present
        if len(names) > MAX_COLUMNS:
            raise SurveyError(f"These rows have over {MAX_COLUMNS:,} columns. Choose some with --column.")
        columns: dict[str, Sequence[object]] = {
            name: [cells.get(name) for cells in batch] for name in present
        }
        if nested_as_text:
            columns = {name: _as_text(column) for name, column in columns.items()}
        sizes.append(spool.write(msgspec.msgpack.encode((len(batch), columns))))
    return Table(list(names), _replay(spool, sizes, list(names)))


def _as_text(column: Sequence[object]) -> Sequence[object]:
    kinds = set(map(type, column))
    if kinds.isdisjoint(_NESTED):
        return column
    encoded = msgspec.json.Encoder().encode_lines(column).decode().split("\n")[:-1]
    if kinds <= _NESTED:
        return encoded
    return [new if type(old) in _NESTED else old for old, new in zip(column, encoded, strict=True)]


def _replay(spool: IO[bytes], sizes: list[int], names: list[str]) -> Iterator[Sequence[object]]:
    with spool:
        spool.seek(0)
        for count, columns in map(msgspec.msgpack.decode, map(spool.read, sizes)):
            absent = [None] * count
            yield from (
                zip(*[columns.get(name, absent) for name in names], strict=True) if names else [()] * count
            )


def suggest(source: XmlInput) -> Table:
    """The paths most likely to be rows in a document's first megabyte: the commonest that have columns."""
    reader = Reader(source)
    try:
        root, _ = list(islice(growing_tree(reader.stream()), _SAMPLE_PIECES))[-1]
    except IllFormed as failure:
        root = reader.mended_roots(failure, Account())[0]
    flattener, counts = Flattener(), Counter[str]()
    columns: defaultdict[str, Cells] = defaultdict(dict)
    paths: dict[Element | None, str] = {None: ""}
    for element in root.iter("*"):
        above, name = paths[element.getparent()], flattener.name(element)
        path = paths[element] = f"{above}/{name}"
        counts[path] += 1
        columns[path].update(flattener.attributes(element))
        columns[above][name] = None

    def promise(path: str) -> tuple[bool, int]:
        return bool(columns[path]) and counts[path] > 1, counts[path] * max(1, len(columns[path]))

    best = sorted(counts, key=promise, reverse=True)[:10]
    return Table(("rows", "matches", "columns"), ((p, counts[p], " ".join(columns[p])) for p in best))
