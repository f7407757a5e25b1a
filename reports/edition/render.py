"""Writes an edition: its front page, its long tables, its charts and its data."""

from collections.abc import Mapping, Sequence, Set
from itertools import groupby
from operator import attrgetter

import duckdb

from reports.database import Row
from reports.edition.charts import draw
from reports.edition.figures import LISTED_CHANGES, RIVALS, Figures, gather
from reports.edition.story import FEWEST_MOVERS, tell
from reports.pages import addresses, paging
from reports.pages.writer import Writer


def render_edition(
    db: duckdb.DuckDBPyConnection,
    writer: Writer,
    run: str,
    watch: Mapping[str, str],
    linked: Set[str],
    *,
    latest: bool,
) -> str:
    """Write the edition and return its headline. `linked` are the vocabularies that have a page."""
    figures = gather(db, run, watch)
    story = tell(figures)
    charts = draw(figures, story)
    lists: dict[str, Sequence[Sequence[Row]]] = {
        "shares": paging.paged(figures.rows("shares")),
        "watch": paging.paged(_grouped(figures.rows("watch"), "site")) if watch else [],
        "movements": _movement_pages(figures, ""),
        "yearly-movements": _movement_pages(figures, "yearly_"),
    }
    context = {
        "run": run,
        "figures": figures,
        "totals": figures.totals,
        "story": story,
        "charts": charts,
        "linked": linked,
        "lists": lists,
        "found": sum(bool(row.sites) for row in figures.rows("shares")),
        "listed_changes": LISTED_CHANGES,
        "rivals": charts.keys() & {*RIVALS, "embedded-data", "feed-formats"},
        "fewest_movers": FEWEST_MOVERS,
        "shares": {row.vocabulary: row for row in figures.rows("shares")},
        "breakdowns": _grouped(figures.rows("breakdowns"), "facet", "category"),
        "accounts": {name: _accounts(name, lists[name]) for name in ("movements", "yearly-movements")},
    }
    for name, table in figures.tables.items():
        writer.write(addresses.edition(run, f"data/{name}.csv"), table.as_csv())
        writer.write(addresses.edition(run, f"data/{name}.json"), table.as_json())
        writer.write(addresses.edition(run, f"data/{name}.sql"), table.sql)
    for name, chart in charts.items():
        writer.write(addresses.edition(run, f"charts/{name}.svg"), chart)
    for name, pages in lists.items():
        for number, rows in enumerate(pages, 1):
            path = addresses.edition(run, addresses.numbered(f"{name}.html", number))
            template = f"edition/{name.removeprefix('yearly-')}.html"
            writer.render(path, template, listing=name, rows=rows, **context)
    writer.render(addresses.edition(run, "data.html"), "edition/data.html", **context)
    for path in [addresses.edition(run), *([addresses.HOME] if latest else [])]:
        writer.render(path, "edition/index.html", **context)
    return story.headline


def _grouped(rows: Sequence[Row], *columns: str) -> list[list[Row]]:
    return [list(group) for _, group in groupby(rows, attrgetter(*columns))]


def _movement_pages(figures: Figures, prefix: str) -> list[list[tuple[Row, list[Row]]]]:
    """Each vocabulary's change with its movements, which are never split between pages."""
    movements = {
        rows[0].vocabulary: rows for rows in _grouped(figures.rows(f"{prefix}movements"), "vocabulary")
    }
    pages: list[list[tuple[Row, list[Row]]]] = []
    room = 0
    for change in figures.rows(f"{prefix}changes"):
        if rows := movements.get(change.vocabulary):
            if room <= 0:
                pages.append([])
                room = paging.PAGE_ROWS
            pages[-1].append((change, rows))
            room -= len(rows)
    return pages


def _accounts(name: str, pages: Sequence[Sequence[Row]]) -> dict[str, str]:
    """The page of the edition on which each vocabulary's movements are listed."""
    return {
        change.vocabulary: addresses.numbered(f"{name}.html", number)
        for number, page in enumerate(pages, 1)
        for change, _ in page
    }
