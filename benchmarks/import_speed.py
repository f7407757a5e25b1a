"""`nssurvey import`, through to its report, against a warcio and lxml script on the same cores."""

import io
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import duckdb
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

_NSSURVEY = Path(sys.executable).with_name("nssurvey")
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


def _run(*command: str | Path) -> tuple[float, float, str]:
    """Seconds on the clock, seconds of CPU, and what it printed."""
    start, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used, printed


def measure(pages: Path, scratch: Path, documents: int = 20_000) -> dict[str, float]:
    """`import` gets the same records as one large file, which it has to share among the cores itself."""
    warcs = write_warcs(pages, scratch, documents)
    whole, data = scratch / "whole.warc.gz", scratch / "data"
    with whole.open("wb") as joined:
        for warc in warcs:
            with warc.open("rb") as part:
                shutil.copyfileobj(part, joined)
    theirs, their_cpu, counted = _run(sys.executable, _PEER, scratch, *warcs)
    ours, our_cpu, _ = _run(_NSSURVEY, "import", whole, "--run", "2027-01", "--data", data)
    with duckdb.connect(data / "snapshots" / "2027-01.duckdb", read_only=True) as db:
        if db.execute("SELECT count(*) FROM documents").fetchall() != [(int(counted),)]:
            raise RuntimeError("import and the peer found different numbers of documents")
    return {
        "documents_per_second": documents / ours,
        "peer_documents_per_second": documents / theirs,
        "ratio": theirs / ours,
        "cpu_ratio": their_cpu / our_cpu,
        "cores_used": our_cpu / ours,
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, figure in measure(Path(sys.argv[1]), Path(folder)).items():
            print(f"{name}: {figure:.2f}")
