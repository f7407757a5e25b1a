"""Locks by name."""

import asyncio
from weakref import WeakValueDictionary


class Locks:
    """Each exists only while it is held or waited for, so a hundred thousand names cost nothing."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, name: str) -> asyncio.Lock:
        return self._locks.get(name) or self._locks.setdefault(name, asyncio.Lock())
