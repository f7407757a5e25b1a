"""One site among ten is costly. The run seals, and the other nine are whole."""

import json
import time
from contextlib import suppress

import psutil
import pytest

from tests.support.command import nssurvey
from tests.support.faults import faults_met, faulty  # noqa: F401 - a fixture
from tests.support.surveying import RUN
from tests.support.web import page, reply, xml

MOST_MEMORY = 2_000_000_000  # of all the command's processes together
MOST_SECONDS = 100  # of their CPU time


def triples(number):
    lines = (f'<urn:s:{number}:{n}> <urn:p> "{n:0200}" .\n' for n in range(50_000))
    return reply("".join(lines), type="application/n-triples")


def long_namespace(number):
    names = "".join(f"<n{n}/>" for n in range(9000))
    return reply(f'<r xmlns="urn:{number}:{"x" * 2000}">{names}</r>', type="application/xml")


def new_namespaces(number):
    elements = "".join(f'<e xmlns="urn:{number}:{n}"/>' for n in range(9000))
    return reply(f"<r>{elements}</r>", type="application/xml")


def context_chain():
    context = {f"t{n}": f"t{n + 1}:x" for n in range(20_000)}
    document = {"@context": {}, "@id": "urn:s", "urn:p": {"@value": "v", "@context": context}}
    return reply(json.dumps(document), type="application/ld+json")


def scoped_context():
    scoped = {"@id": "urn:p", "@context": {f"t{n}": f"urn:t{n}" for n in range(900)}}
    document = {"@context": {"p": scoped}, "@graph": [{"p": {}}] * 10_000}
    return reply(json.dumps(document), type="application/ld+json")


def run_capped(surveyor, costly, run=RUN):
    """Survey that site and nine others, and give its documents' outcomes and details."""
    answers = {f"/{n}.xml": xml(f"urn:example:{n}") for n in range(3)}
    others = [surveyor.web.site(f"s{n}", {"/": page(*answers, body=n), **answers}) for n in range(9)]
    site = surveyor.web.site("costly", {"/": page(*costly), **costly})
    surveyor.seed(site, *others)
    command, seconds = surveyor.start("run", run, "--workers", 1, "--delay", 0.005), {}
    while command.poll() is None:
        memory = 0
        for process in psutil.Process(command.pid).children(recursive=True) + [psutil.Process(command.pid)]:
            with suppress(psutil.Error):
                memory += process.memory_info().rss
                seconds[process.pid] = sum(process.cpu_times()[:2])
        assert memory < MOST_MEMORY and sum(seconds.values()) < MOST_SECONDS
        time.sleep(0.1)
    assert command.ends() == 0, command.output
    snapshot = surveyor.snapshot(run)
    for other in others:
        assert snapshot.status(other) == "measured"
        assert snapshot.namespaces(other) == {f"urn:example:{n}" for n in range(3)}
    details = snapshot.column("(outcome, detail)", site)
    return {path: details[path] for path in costly}


def test_documents_that_crash_or_stall_a_parser_are_all_that_is_lost(surveyor, prefect, faults_met):  # noqa: F811
    costly = {"/crash": faulty("crash"), "/spin": faulty("spin"), "/sound.xml": xml("urn:sound")}
    assert run_capped(surveyor, costly) == {
        "/crash": ("over_limit", "its analysis was stopped: it crashed the parser"),
        "/spin": ("over_limit", "its analysis was stopped: it took over 5 s of CPU time"),
        "/sound.xml": ("analysed", None),
    }
    met, sealed = faults_met(), surveyor.snapshot().contents()
    nssurvey("import", surveyor.folder.archive(RUN), "--run", RUN, "--replace", cwd=surveyor.home)
    assert (faults_met(), surveyor.snapshot().contents()) == (met, sealed)


def test_json_ld_that_crashes_or_stalls_the_real_parser(surveyor, prefect):
    costly = {"/chain.jsonld": context_chain(), "/scoped.jsonld": scoped_context()}
    found = run_capped(surveyor, costly)
    print(found)
    assert found["/chain.jsonld"][0] == "over_limit"
    assert found["/scoped.jsonld"][0] in ("over_limit", "analysed")  # a quick machine may get through it


@pytest.mark.parametrize(
    ("answer", "suffix", "what"),
    [(triples, "nt", "statements"), (long_namespace, "xml", "terms"), (new_namespaces, "xml", "namespaces")],
)
def test_49_costly_files_are_sealed_with_a_note_of_what_is_left_out(surveyor, prefect, answer, suffix, what):
    costly = {f"/{n}.{suffix}": lambda _, n=n: answer(n) for n in range(49)}
    found = run_capped(surveyor, costly).values()
    print(set(found))
    assert sum(f"some of its {what}" in (detail or "") and "left out" in detail for _, detail in found) > 30
    assert surveyor.folder.snapshot(RUN).stat().st_size < 100_000_000
    assert sum(file.stat().st_size for file in surveyor.folder.site.rglob("*")) < 50_000_000
