"""What earlier runs say about a run's sites. It is kept with the run, so that sealing again judges alike."""

from collections.abc import Sequence
from contextlib import suppress

import duckdb
from msgspec.structs import replace

from survey.errors import SurveyError
from survey.records import Site
from survey.store.folder import DataFolder
from survey.store.snapshots import open_runs

_REMEMBERED = 3  # runs; after that, a site that has shrunk is taken as it is

_SIZES = """
    SELECT site, roots, count(*) FROM sites JOIN documents USING (run, site) JOIN runs USING (run)
    WHERE status = 'measured' AND is_analysed(outcome) AND source = 'crawl'
    GROUP BY run, site, roots ORDER BY run
"""


def with_precedents(folder: DataFolder, run: str, sites: Sequence[Site]) -> list[Site]:
    """Each site with the documents that it had when it was last measured from the same roots."""
    sizes = {}
    if earlier := [name for name in folder.sealed_runs() if name < run][-_REMEMBERED:]:
        with suppress(SurveyError, duckdb.Error), open_runs(folder, earlier) as db:  # the report names damage
            sizes = {(site, tuple(roots)): size for site, roots, size in db.execute(_SIZES).fetchall()}
    return [replace(site, documents_before=sizes.get((site.site, site.roots), 0)) for site in sites]
