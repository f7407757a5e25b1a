"""Publishing: derive the history, then render the whole of `site/` from it."""

from collections.abc import Sequence
from pathlib import Path

from reports import addresses
from reports.editions import render_editions
from reports.watch import watched
from reports.writer import Writer
from survey.catalog import load_catalog
from survey.store.folder import DataFolder
from survey.store.snapshots import attach_all, connect, literal
from survey.trends.history import derive


def publish(folder: DataFolder, watch: Sequence[str] = ()) -> Path:
    """Bring the report up to date and return its front page. The caller holds `folder.locked()`."""
    folder.sealed_run(None)
    catalog = load_catalog(folder)
    names = watched(catalog, watch)
    derive(folder)
    with connect() as db:
        attach_all(db, folder, folder.sealed_runs())
        db.execute(f"ATTACH {literal(folder.history)} AS history (READ_ONLY)")
        db.execute("SET search_path = 'memory.main,history.main'")
        [(invented,)] = db.execute("SELECT bool_or(invented) FROM totals").fetchall()
        writer = Writer(folder.site, invented=bool(invented))
        for file in Path(__file__).with_name("static").iterdir():
            writer.write(f"static/{file.name}", file.read_text("utf-8"))
        writer.render(addresses.METHOD, "method.html")
        render_editions(db, folder, catalog, writer, names)
    writer.sweep()
    return folder.site / addresses.HOME
