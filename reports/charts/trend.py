"""The chart of shares over time: each like-for-like line, with the plain share faint behind it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from math import ceil

from markupsafe import Markup

from reports.charts.bars import share_chart
from reports.charts.canvas import INK, LINE_HEIGHT, RULE, Canvas, Chart, Heading, Key, room_for, tag, text
from reports.charts.colours import MOST_COLOURS, distinct
from reports.charts.timeline import Line, Timeline
from reports.pages.wording import percent, run_title

MOST_LINES = MOST_COLOURS
_TOP, _BOTTOM, _HEIGHT, _LEFT = 10, 270, 296, 46
_NAME_LENGTH, _NAME_INDENT = 24, 32
# Where a date is wanted, how far off its run may lie, and its class: `spare` shows only in a wide chart.
_DATES = ((0, 0, ""), (1, 0, ""), (0.5, 0.14, ""), (0.25, 0.07, "spare"), (0.75, 0.07, "spare"))
_DATE_GAP = 0.18
_MOST_DOTS = 40
_STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2)

_BOLD, _FAINT = 'stroke-width="2.2"', 'stroke-width="1.2" opacity=".4"'
_RULED = f'class="rule" stroke="{RULE}"'
_DASHED = 'stroke="#888888" stroke-width="1.2" stroke-dasharray="5 4"'
_ARCHIVES = {"backfill": "backfilled from a web archive", "import": "imported from archive files"}


def trend_chart(lines: Sequence[Line], title: str, timeline: Timeline) -> Chart | None:
    """The first `MOST_LINES`, or None when there is nothing to draw. A single run is drawn as bars."""
    lines = [line for line in lines if timeline.known(line.shares)][:MOST_LINES]
    if not lines:
        return None
    colours = distinct([line.colour for line in lines])
    lines = [replace(line, colour=colour) for line, colour in zip(lines, colours, strict=True)]
    chart = _draw(lines, timeline.heading(title), timeline)
    if not all(timeline.known(line.domain_shares) for line in lines):
        return chart
    twins = [Line(line.label, line.colour, line.domain_shares) for line in lines]
    heading = timeline.heading(f"{title}, counting each domain once", domains=True)
    return replace(chart, by_domain=_draw(twins, heading, timeline))


def _draw(lines: Sequence[Line], heading: Heading, timeline: Timeline) -> Chart:
    plain = [timeline.known(line.shares) for line in lines]
    bold = [timeline.known(line.like_for_like or line.shares) for line in lines]
    if len(timeline.runs) == 1:
        [run], bars = timeline.runs, zip(lines, plain, strict=True)
        return share_chart([(line.label, line.colour, shares[run]) for line, shares in bars], heading)
    names = [tag(line.label, _NAME_LENGTH) for line in lines]
    canvas = Canvas(_HEIGHT, _LEFT, _NAME_INDENT + max(map(room_for, names)))
    _time_axis(canvas, timeline)
    scale = _share_axis(canvas, max(share for shares in (*plain, *bold) for share in shares.values()))

    def heights(shares: Mapping[str, float]) -> dict[str, float]:
        return {run: _BOTTOM - share * scale for run, share in shares.items()}

    for line, shares, drawn in zip(lines, plain, bold, strict=True):
        if shares != drawn:
            canvas.curves(timeline.curves(heights(shares)), f'stroke="{line.colour}" {_FAINT}')
    ends, summaries = [], []
    for line, name, shares in zip(lines, names, bold, strict=True):
        _line(canvas, timeline, heights(shares), line.colour)
        first, last = min(shares), max(shares)
        ends.append((_BOTTOM - shares[last] * scale, name, line.colour))
        span = dict.fromkeys(f"{percent(shares[run])} in {run_title(run)}" for run in (first, last))
        summaries.append(f"{line.label}{', like for like' * bool(line.like_for_like)}: {', '.join(span)}.")
    summaries += [f"{run_title(b)} is not comparable with {run_title(a)}." for a, b in timeline.breaks]
    ends.sort()
    _name_ends(canvas, ends)
    named = [Key(_sample(colour, _BOLD), name) for _, name, colour in ends]
    return canvas.chart(heading, " ".join(summaries), _keys(lines, timeline, plain != bold), named)


def _line(canvas: Canvas, timeline: Timeline, heights: Mapping[str, float], colour: str) -> None:
    canvas.curves(timeline.curves(heights), f'stroke="{colour}" {_BOLD}')
    beside_breaks = {run for pair in timeline.breaks for run in pair}  # where a run may stand alone
    dots = [
        _dot(f"{timeline.places[run]:.2%}", y, hollow)
        for run, y in heights.items()
        if (hollow := timeline.runs[run].source in _ARCHIVES)
        or len(heights) <= _MOST_DOTS
        or run in beside_breaks
    ]
    canvas.add(f'<g fill="{colour}" stroke="{colour}">{"".join(dots)}</g>')


def _dot(x: str, y: float, hollow: bool) -> str:
    style = 'r="3" class="hollow" fill="#ffffff" stroke-width="1.5"' if hollow else 'r="1.8"'
    return f'<circle cx="{x}" cy="{y:.1f}" {style}/>'


def _sample(colour: str, style: str) -> Markup:
    return Markup(f'<path d="M0 6h22" stroke="{colour}" {style}/>')


def _keys(lines: Sequence[Line], timeline: Timeline, any_faint: bool) -> list[Key]:
    """What each kind of mark in this chart means."""
    ink = lines[0].colour if len(lines) == 1 else "#777777"
    keys = []
    if any(line.like_for_like for line in lines):
        keys.append(
            Key(
                _sample(ink, _BOLD),
                "Like for like, chained back from the latest share",
            )
        )
    if any_faint:
        keys.append(Key(_sample(ink, _FAINT), "Plain share, which moves with the sample too"))
    sources = {row.source for row in timeline.runs.values()}
    if archives := [words for source, words in _ARCHIVES.items() if source in sources]:
        held = sorted(row.archived_share for row in timeline.runs.values() if row.archived_share is not None)
        words = f"A run {' or '.join(archives)}"
        if held:
            words += (
                f"; it held {' to '.join(dict.fromkeys(map(percent, (held[0], held[-1]))))} of the documents"
            )
        keys.append(Key(Markup(f'<g stroke="{ink}">{_dot("11", 6, hollow=True)}</g>'), words))
        if "crawl" in sources:
            keys.append(
                Key(Markup(f'<g stroke="{ink}" fill="{ink}">{_dot("11", 6, hollow=False)}</g>'), "A crawl")
            )
    if timeline.breaks:
        keys.append(Key(Markup(f'<path d="M11 -1v14" {_DASHED}/>'), "Runs on either side cannot be compared"))
    return keys


def _time_axis(canvas: Canvas, timeline: Timeline) -> None:
    for x in timeline.places.values():
        canvas.line(x, _BOTTOM, x, _BOTTOM + 4, _RULED)
    dated: list[float] = []
    for wanted, leeway, shown in _DATES:
        off, x, run = min((abs(x - wanted), x, run) for run, x in timeline.places.items())
        if off <= leeway and all(abs(x - other) >= _DATE_GAP for other in dated):
            dated.append(x)
            words = [word[:3] if word.isalpha() else word for word in run_title(run).split()]
            canvas.label(x, _BOTTOM + 17, " ".join(words), "middle", style=f'class="{shown}"')
            canvas.line(x, _BOTTOM, x, _BOTTOM + 8, f'class="tick {shown}" stroke="{INK}"')
    for before, after in timeline.breaks:
        x = (timeline.places[before] + timeline.places[after]) / 2
        canvas.line(x, _TOP, x, _BOTTOM, _DASHED)


def _share_axis(canvas: Canvas, highest: float) -> float:
    """Draw the scale, from zero, and give the height of a share of 1."""
    step = next(step for step in _STEPS if highest <= 6 * step)
    steps = max(ceil(round(highest / step, 6)), 2)
    scale = (_BOTTOM - _TOP) / (steps * step)
    for tick in (n * step for n in range(steps + 1)):
        y = _BOTTOM - tick * scale
        canvas.line(0, y, 1, y, f'{_RULED} stroke-width=".7"')
        canvas.label(0, y, f"{round(tick * 100, 4):g}%", "end", -8)
    return scale


def _name_ends(canvas: Canvas, ends: Sequence[tuple[float, str, str]]) -> None:
    """Name each line beside its end, from the top, moving the names apart where they would touch."""
    names = (
        f'<path d="M5 {y:.1f}L14 {place:.1f}" stroke="{colour}" stroke-width=".6"/>'
        f'<path d="M14 {place:.1f}h13" stroke="{colour}" {_BOLD}/>{text(_NAME_INDENT, place, name)}'
        for place, (y, name, colour) in zip(_spread([y for y, *_ in ends]), ends, strict=True)
    )
    canvas.add(f'<svg class="ends" x="100%" overflow="visible">{"".join(names)}</svg>')


def _spread(wanted: Sequence[float]) -> list[float]:
    """Ascending places a line apart. Each is midway between where crowding would push it down, and up."""
    down = accumulate(wanted, lambda above, y: max(y, above + LINE_HEIGHT))
    up = [*accumulate(wanted[::-1], lambda below, y: min(y, below - LINE_HEIGHT))][::-1]
    return [
        min(max((low + high) / 2, _TOP + n * LINE_HEIGHT), _BOTTOM - (len(wanted) - 1 - n) * LINE_HEIGHT)
        for n, (low, high) in enumerate(zip(down, up, strict=True))
    ]
