"""Chooses what an edition's opening says. `templates/edition/opening.html` has the words."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from reports.database import Row
from reports.edition.figures import Figures
from reports.pages.wording import counted, listed, points, run_title, shortened

FEWEST_MOVERS = 6  # the fewest for which the sign test can reach 5%
_GAINS, _LOSSES = ("adopted", "newly_seen"), ("dropped", "not_seen")
_NAMED_LEADERS = 4
_TELLING_GAP = 0.02  # between the change in a share and its like-for-like change


@dataclass(frozen=True)
class Move:
    """A vocabulary's like-for-like change between two runs."""

    row: Row  # of `changes` or `yearly_changes`
    gains: int
    losses: int
    sites: Sequence[str]  # those that moved the way it did, the surest first
    platform: tuple[str, int] | None  # one that most of those share, and how many do

    @property
    def too_few(self) -> bool:
        return bool(self.row.gaining_domains + self.row.losing_domains < FEWEST_MOVERS)


@dataclass(frozen=True)
class Period:
    since: str
    moves: dict[str, Move]  # by vocabulary, largest first

    @property
    def real(self) -> list[Move]:
        return [move for move in self.moves.values() if move.row.verdict]


@dataclass(frozen=True)
class Story:
    month: Period | None
    year: Period | None
    ranks: Sequence[Sequence[Row]]  # the leaders; those on as many sites share a rank
    method_changes: Sequence[str]
    artefact: Row | None  # the share that the change of sample moved most
    gone: Sequence[Row]
    headline: str


def tell(figures: Figures) -> Story:
    month, year = _period(figures, ""), _period(figures, "yearly_")
    ranks = _ranks(figures.rows("shares"))
    return Story(
        month,
        year,
        ranks,
        _method_changes(figures),
        _artefact(figures.rows("shares")),
        sorted(
            (row for row in figures.rows("changes") if not row.sites_after),
            key=lambda row: (-row.sites_before, row.name == row.vocabulary),
        ),
        _headline(figures, month, year, ranks),
    )


def _period(figures: Figures, prefix: str) -> Period | None:
    if f"{prefix}changes" not in figures.tables:
        return None
    movements = {
        vocabulary: list(rows)
        for vocabulary, rows in groupby(figures.rows(f"{prefix}movements"), lambda row: row.vocabulary)
    }
    moves = {}
    for row in figures.rows(f"{prefix}changes"):
        gains, losses = row.adopted + row.newly_seen, row.dropped + row.not_seen
        if gains or losses:
            way = _GAINS if gains > losses else _LOSSES
            movers = [mover for mover in movements.get(row.vocabulary, ()) if mover.movement in way]
            moves[row.vocabulary] = Move(
                row, gains, losses, [mover.site for mover in movers], _platform(movers)
            )
    return Period(figures.totals.yearly_run if prefix else figures.totals.previous_run, moves)


def _platform(movers: Sequence[Row]) -> tuple[str, int] | None:
    commonest = Counter(mover.platform for mover in movers if mover.platform).most_common(1)
    return commonest[0] if commonest and commonest[0][1] > len(movers) / 2 else None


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
    if not figures.previous_totals:
        return []
    before, after = json.loads(figures.previous_totals.method), json.loads(figures.totals.method)
    if before["source"] != after["source"]:
        return [f"the source went from {before['source']} to {after['source']}"]
    return [
        f"{'the method version' if key == 'method_version' else '--' + key.replace('_', '-')} "
        f"went from {before.get(key, 'unset')} to {after.get(key, 'unset')}"
        for key in before | after
        if before.get(key) != after.get(key)
    ]


def _artefact(shares: Sequence[Row]) -> Row | None:
    def gap(row: Row) -> float:
        return float(abs(row.difference) - abs(row.change))

    untested = (
        row for row in shares if not row.verdict and None not in (row.difference, row.change, row.p_value)
    )
    return max((row for row in untested if gap(row) >= _TELLING_GAP), key=gap, default=None)


def _headline(
    figures: Figures, month: Period | None, year: Period | None, ranks: Sequence[Sequence[Row]]
) -> str:
    """The watch list's news if there is a list; else the month's, the year's, or the leader."""
    measured = figures.totals.measured_sites
    if not measured:
        return "No site could be measured"
    if news := _news(month, year, figures.watched):
        return news
    if figures.watched:
        first = figures.watched[0]
        sites = next((row.sites for row in figures.rows("shares") if row.vocabulary == first), 0)
        return f"{_name(figures.names[first])} is on {sites:,} of {counted(measured, 'site')}"
    if not ranks:
        return f"No vocabulary was found on the {counted(measured, 'site')} measured"
    leaders = [_name(row.name) for row in ranks[0]]
    reach = f"on {ranks[0][0].sites:,} of {counted(measured, 'site')}"
    if len(leaders) == 1:
        return f"{leaders[0]} leads, {reach}{_aside(month)}"
    tied = listed(leaders) if len(leaders) == 2 else f"{len(leaders):,} vocabularies"
    return f"{tied} share the lead, each {reach}{_aside(month)}"


def _news(month: Period | None, year: Period | None, watched: Sequence[str]) -> str | None:
    """The month's real change; else one of the year's, but only while the month adds to it."""

    def rows(period: Period) -> list[Row]:
        return [move.row for move in period.real if not watched or move.row.vocabulary in watched]

    def shift(row: Row) -> str:
        return f"{_name(row.name)} {row.verdict} by {points(row.change)[1:]} points, like for like"

    if not month:
        return None
    if real := rows(month):
        first, *others = real
        for other in others:
            if other.verdict != first.verdict:
                both = (f"{_name(row.name)} {row.verdict}" for row in (first, other))
                return f"{' and '.join(both)}, like for like"
        return shift(first)
    for row in rows(year) if year else ():
        if (latest := month.moves.get(row.vocabulary)) and latest.row.change * row.change > 0:
            return f"Since {run_title(row.previous_run)}, {shift(row)}"
    return None


def _aside(month: Period | None) -> str:
    """The month's largest move as a plain count, if documents show it and no site went the other way."""
    move = next(iter(month.moves.values()), None) if month else None
    if move and move.row.p_value is not None:
        for verb in ("adopted", "dropped"):
            if (sites := getattr(move.row, verb)) == move.gains + move.losses:
                return f"; {counted(sites, 'site')} {verb} {_name(move.row.name)}"
    return ""


def _name(name: str) -> str:
    return shortened(name, 48)
