"""Sealing, first step: the sites become `seeded`, and the documents, without their lists, `recorded`."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from survey.records import Document, Site
from survey.store.allowances import LIMITS
from survey.store.database import Database, script
from survey.store.json_lines import fields_of, reading
from survey.store.parts import documents_in
from survey.urls import domain_of, host_in

_NO_LISTS = dict.fromkeys(LIMITS, ())
_encode = msgspec.json.Encoder().encode


def load(db: Database, sites: Sequence[Site], parts: Sequence[Path], scratch: Path) -> None:
    seeded, recorded, concealed = (scratch / f"{name}.jsonl" for name in ("seeded", "recorded", "concealed"))
    with seeded.open("wb") as lines:
        for site in sites:
            lines.write(b'%b,"domain":%b}\n' % (_encode(site)[:-1], _encode(domain_of(host_in(site.site)))))
    with recorded.open("wb") as lines, concealed.open("wb") as links:
        for number, part in enumerate(parts):
            for offset, document in documents_in(part):
                analysis, where = document.analysis, b',"part":%d,"part_offset":%d}\n' % (number, offset)
                lines.write(_encode(replace(document, analysis=replace(analysis, **_NO_LISTS)))[:-1] + where)
                for link in () if analysis.indexable else analysis.links:
                    if link.link_kind in ("feed", "metadata", "manifest"):
                        row = {"site": document.site, "url": link.target, "link_kind": link.link_kind}
                        links.write(_encode(row)[:-1] + where)
    place = {"part": "INTEGER", "part_offset": "BIGINT"}
    sources = {
        "seeded": reading(seeded, fields_of(Site) | {"domain": "VARCHAR"}),
        "recorded": reading(recorded, fields_of(Document, without=LIMITS) | place),
        "concealed": reading(concealed, dict.fromkeys(("site", "url", "link_kind"), "VARCHAR") | place),
    }
    db.execute(script(__package__, "load.sql", **sources))
    for path in (seeded, recorded, concealed):
        path.unlink()
