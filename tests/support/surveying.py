"""`nssurvey run` and `nssurvey schedule` over a few loopback sites, in the foreground or the background."""

import os
import signal
import subprocess
from contextlib import ExitStack, suppress

import psutil

from survey.store.folder import DataFolder
from tests.support.command import NSSURVEY, nssurvey
from tests.support.crawling import Snapshot, survey
from tests.support.waiting import wait_until
from tests.support.web import LOOPBACK, page, xml

DELAY = 0.1
RUN = "2026-03"


class Surveyor(ExitStack):
    def __init__(self, web, home):
        super().__init__()
        self.web, self.home = web, home
        self.folder = DataFolder(home / "data")
        answers = {f"/{n}.xml": xml(f"urn:example:{n}") for n in range(6)}
        self.sites = [web.site(name, {"/": page(*answers), **answers}) for name in "abcd"]
        self.seed(*self.sites)

    def seed(self, *sites):
        (self.home / "seeds.txt").write_text("\n".join(site.url for site in sites))

    def _line(self, arguments):
        delay = () if "--delay" in arguments else ("--delay", DELAY)
        return [*map(str, (*arguments, *delay, "--network", *LOOPBACK))]

    def run(self, *arguments, run=RUN, **options):
        return nssurvey(*self._line(("run", run, *arguments)), cwd=self.home, **options)

    def start(self, *arguments, **options):
        command = Background([NSSURVEY, *self._line(arguments)], self.home, **options)
        self.callback(command.kill_all)
        return command

    def wait_for_crawl(self):
        """Until a site is past its root."""
        seen = len(self.web.log)
        wait_until(lambda: any(request.target.endswith(".xml") for request in self.web.log[seen:]), step=0.01)

    def snapshot(self, run=RUN):
        return Snapshot(self.folder.snapshot(run))

    def undisturbed(self):
        """The contents of a survey that nothing interrupts."""
        (self.home / "undisturbed").mkdir()
        return survey(DataFolder(self.home / "undisturbed" / "data"), *self.sites).contents()


class Background(subprocess.Popen):
    """A command in a process group of its own, with all its output in one file."""

    def __init__(self, line, cwd, **options):
        self._log = cwd / f"output-{len(list(cwd.glob('output-*')))}"
        with self._log.open("w") as log:
            super().__init__(line, cwd=cwd, stdout=log, stderr=log, start_new_session=True, **options)

    @property
    def output(self):
        return self._log.read_text()

    def family(self):
        """The living processes of its group."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, ProcessLookupError):
                if os.getpgid(process.pid) == self.pid and process.status() != psutil.STATUS_ZOMBIE:
                    found.append(process)
        return found

    def holding(self, suffix):
        """The processes of its group that have such a file open."""
        found = []
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                if any(file.path.endswith(suffix) for file in process.open_files()):
                    found.append(process)
        return found

    def ends(self):
        """Its exit code, once it has ended without a traceback and left no process behind."""
        self.wait(120)
        wait_until(lambda: not self.family(), timeout=10)
        assert "Traceback" not in self.output, self.output
        return self.returncode

    def kill_all(self):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        self.wait()
