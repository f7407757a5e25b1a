"""Writing the `filerep` description of some sites or all, with a mirror or as a site map."""

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryFile

import duckdb
from lxml import etree
from lxml.builder import E
from w3lib.encoding import html_encoding

from survey.analysis.http.body import decode
from survey.analysis.response import read
from survey.errors import SurveyError
from survey.export.characters import fit_for_xml
from survey.export.destination import file_destination, staging
from survey.export.hierarchy.items import Item, Visit, gather, item_id
from survey.export.hierarchy.paths import LocalNames
from survey.export.hierarchy.tree import SiteTree
from survey.query.tables import open_run, rows_of
from survey.records import ANALYSED, Link, Place
from survey.store.captures import read_capture
from survey.store.folder import DataFolder
from survey.store.rows import rows_query
from survey.urls import normalise, site_of

DTD = Path(__file__).with_name("filerep.dtd")
STYLESHEET = Path(__file__).with_name("sitemap.xsl")
_READ = (*ANALYSED, "duplicate")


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
    path, archived = file_destination(folder, output), folder.archive(run).is_dir()
    if not archived:
        if with_files:
            raise SurveyError(f"{folder.archive(run)} is missing: restore it, or leave out --with-files.")
        notify(f"{folder.archive(run)} is missing, so pictures and pages not fetched are left out.")
    with (
        open_run(folder, run) as db,
        staging(folder, path.parent) as stage,
        TemporaryFile(dir=stage) as spool,
    ):
        known = [site for (site,) in db.execute("SELECT site FROM sites ORDER BY site").fetchall()]
        sites = sorted({_site_named(wanted, known, run) for wanted in chosen}) or known
        # The spine comes first and a linker may come last, so each site waits on disk until all are read.
        spine: list[str] = []
        foreign: dict[str, list[str]] = defaultdict(list)
        for name, items in _read_sites(db, folder, run, sites, archived):
            spine += [item.id for item in items if item.visit and not item.media]
            own = {item.id for item in items}
            for item in items:
                for target in {target for target, _, _ in item.links} - own:
                    foreign[target].append(item.id)
            pickle.dump((name, items), spool)
        spool.seek(0)

        draft, names = stage / path.name, LocalNames()
        names.claim(path.name, "")
        with draft.open("wb") as file:
            file.write(_opening(db, run, sites))
            file.write(b"  <spine>\n")
            file.writelines(f'    <itemref idref="{item}"/>\n'.encode() for item in spine)
            file.write(b"  </spine>\n  <directoryroot>\n")
            for _ in sites:
                name, items = pickle.load(spool)
                tree = SiteTree(name, names.claim(name, name))
                for item, element in tree.fill(items, foreign):
                    if with_files:
                        _mirror(folder, run, item, element, stage)
                file.write(_indented(tree.root, level=2))
            file.write(b"  </directoryroot>\n</filerep>\n")
        if output.suffix.lower() in (".html", ".htm"):
            etree.XSLT(etree.parse(STYLESHEET))(etree.parse(draft)).write_output(draft)


def _site_named(wanted: str, sites: list[str], run: str) -> str:
    url = normalise(wanted if "://" in wanted else f"https://{wanted}")
    for name in (wanted, *([site_of(url, "root"), site_of(url)] if url else [])):
        if name in sites:
            return name
    raise SurveyError(f"{run} has no site {wanted}. `nssurvey sql --run {run} 'FROM sites'` lists them.")


def _read_sites(
    db: duckdb.DuckDBPyConnection, folder: DataFolder, run: str, sites: list[str], archived: bool
) -> Iterator[tuple[str, list[Item]]]:
    chosen = f"site IN ({rows_query([[site] for site in sites], 'site')})"
    hidden = {url for (url,) in db.execute("SELECT url FROM documents WHERE NOT indexable").fetchall()}
    holders = db.execute(
        f"SELECT url, arg_min(site, (outcome = 'duplicate', site)) FROM documents "
        f"WHERE {chosen} AND outcome IN {_READ} GROUP BY url"
    )
    elsewhere = {url: item_id(site, url) for url, site in rows_of(holders) if url not in hidden}
    rows = db.execute(f"""
        SELECT site, url, outcome, found_by, redirects_to, kind, title, archive_file, archive_offset, links
        FROM sites LEFT JOIN documents USING (site) LEFT JOIN (
            SELECT site, url, list((target, href, link_kind) ORDER BY target, href) AS links
            FROM links WHERE {not archived} GROUP BY ALL
        ) USING (site, url)
        WHERE {chosen} ORDER BY site, url
    """)
    for site, group in groupby(rows_of(rows), key=lambda row: row[0]):
        visits, recorded = [], {}
        for _, url, outcome, found_by, redirects_to, kind, title, file, offset, links in group:
            if url is not None:
                place = Place(file, offset) if file and archived else None
                kept = outcome in _READ or (outcome == "not_markup" and _is_whole(folder, run, place))
                visits.append(Visit(url, outcome, found_by, redirects_to, kind, title, place, kept))
                recorded[url] = tuple(Link(*link) for link in links or ())
        yield site, gather(site, visits, partial(_links, folder, run, recorded), elsewhere, hidden)


def _is_whole(folder: DataFolder, run: str, place: Place | None) -> bool:
    """The crawl stops at the first bytes of a picture or a download, unless those are all of it."""
    return place is not None and not read_capture(folder, run, place.file, place.offset).cut


def _links(
    folder: DataFolder, run: str, recorded: dict[str, tuple[Link, ...]], visit: Visit
) -> tuple[Link, ...]:
    """The archive has them all. The snapshot keeps only the links between its own documents."""
    if visit.place is None:
        return recorded[visit.url]
    return read(read_capture(folder, run, visit.place.file, visit.place.offset), media=True).links


def _opening(db: duckdb.DuckDBPyConnection, run: str, sites: list[str]) -> bytes:
    [(started,)] = db.execute("SELECT strftime(started_at, '%Y-%m-%dT%H:%M:%SZ') FROM runs").fetchall()
    title = f"{fit_for_xml(sites[0]) if len(sites) == 1 else f'{len(sites):,} sites'} in {run}"
    metadata = E.metadata(E.title(title), E.run(run), E.date(started), E.generator("nssurvey"))
    prolog = b'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE filerep [\n%s]>\n' % DTD.read_bytes()
    return prolog + b"<filerep>\n" + _indented(metadata, level=1)


def _indented(element: etree._Element, level: int) -> bytes:
    etree.indent(element, level=level)
    return b"  " * level + etree.tostring(element, encoding="utf-8") + b"\n"


def _mirror(folder: DataFolder, run: str, item: Item, element: etree._Element, stage: Path) -> None:
    if item.visit and (place := item.visit.place):
        path, capture = stage / element.attrib["uri"], read_capture(folder, run, place.file, place.offset)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(body := decode(capture))
        encoding = html_encoding(capture.header("content-type"), body)
        if not item.media and not body.isascii() and encoding != html_encoding(None, body):
            element.set("encoding", encoding)
