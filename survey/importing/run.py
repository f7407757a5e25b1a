"""An import from start to end."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import msgspec

from survey.errors import SurveyError
from survey.importing.batches import Progress, analyse_all
from survey.importing.choice import choose
from survey.importing.files import find_archives
from survey.importing.foreign import Job, analyse_captures
from survey.importing.index import Index, index_files
from survey.importing.own import analyse_again, find_manifest, placed_documents
from survey.importing.sites import credit
from survey.processes import check_workers, cores, process_pool
from survey.records import SAMPLING_VERSION, Run, Site
from survey.settings import HANDLE_PROXY
from survey.store.archive import Manifest, write_manifest
from survey.store.folder import DataFolder, run_date, sync
from survey.store.lifecycle import Staging, recover, state_of
from survey.store.seal import Statuses, seal

_REMEDY = "Nothing was changed: try fewer --workers."


@dataclass
class Imported:
    """What an import has to tell its user."""

    documents: int = 0
    statuses: Statuses = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    orphans: int = 0  # revisit records without their original
    own: bool = False  # the files were a run's own archive
    set_aside: Path | None = None


def import_run(
    folder: DataFolder,
    run: str,
    paths: Sequence[Path],
    *,
    seeds: Sequence[Site] | None = None,
    replace: bool = False,
    workers: int | None = None,
    handle_proxy: str = HANDLE_PROXY,
    progress: Progress = lambda done, total: None,
) -> Imported:
    """Seal `run` from these files and folders. The caller holds the data folder's lock."""
    run_date(run)
    check_workers(workers)
    recover(folder, run)
    if not replace:
        _check_free(folder, run)
    stage = Staging(folder.root, run, "import")
    files = find_archives(paths)
    own = find_manifest(files)
    in_place = own is not None and files[0].parent.resolve() == folder.archive(run).resolve()
    with _staging(stage), process_pool(workers or cores(), _REMEDY) as pool:
        index = index_files(files, stage.path, pool)
        imported = Imported(faults=index.faults, own=own is not None)
        urls = [record.url for record in (index.documents if own else index.entries)]
        analyse = partial(analyse_all, urls=urls, pool=pool, scratch=stage.path, progress=progress)
        if own:
            manifest = Manifest(msgspec.structs.replace(own.run, run=run), own.sites)
            documents = placed_documents(index)
            _check_found(len(documents), index, "Name the whole folder of the run's archive.")
            for file in () if in_place else files:
                sync(shutil.copyfile(file, stage.archive(run) / file.name))
            again = partial(analyse_again, folder=folder if in_place else stage, run=manifest.run)
            imported.documents, parts = len(documents), analyse(again, documents)
        else:
            manifest, jobs = _plan(index, run, seeds, handle_proxy)
            imported.orphans = sum(job.choice.content is None for job in jobs)
            anew = partial(analyse_captures, archive=stage.archive(run), handle_proxy=handle_proxy)
            imported.documents, parts = len(jobs), analyse(anew, jobs)
        if in_place:
            stage.archive(run).rmdir()
        else:
            write_manifest(stage, manifest)
        seal(stage, manifest.run, manifest.sites, parts, imported.statuses.update)
    imported.set_aside = stage.commit()
    return imported


@contextmanager
def _staging(stage: Staging) -> Iterator[None]:
    shutil.rmtree(stage.path, ignore_errors=True)  # what a killed import left
    stage.archive(stage.run).mkdir(parents=True)
    try:
        yield
    except BaseException:
        shutil.rmtree(stage.path, ignore_errors=True)
        raise


def _check_free(folder: DataFolder, run: str) -> None:
    if (state := state_of(folder, run)) == "unfinished":
        raise SurveyError(
            f"{run} is an unfinished crawl. Finish it with `nssurvey run {run}`, give another --run, "
            "or --replace to set it aside."
        )
    if state != "absent":
        raise SurveyError(f"{run} is sealed already. Give another --run, or --replace to set it aside.")


def _plan(
    index: Index, run: str, seeds: Sequence[Site] | None, handle_proxy: str
) -> tuple[Manifest, list[Job]]:
    chosen = choose(index, run_date(run))
    _check_found(
        len(chosen), index, "Only responses to GET for http(s) URLs, robots.txt aside, are documents."
    )
    credited = credit(chosen, seeds)
    jobs = [Job(site.site, n, chosen[url]) for site, urls in credited for n, url in enumerate(urls)]
    _check_found(len(jobs), index, "None is of a site in --seeds; without that option every host is a site.")
    jobs.sort(key=lambda job: (job.choice.entry.file, job.choice.entry.offset))  # so that disks need not seek
    described = Run(
        run,
        "import",
        datetime.now(UTC),
        {"unit": "host", "handle_proxy": handle_proxy},
        sampling_version=SAMPLING_VERSION,
    )
    return Manifest(described, [site for site, _ in credited]), jobs


def _check_found(documents: int, index: Index, reason: str) -> None:
    if not documents:
        causes = index.faults[:10] + ([reason] if index.entries or not index.faults else [])
        raise SurveyError("\n".join(["These files hold no document to import.", *causes]))
