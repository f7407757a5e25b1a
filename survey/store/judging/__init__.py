"""What no single response can tell: duplicates, stand-in pages, inherited `noindex` and sites' statuses."""

from survey.store.database import Database, literal, script
from survey.store.rows import rows_query
from survey.store.schema import SNAPSHOT
from survey.urls import domain_of, host_in


def judge(db: Database, run: str) -> None:
    """From `seeded` and `recorded`, write `documents` and `sites`, and say in `chosen` what is counted."""
    authorities = db.execute("SELECT DISTINCT split_part(url, '/', 3) FROM recorded").fetchall()
    hosts = [(name, domain_of(host_in(name))) for (name,) in authorities]
    db.execute(f"CREATE TEMP TABLE hosts AS {rows_query(hosts, 'authority', 'domain')}")
    columns = [name for name, _, _ in SNAPSHOT.columns["documents"]]
    for step in ("duplicates.sql", "stand_ins.sql", "statuses.sql"):
        db.execute(script(__package__, step, run=literal(run), columns=columns))
