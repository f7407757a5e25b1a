"""One document in an analyser, which is watched while it takes long."""

from contextlib import suppress
from functools import cached_property

from survey.containment.analyser import Analyser, idle_analyser
from survey.containment.channel import Request
from survey.containment.limits import MEMORY_MB, MEMORY_PER_MB, SECONDS, SECONDS_PER_MB, STOPPED
from survey.records import Analysis, Capture

_BLOATED_MB = 150  # memory that a large document freed is not always given back


class Job:
    def __init__(self, request: Request) -> None:
        self.analysis: Analysis | None = None
        self._request = request
        self._retried = False
        self._start(idle_analyser())

    def _start(self, analyser: Analyser) -> None:
        self._analyser = analyser
        self._watch: _Watch | None = None
        with suppress(ConnectionError):  # its death is noticed when the answer is read
            analyser.channel.send(self._request)

    def wait(self, seconds: float) -> Analysis | None:
        """The analysis, if it comes in that time. The limits are checked whenever it does not."""
        if self.analysis is None:
            if self._analyser.channel.ready(seconds):
                self._receive()
            else:
                self._watch = self._watch or _Watch(self._analyser, self._request.capture)
                if excess := self._watch.excess():
                    self._stop(excess)
        return self.analysis

    def abandon(self) -> None:
        if self.analysis is None:
            self._analyser.stop()

    def _receive(self) -> None:
        try:
            self.analysis = self._analyser.channel.receive(Analysis)
        except ConnectionError:
            if self._retried:
                self._stop("it crashed the parser")
            else:  # the cause may have been another: a machine short of memory, or someone's `kill`
                self._retried = True
                self._analyser.stop()
                self._start(Analyser())
            return
        if self._watch and self._watch.usage()[1] > _BLOATED_MB:
            self._analyser.stop()
        else:
            self._analyser.release()

    def _stop(self, cause: str) -> None:
        from survey.analysis.limits import fact
        from survey.analysis.markup.source import media_type_of

        self._analyser.stop()
        capture = self._request.capture
        self.analysis = Analysis(
            "over_limit",
            STOPPED + cause,
            http_status=capture.status,
            media_type=fact(media_type_of(capture.header("content-type"))),
            server=fact(capture.header("server")),
        )


class _Watch:
    """Measures from outside. macOS does not enforce a limit on memory, and parsers take a refusal badly."""

    def __init__(self, analyser: Analyser, capture: Capture) -> None:
        self._pid = analyser.process.pid
        self._capture = capture
        self._used_before = self.usage()[0]

    @cached_property
    def _megabytes(self) -> int:
        from survey.analysis.http.body import WrongEncoding, inflate

        try:
            return len(inflate(self._capture)[0]) // 10**6
        except WrongEncoding:
            return 0

    def usage(self) -> tuple[float, float]:
        """The analyser's seconds of CPU time so far, and its megabytes of memory now."""
        import psutil

        try:
            process = psutil.Process(self._pid)
            return sum(process.cpu_times()[:2]), process.memory_info().rss / 1e6
        except psutil.NoSuchProcess:
            return 0, 0

    def excess(self) -> str | None:
        seconds, memory = self.usage()
        seconds -= self._used_before
        if memory <= MEMORY_MB and seconds <= SECONDS:  # whatever its size, which is costly to learn
            return None
        if memory > (allowed := MEMORY_MB + MEMORY_PER_MB * self._megabytes):
            return f"it took over {allowed:,} MB of memory"
        if seconds > (allowed := SECONDS + SECONDS_PER_MB * self._megabytes):
            return f"it took over {allowed} s of CPU time"
        return None
