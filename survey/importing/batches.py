"""Sharing an import's analysis among processes, in batches that each write a part."""

import mmap
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from pathlib import Path
from typing import TypeVar
from zlib import crc32

import msgspec
from msgspec.structs import replace

from survey.processes import collect_seldom, cores
from survey.records import Document

_Job = TypeVar("_Job")
_Analyse = Callable[[Sequence[_Job], int], Iterator[Document]]  # is given a batch and its number
Progress = Callable[[int, int], None]  # documents analysed, and in all

_SIEVE_BYTES = 16  # for each URL: about one other link in this many gets through, for sealing to drop


def analyse_all(
    analyse: _Analyse[_Job],
    jobs: Sequence[_Job],
    *,
    urls: Sequence[str],
    pool: Executor,
    scratch: Path,
    progress: Progress,
) -> list[Path]:
    """The parts, with the links that may lead to one of `urls`. Late batches are small, to end together."""
    sieve = _write_sieve(urls, scratch / "sieve")
    batches: list[tuple[Path, int, Future[None]]] = []
    start = 0
    while start < len(jobs):
        stop = start + min(1000, max(16, (len(jobs) - start) // (4 * cores())))
        number = len(batches)
        part = scratch / f"{number}.jsonl"
        batches.append((part, stop, pool.submit(_write_part, analyse, jobs[start:stop], number, part, sieve)))
        start = stop
    for _, done, batch in batches:
        batch.result()
        progress(min(done, len(jobs)), len(jobs))
    return [part for part, _, _ in batches]


def _write_sieve(urls: Sequence[str], path: Path) -> Path:
    """A table with a mark at the hash of each URL. Unlike a set, all the workers can share it."""
    sieve = bytearray(_SIEVE_BYTES * len(urls) + 1)
    for url in urls:
        sieve[crc32(url.encode()) % len(sieve)] = 1
    path.write_bytes(sieve)
    return path


def _write_part(analyse: _Analyse[_Job], jobs: Sequence[_Job], number: int, part: Path, sieve: Path) -> None:
    collect_seldom()
    with (
        sieve.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as marks,
        part.open("wb") as lines,
    ):
        size = len(marks)
        for document in analyse(jobs, number):
            analysis = document.analysis
            links = [link for link in analysis.links if marks[crc32(link.target.encode()) % size]]
            kept = replace(document, analysis=replace(analysis, links=tuple(links)))
            lines.write(msgspec.json.encode(kept) + b"\n")
