"""`nssurvey import`, through to its report, against a warcio and lxml script on the same cores."""

import io
import os
import shutil
import sys
from itertools import cycle
from pathlib import Path

import duckdb
import psutil
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from benchmarks.commands import NSSURVEY, run

_PEER = Path(__file__).with_name("import_peer.py")
_PAGES_PER_SITE = 50


def write_warcs(pages: Path, scratch: Path, documents: int) -> list[Path]:
    """Four files for each core, since the peer shares out whole files."""
    bodies = [path.read_bytes() for path in sorted(pages.rglob("*.*htm*"))]
    if not bodies:
        raise SystemExit(f"{pages} holds no HTML file.")
    warcs = [scratch / f"{number}.warc.gz" for number in range(4 * (os.cpu_count() or 1))]
    headers = [("Content-Type", "text/html")]
    for number, body in zip(range(documents), cycle(bodies)):
        site, page = divmod(number, _PAGES_PER_SITE)
        with warcs[number % len(warcs)].open("ab") as file:
            writer = WARCWriter(file)
            record = writer.create_warc_record(
                f"http://site{site}.example/{page}",
                "response",
                payload=io.BytesIO(body),
                length=len(body),
                http_headers=StatusAndHeaders("200 OK", headers, protocol="HTTP/1.1"),
            )
            writer.write_record(record)
    return warcs


def measure(pages: Path, scratch: Path, documents: int = 20_000) -> dict[str, float]:
    """`import` gets the same records as one large file, which it has to share among the cores itself."""
    warcs = write_warcs(pages, scratch, documents)
    whole, data = scratch / "whole.warc.gz", scratch / "data"
    with whole.open("wb") as joined:
        for warc in warcs:
            with warc.open("rb") as part:
                shutil.copyfileobj(part, joined)
    theirs = run(sys.executable, _PEER, scratch, *warcs)
    psutil.cpu_percent()  # of the whole machine, since the analysers are no children of the command
    ours = run(NSSURVEY, "import", whole, "--run", "2027-01", "--any-date", "--data", data)
    cores_used = psutil.cpu_percent() / 100 * (os.cpu_count() or 1)
    with duckdb.connect(data / "snapshots" / "2027-01.duckdb", read_only=True) as db:
        if db.execute("SELECT count(*) FROM documents").fetchall() != [(int(theirs.printed),)]:
            raise RuntimeError("import and the peer found different numbers of documents")
    return {
        "documents_per_second": documents / ours.seconds,
        "peer_documents_per_second": documents / theirs.seconds,
        "ratio": theirs.seconds / ours.seconds,
        "cores_used": cores_used,
    }
