"""Running a command under measurement."""

import resource
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

NSSURVEY = Path(sys.executable).with_name("nssurvey")


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float  # of the whole machine
    peak_megabytes: float  # of all its processes together, shared pages counted once; sampled each second
    printed: str


def run(*command: object, open_files: int | None = None, weigh: bool = False) -> Usage:
    """With `weigh` its memory is sampled, which takes CPU from it."""

    def limit() -> None:
        if open_files:
            resource.setrlimit(resource.RLIMIT_NOFILE, (open_files, open_files))

    def sample() -> None:
        while not ended.wait(1):
            samples.append(_memory(process.pid))

    started, used = time.perf_counter(), _busy_seconds()
    samples, ended = [0], threading.Event()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, preexec_fn=limit)
    if weigh:
        threading.Thread(target=sample, daemon=True).start()
    printed, _ = process.communicate()
    ended.set()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Usage(time.perf_counter() - started, _busy_seconds() - used, max(samples) / 1e6, printed)


def _busy_seconds() -> float:
    """Of the whole machine: `getrusage` would miss the processes that nobody waits for."""
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


def _memory(pid: int) -> int:
    total = 0
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.uss)
    return total
