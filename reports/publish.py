"""Publishing: derive the history, then render the whole of `site/` from it."""

from collections.abc import Sequence
from pathlib import Path

from reports.database import with_database
from reports.directory.render import render_directory
from reports.edition.series import Edition, list_editions, render_editions
from reports.pages import addresses
from reports.pages.masthead import UNNAMED, Masthead
from reports.pages.writer import Writer
from reports.status import remove_if_indiscreet
from reports.watch import watch_list
from survey.catalog import load_catalog
from survey.catalog.lookups import load_lookups
from survey.store.database import Database
from survey.store.folder import DataFolder
from survey.store.lifecycle import mark_reported
from survey.trends.history import derive


def publish(folder: DataFolder, watch: Sequence[str] = (), masthead: Masthead = UNNAMED) -> Path:
    """Bring the report up to date and return its front page. The caller holds `folder.locked()`."""
    latest = folder.sealed_run(None)
    catalog = load_catalog(folder)
    watched = watch_list(catalog, watch)
    derive(folder)

    def render_all_but_editions(db: Database) -> tuple[Writer, list[Edition]]:
        [(invented,)] = db.execute("SELECT bool_or(invented) FROM totals").fetchall()
        writer = Writer(folder.site, invented=bool(invented), masthead=masthead)
        writer.write_static()
        writer.render(addresses.METHOD, "method.html")
        render_directory(db, catalog, load_lookups(folder), latest, writer)
        return writer, list_editions(db)

    # The directory goes first, so that an edition never links to a page that is not there yet.
    writer, editions = with_database(folder, folder.sealed_runs(), render_all_but_editions)
    render_editions(editions, folder, writer, watched)
    remove_if_indiscreet(folder.site)
    writer.sweep()
    mark_reported(folder)
    return folder.site / addresses.HOME
