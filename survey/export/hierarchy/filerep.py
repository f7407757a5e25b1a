"""Writing the `filerep` description of some sites or all, with a mirror or as a site map."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from lxml import etree
from lxml.builder import E

from survey.errors import SurveyError
from survey.export.characters import fit_for_xml
from survey.export.destination import file_destination, staging
from survey.export.hierarchy.paths import LocalNames
from survey.export.hierarchy.sites import Sites
from survey.export.hierarchy.tree import indented
from survey.export.hierarchy.visits import known_in, visits_in
from survey.processes import cores, parallel_map
from survey.query.tables import open_run
from survey.store.database import Database
from survey.store.folder import DataFolder
from survey.store.rows import rows_query
from survey.urls import normalise, site_of

DTD = Path(__file__).with_name("filerep.dtd")
STYLESHEET = Path(__file__).with_name("sitemap.xsl")
DOCUMENTS_WORTH_A_PROCESS = 100


def export_hierarchy(
    folder: DataFolder,
    run: str,
    output: Path,
    notify: Callable[[str], None],
    *,
    chosen: Sequence[str] = (),
    with_files: bool = False,
) -> None:
    """An `output` that ends in `.html` gets the site map. The mirror goes beside `output`."""
    path = file_destination(folder, output)
    if not folder.archive(run).is_dir():
        if with_files:
            raise SurveyError(f"{folder.archive(run)} is missing: restore it, or leave out --with-files.")
        notify(f"{folder.archive(run)} is missing, so pictures and pages not fetched are left out.")
    with (
        open_run(folder, run) as db,
        staging(folder, path.parent) as stage,
        TemporaryDirectory(prefix=".", dir=stage) as spool,
    ):
        draft = stage / path.name
        _describe(db, Sites(folder, run, Path(spool), stage if with_files else None), chosen, draft)
        if output.suffix.lower() in (".html", ".htm"):
            etree.XSLT(etree.parse(STYLESHEET))(etree.parse(draft)).write_output(draft)


def _describe(db: Database, sites: Sites, wanted: Sequence[str], draft: Path) -> None:
    names = [site for (site,) in db.execute("SELECT site FROM sites ORDER BY site").fetchall()]
    names = sorted({_site_named(site, names, sites.run) for site in wanted}) or names
    chosen = f"site IN ({rows_query([[site] for site in names], 'site')})"
    sites.share(known := known_in(db, chosen))
    workers = min(cores(), len(names), len(known.ids) // DOCUMENTS_WORTH_A_PROCESS)
    with parallel_map(workers if workers > 1 else 0, "Try one --site.") as mapped, draft.open("wb") as file:
        file.write(_opening(db, sites.run, names) + b"  <spine>\n")
        spines, foreign = [], defaultdict(list)
        visits = visits_in(db, chosen, sites.folder, sites.run)
        for spine, outward in mapped(sites.gather, count(), names, visits):
            file.writelines(f'    <itemref idref="{item}"/>\n'.encode() for item in spine)
            spines.append(spine)
            for target, linker in outward:
                foreign[target].append(linker)
        file.write(b"  </spine>\n  <directoryroot>\n")
        local = LocalNames()
        local.claim(draft.name, "")
        inward = ({item: foreign[item] for item in spine if item in foreign} for spine in spines)
        for directory in mapped(sites.write, count(), map(local.claim, names, names), inward):
            file.write(directory.read_bytes())
            directory.unlink()
        file.write(b"  </directoryroot>\n</filerep>\n")


def _site_named(wanted: str, sites: list[str], run: str) -> str:
    url = normalise(wanted if "://" in wanted else f"https://{wanted}")
    for name in (wanted, *([site_of(url, "root"), site_of(url)] if url else [])):
        if name in sites:
            return name
    raise SurveyError(f"{run} has no site {wanted}. `nssurvey sql --run {run} 'FROM sites'` lists them.")


def _opening(db: Database, run: str, sites: list[str]) -> bytes:
    [(started,)] = db.execute("SELECT strftime(started_at, '%Y-%m-%dT%H:%M:%SZ') FROM runs").fetchall()
    title = f"{fit_for_xml(sites[0]) if len(sites) == 1 else f'{len(sites):,} sites'} in {run}"
    metadata = E.metadata(E.title(title), E.run(run), E.date(started), E.generator("nssurvey"))
    prolog = b'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE filerep [\n%s]>\n' % DTD.read_bytes()
    return prolog + b"<filerep>\n" + indented(metadata, level=1)
