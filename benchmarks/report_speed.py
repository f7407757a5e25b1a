"""`report`, the queries of docs/sql.md and the quick commands, on three years of a large survey."""

import re
from pathlib import Path

from benchmarks.commands import NSSURVEY, run
from benchmarks.history import build
from survey.store.folder import DataFolder

_MANUAL = Path(__file__).parents[1] / "docs" / "sql.md"


def measure(pages: Path, scratch: Path, runs: int = 36, sites: int = 10_000) -> dict[str, float]:
    folder = DataFolder(scratch / "data")
    data = ("--data", folder.root)
    build(folder, runs, sites, vocabularies=2000)
    from_nothing = run(NSSURVEY, "report", *data)
    queries = re.findall(
        r"^```sql\n(?!ATTACH)(.*?)^```", _MANUAL.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )
    figures = {
        "report_from_nothing_seconds": from_nothing.seconds,
        "slowest_query_seconds": max(run(NSSURVEY, "sql", *data, "--", query).seconds for query in queries),
        "small_query_seconds": run(NSSURVEY, "sql", *data, "FROM runs").seconds,
        "status_seconds": run(NSSURVEY, "status", *data).seconds,
        "inspect_seconds": run(NSSURVEY, "inspect", min(pages.rglob("*.html"))).seconds,
        "help_seconds": run(NSSURVEY, "--help").seconds,
    }
    build(folder, runs + 1, sites, vocabularies=2000)
    return figures | {"report_one_more_month_seconds": run(NSSURVEY, "report", *data).seconds}
