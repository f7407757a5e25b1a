import gzip
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import pytest

from survey.importing.index import index_files
from survey.importing.messages import capture_of
from survey.importing.warc import opened
from tests.support.warcs import response

BODY = b"<p>%b</p>\n" % (b"Hello. " * 40)
LENGTH = re.compile(rb"Content-Length: (\d+)\r\n")
DATE = b"2027-01-05T10:00:00Z"


def off_by(error):
    return lambda record: LENGTH.sub(lambda m: b"Content-Length: %d\r\n" % (int(m[1]) + error), record, 1)


def swapping(old, new):
    return lambda record: record.replace(old, new, 1)


def with_line_feeds(record):
    head, _, rest = record.partition(b"\r\n\r\n")
    return head.replace(b"\r\n", b"\n") + b"\n\n" + rest[:-4] + b"\n\n"


SLIPS = {
    **{f"a length off by {error}": off_by(error) for error in (-200, -9, -2, -1, 1, 2, 4, 5, 30, 200, 9999)},
    "no length": lambda record: LENGTH.sub(b"", record, 1),
    "no close": lambda record: record[:-4],
    "half a close": lambda record: record[:-2],
    "a short length and no close": lambda record: off_by(-9)(record)[:-4],
    "blank lines after": lambda record: record + b"\r\n" * 50,
    "padding": lambda record: record + bytes(500),
    "a byte-order mark": lambda record: b"\xef\xbb\xbf" + record,
    "line feeds": with_line_feeds,
    "no blank line": swapping(b"\r\n\r\n", b"\r\n"),
    "two blank lines": swapping(b"\r\n\r\n", b"\r\n\r\n\r\n"),
    "a lower-case version": swapping(b"WARC/1.0", b"warc/1.0 "),
    "a line without a colon": swapping(b"WARC-Date", b"caf\xe9\r\nWARC-Date"),
    "odd spacing and case": swapping(b"WARC-Type: response", b"warc-type :Response"),
    "no type": swapping(b"WARC-Type: response\r\n", b""),
    "no date": swapping(b"WARC-Date: %b\r\n" % DATE, b""),
    "a date of 14 digits": swapping(DATE, b"20270105100000"),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzipped"])
@pytest.mark.parametrize("slip", SLIPS)
def test_a_slightly_malformed_record_gives_its_response(tmp_path, slip, pack):
    headers = f"Content-Length: {len(BODY)}", "Date: Tue, 05 Jan 2027 10:00:00 GMT"
    records = [response(f"http://a.org/{n}", BODY, *headers, status=203) for n in range(5)]
    records[::2] = map(SLIPS[slip], records[::2])
    (path := tmp_path / "a.warc").write_bytes(b"".join(map(pack, records)))
    with ThreadPoolExecutor(1) as pool:
        index = index_files([path], tmp_path, pool)
    assert (len(index.entries), index.faults) == (5, [])
    for entry in index.entries:
        with opened(Path(entry.file)) as archive:
            capture = capture_of(archive.record_at(entry.offset, 10**6), entry.url, entry.fetched_at)
        assert (capture.status, capture.body, capture.cut) == (203, BODY, None)
        assert capture.fetched_at == datetime(2027, 1, 5, 10, tzinfo=UTC)
