import gzip
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from survey.importing import index as indexing
from tests.support.warcs import response

URLS = [f"http://a.org/{n}" for n in range(5)]
RECORDS = [response(url, random.Random(url).randbytes(200)) for url in URLS]
MEMBERS = [gzip.compress(record) for record in RECORDS]
HTTP = b"HTTP/1.0 200 OK\n\n<a/>"
ARC = [b"filedesc://a.arc 0.0.0.0 20270105100000 text/plain 4\n1 0\n\n"] + [
    b"%b 127.0.0.1 20270105100000 text/html %d\n%b\n" % (url.encode(), len(HTTP), HTTP) for url in URLS
]


@pytest.fixture(scope="module")
def scan(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("index")

    def scan(content, stretch=2**20):
        (scratch / "a.warc").write_bytes(content)
        with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(1) as pool:
            patch.setattr(indexing, "STRETCH", stretch)
            index = indexing.index_files([scratch / "a.warc"], scratch, pool)
        return [entry.url for entry in index.entries], [
            fault.partition("a.warc")[2] for fault in index.faults
        ]

    return scan


@pytest.mark.parametrize("stretch", [61, 2**20])
@pytest.mark.parametrize("records", [RECORDS, ARC], ids=["warc", "arc"])
@pytest.mark.parametrize(
    "pack",
    [
        b"".join,
        lambda records: b"".join(map(gzip.compress, records)),
        lambda records: gzip.compress(b"".join(records)),
        lambda records: gzip.compress(b"".join(map(gzip.compress, records))),
        lambda records: b"".join(map(gzip.compress, [records[0], b"".join(records[1:3]), *records[3:], b""])),
        lambda records: b"".join(map(gzip.compress, re.findall(b"(?s).{1,150}", b"".join(records)))),
    ],
    ids=["plain", "by record", "as a whole", "twice", "two records to a member", "in blocks"],
)
def test_every_record_is_found_however_the_file_is_packed_and_shared_out(scan, records, pack, stretch):
    urls, faults = scan(pack(records), stretch)
    assert (sorted(urls), faults) == (URLS, [])


@given(st.integers(40, 900), st.booleans())
def test_an_archived_warc_file_is_not_taken_for_records(scan, stretch, packed):
    outer = response("http://a.org/old.warc", b"".join(MEMBERS if packed else RECORDS))
    content = gzip.compress(outer, 0) + MEMBERS[0] if packed else outer + RECORDS[0]
    assert scan(content, stretch) == (["http://a.org/old.warc", URLS[0]], [])


@given(st.sampled_from([RECORDS, MEMBERS]), st.integers(0, 4), st.integers(1, 300), st.integers(50, 2000))
def test_a_torn_record_is_reported_and_the_rest_kept(scan, records, torn, kept, stretch):
    content = b"".join(record[:kept] if n == torn else record for n, record in enumerate(records))
    urls, [fault] = scan(content, stretch)
    assert urls == URLS[:torn] + URLS[torn + 1 :]
    assert fault.startswith(f", byte {sum(map(len, records[:torn]))}: ")


def test_a_file_gzipped_as_a_whole_and_cut_short_keeps_its_start(scan):
    urls, faults = scan(gzip.compress(b"".join(RECORDS))[:-100])
    assert urls == URLS[:4]
    assert "cut short" in faults[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<html>", "not a WARC"),
        (gzip.compress(b"<html>"), "not a WARC"),
        (b"PK\x03\x04", "unpacked first"),
        (response(URLS[0], b"", date="soon"), "no valid date"),
    ],
)
def test_what_is_not_an_archive_is_reported_with_its_cause(scan, content, cause):
    urls, [fault] = scan(content)
    assert not urls
    assert cause in fault
