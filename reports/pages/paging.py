"""Spreads a long list over pages, which `addresses.numbered` names."""

from collections.abc import Sequence
from typing import TypeVar

PAGE_ROWS = 2000
T = TypeVar("T")


def paged(rows: Sequence[T]) -> list[Sequence[T]]:
    return [rows[start : start + PAGE_ROWS] for start in range(0, len(rows), PAGE_ROWS)]
