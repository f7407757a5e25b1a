"""Chooses what an edition's opening says. `templates/edition/opening.html` has the words."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from reports.database import Row
from reports.edition.figures import Figures
from reports.edition.periods import FEWEST_MOVERS, Move, Period
from reports.edition.subjects import Subject

_VERSIONS = {
    "method_version": "the version of the analysis",
    "sampling_version": "the version of the sampling",
}
_NAMED_LEADERS = 4
_TELLING_GAP = 0.02  # between the change in a share and its like-for-like change


@dataclass(frozen=True)
class Story:
    month: Period | None  # the vocabularies since the baseline
    longer: Sequence[Period]  # since a year ago, and since the first run
    moves: dict[Subject, Move]  # of every kind, since the baseline
    news: Sequence[Move]  # the real changes and platforms' switches among those, less the explained
    explained: frozenset[Subject]  # news that only follows from other news
    ranks: Sequence[Sequence[Row]]  # the leaders; those on as many sites share a rank
    method_changes: Sequence[str]
    artefact: Row | None  # the share that the change of sample moved most
    gone: Sequence[Row]

    @property
    def real(self) -> list[Move]:
        return [move for move in self.news if move.row.verdict]

    @property
    def switches(self) -> list[Move]:
        """Those that the test cannot call a trend."""
        return [move for move in self.news if not move.row.verdict]


def tell(figures: Figures) -> Story:
    month = figures.periods.get("")
    periods = figures.periods.values()
    since_baseline = [period for period in periods if period.since == figures.totals.previous_run]
    moves = {subject: move for period in since_baseline for subject, move in period.moves.items()}
    news = {move.subject: move for period in since_baseline for move in period.listed if move.is_news}
    explained = frozenset(
        subject
        for subject, move in news.items()
        if _follows(move, [news[cause] for cause in figures.subjects.causes(subject) if cause in news])
    )
    return Story(
        month,
        [period for period in periods if period.since != figures.totals.previous_run],
        moves,
        sorted((move for move in news.values() if move.subject not in explained), key=_weight),
        explained,
        _ranks(figures.rows("shares")),
        _method_changes(figures),
        _artefact(figures.rows("shares")),
        sorted(
            (row for row in figures.rows("changes") if not row.sites_after),
            key=lambda row: (-row.dropped, -row.sites_before, row.name == row.vocabulary),
        ),
    )


def _weight(move: Move) -> tuple[bool, int, bool]:
    return move.subject.kind != "vocabulary", -abs(move.gains - move.losses), not move.up


def _follows(move: Move, causes: Sequence[Move]) -> bool:
    """Whether, without the sites on which its causes moved the same way, too little is left to be news."""
    left = set(move.sites).difference(*(cause.sites for cause in causes if cause.up == move.up))
    return len(left) < min(FEWEST_MOVERS, len(move.sites) / 2)


def _ranks(shares: Sequence[Row]) -> list[list[Row]]:
    """The first rank, and as many whole ranks after it as fit in a sentence."""
    ranks: list[list[Row]] = []
    for sites, rows in groupby(shares, lambda row: row.sites):
        rank = list(rows)
        if not sites or (ranks and sum(map(len, ranks)) + len(rank) > _NAMED_LEADERS):
            break
        ranks.append(rank)
    return ranks


def _method_changes(figures: Figures) -> list[str]:
    if not (baseline := figures.totals_of(figures.totals.previous_run)):
        return []
    before, after = json.loads(baseline.method), json.loads(figures.totals.method)
    if before["source"] != after["source"]:
        return [f"the source went from {before['source']} to {after['source']}"]
    return [
        f"{_VERSIONS.get(key, '--' + key.replace('_', '-'))} "
        f"went from {_setting(before, key)} to {_setting(after, key)}"
        for key in before | after
        if before.get(key) != after.get(key)
    ]


def _setting(method: dict[str, object], key: str) -> object:
    return "unset" if method.get(key) is None else method[key]


def _artefact(shares: Sequence[Row]) -> Row | None:
    def gap(row: Row) -> float:
        return float(abs(row.difference) - abs(row.change))

    untested = (
        row for row in shares if not row.verdict and None not in (row.difference, row.change, row.p_value)
    )
    return max((row for row in untested if gap(row) >= _TELLING_GAP), key=gap, default=None)
