"""Which charts an edition has, and what is in each."""

from collections import defaultdict

from markupsafe import Markup

from reports.charts import colours
from reports.charts.bars import Bar, movers_chart
from reports.charts.breaks import breaks_in
from reports.charts.lines import Line, line_chart
from reports.edition.figures import LISTED_CHANGES, Figures
from reports.edition.story import Period, Story

_TITLES = {
    "watched": "Share of sites with each watched vocabulary",
    "trending": "Share of sites with each vocabulary that moved",
    "leaders": "Share of sites with each leading vocabulary",
    "followers": "Share of sites with the next most widespread vocabularies",
    "feed-vocabularies": "Share of sites with Atom and the RSS modules",
    "podcast-vocabularies": "Share of sites with each podcast vocabulary",
}
_FEATURES = {
    "feed-formats": (
        "Share of sites with a feed, by format",
        [("rss", "RSS", colours.ORANGE), ("atom", "Atom", colours.BLUE)],
    ),
    "embedded-data": (
        "Share of sites with embedded data, by syntax",
        [
            ("rdfa-data", "RDFa", colours.VERMILION),
            ("microdata-data", "Microdata", colours.INDIGO),
            ("json-ld-data", "JSON-LD", colours.GREEN),
        ],
    ),
    "features": (
        "Share of sites with each XML feature",
        [
            ("xslt-stylesheet", "Client-side XSLT", colours.WINE),
            ("xhtml-doctype", "XHTML doctype", colours.INDIGO),
            ("served-as-xhtml", "XHTML served as XML", colours.SKY),
        ],
    ),
}


def draw(figures: Figures, story: Story) -> dict[str, Markup]:
    """The charts by name, less those that would be empty."""
    shares = defaultdict[str, dict[str, float | None]](dict)
    features = defaultdict[str, dict[str, float | None]](dict)
    for row in figures.rows("trends"):
        shares[row.vocabulary][row.run] = row.share
    for row in figures.rows("features"):
        features[row.feature][row.run] = row.share
    totals = figures.rows("totals")
    breaks = breaks_in(totals)
    charts = {}
    for name, uris in figures.charted.items():
        lines = [Line(figures.names[uri], colours.colour(uri), shares[uri]) for uri in uris]
        charts[name] = line_chart(lines, _TITLES[name], breaks)
    for name, (title, members) in _FEATURES.items():
        lines = [
            Line(text, colour, features[feature]) for feature, text, colour in members if feature in features
        ]
        charts[name] = line_chart(lines, title, breaks)
    aware = {row.run: _ratio(row.well_formed, row.well_formed + row.not_well_formed) for row in totals}
    feeds = {row.run: _ratio(row.well_formed_feeds, row.feeds) for row in totals}
    charts["well-formedness"] = line_chart(
        [Line("Namespace-aware", colours.GREY, aware), Line("Feeds", colours.ORANGE, feeds)],
        "Share of documents that are well-formed",
        breaks,
    )
    charts |= {"movers": _movers(story.month), "yearly-movers": _movers(story.year)}
    return {name: chart for name, chart in charts.items() if chart}


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _movers(period: Period | None) -> Markup:
    moves = sorted(
        [*period.moves.values()][:LISTED_CHANGES] if period else [], key=lambda move: move.losses - move.gains
    )
    return movers_chart(
        [
            Bar(
                move.row.name,
                colours.colour(move.row.vocabulary),
                move.gains,
                move.losses,
                bool(move.row.verdict),
            )
            for move in moves
        ]
    )
