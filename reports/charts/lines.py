"""Superseded by `trend.py`."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from reports.charts.timeline import Line as Line


def line_chart(lines: Sequence[Line], title: str, breaks: Mapping[str, str]) -> Markup:
    return Markup()
