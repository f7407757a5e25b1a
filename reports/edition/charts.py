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
    return {}
