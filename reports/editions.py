"""Keeps an edition for every run, rendering only those that would change, and announces them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5

import duckdb
import msgspec

from reports import addresses
from reports.edition.render import render_edition
from reports.writer import Writer
from survey.catalog import Catalog
from survey.store.folder import DataFolder, replacing
from survey.trends.fingerprints import code_fingerprint, fingerprint

# The one thing that a later run changes in an edition: a document that has turned `noindex` is named no more.
_RUNS = """
    WITH evidence AS (FROM movements UNION ALL FROM yearly_movements), withdrawn AS (
        SELECT evidence.run, list(url ORDER BY url) AS urls
        FROM evidence JOIN unlisted ON url = evidence_url GROUP BY ALL
    )
    SELECT run, fingerprint, urls, measured_sites, documents, started_at, finished_at
    FROM totals JOIN runs USING (run) LEFT JOIN withdrawn USING (run) ORDER BY run DESC
"""


class Receipt(msgspec.Struct):
    """What an edition was made from, and what came of it."""

    fingerprint: str
    headline: str
    paths: list[str]


@dataclass(frozen=True)
class Announcement:
    run: str
    headline: str
    measured_sites: int
    documents: int
    finished_at: datetime
    id: str


def render_editions(
    db: duckdb.DuckDBPyConnection,
    folder: DataFolder,
    catalog: Catalog,
    writer: Writer,
    watch: Mapping[str, str],
) -> None:
    sources = (path for path in Path(__file__).parent.rglob("*.*") if path.suffix in (".py", ".sql", ".html"))
    common = fingerprint(code_fingerprint(sources), watch, writer.invented)
    runs = db.execute(_RUNS).fetchall()
    announcements: list[Announcement] = []
    for run, history, withdrawn, sites, documents, started_at, finished_at in runs:
        receipt_file = folder.root / ".editions" / f"{run}.json"
        key = fingerprint(common, history, withdrawn)
        receipt, latest = _read(receipt_file), not announcements
        # The latest edition is also the front page, which its receipt does not vouch for.
        if latest or not (receipt and receipt.fingerprint == key and writer.keep(receipt.paths)):
            receipt_file.unlink(missing_ok=True)
            linked = addresses.with_pages(db, catalog, run)
            headline = render_edition(db, writer, run, watch, linked, latest=latest)
            receipt = Receipt(
                key, headline, sorted(path for path in writer.paths if path.startswith(f"{run}/"))
            )
            with replacing(receipt_file) as draft:
                draft.write_bytes(msgspec.json.encode(receipt))
        assert receipt
        identity = uuid5(NAMESPACE_URL, f"nssurvey:{run}:{started_at}").urn
        announcements.append(Announcement(run, receipt.headline, sites, documents, finished_at, identity))
    writer.render(addresses.EDITIONS, "editions.html", editions=announcements)
    feed_id = uuid5(NAMESPACE_URL, f"nssurvey:{min(started_at for *_, started_at, _ in runs)}").urn
    writer.render(addresses.FEED, "feed.xml", editions=announcements, feed_id=feed_id)


def _read(path: Path) -> Receipt | None:
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=Receipt)
    return None
