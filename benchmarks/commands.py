"""Running a command under measurement."""

import resource
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import psutil

NSSURVEY = Path(sys.executable).with_name("nssurvey")


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    peak_bytes: int  # of all its processes together, shared pages counted once; sampled every two seconds
    printed: str


def run(*command: object, open_files: int | None = None) -> Usage:
    def limit() -> None:
        if open_files:
            resource.setrlimit(resource.RLIMIT_NOFILE, (open_files, open_files))

    started, used, peak = time.perf_counter(), _children_cpu(), 0
    with TemporaryFile("w+") as printed:
        process = subprocess.Popen(list(map(str, command)), stdout=printed, preexec_fn=limit)
        while process.returncode is None:
            try:
                process.wait(2)
            except subprocess.TimeoutExpired:
                peak = max(peak, _memory(process.pid))
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        printed.seek(0)
        return Usage(time.perf_counter() - started, _children_cpu() - used, peak, printed.read())


def _children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _memory(pid: int) -> int:
    total = 0
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.uss)
    return total
