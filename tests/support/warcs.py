"""WARC records as another crawler writes them."""

import gzip
from uuid import uuid4

import duckdb


def record(kind, url, block, date="2027-01-05T10:00:00Z", **fields):
    fields = {"Type": kind, "Target-URI": url, "Date": date, "Record-ID": f"<urn:uuid:{uuid4()}>"} | {
        name.replace("_", "-"): value for name, value in fields.items()
    }
    head = "".join(f"WARC-{name}: {value}\r\n" for name, value in fields.items())
    return f"WARC/1.0\r\n{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def response(url, body, *headers, status=200, kind="response", **fields):
    head = "\r\n".join([f"HTTP/1.1 {status} Reason", *headers, "\r\n"])
    return record(kind, url, head.encode() + body, **fields)


def write_warc(path, *records):
    path.write_bytes(b"".join(map(gzip.compress, records) if path.suffix == ".gz" else records))
    return path


def query(folder, sql, run="2027-01"):
    with duckdb.connect(folder.snapshot(run), read_only=True) as db:
        return db.execute(sql).fetchall()


def contents(folder, run="2027-01"):
    """All that a snapshot says, but for when it was sealed."""
    tables = ("sites", "documents", "observations", "terms", "resources", "links", "statements")
    return [
        query(folder, "SELECT * EXCLUDE (finished_at) FROM runs", run),
        *(query(folder, f"FROM {table} ORDER BY ALL", run) for table in tables),
    ]
