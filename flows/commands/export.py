"""`nssurvey export`: a run in another format. Each format's libraries are imported only when it is chosen."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from flows.options import DATA, Data
from flows.terminal.output import notify
from survey.store.folder import DataFolder

Run = Annotated[str | None, Parameter(help="The run to export. The default is the latest.")]
Output = Annotated[Path, Parameter(name=["--output", "-o"])]

command = App(name="export")


@command.command
def rdf(*, output: Output, run: Run = None, data: Data = DATA) -> None:
    """Describe each namespace-aware document in RDF.

    Parameters
    ----------
    output
        The file to write: .rdf for RDF/XML, .ttl for Turtle or .nt for N-Triples.
    """
    from survey.export.rdf.descriptions import export_rdf

    folder = DataFolder(data)
    run = folder.sealed_run(run)
    export_rdf(folder, run, output)
    notify(f"Wrote the descriptions of {run} to {output}.")


@command.command
def hierarchy(
    *,
    output: Output,
    site: str | None = None,
    with_files: bool = False,
    run: Run = None,
    data: Data = DATA,
) -> None:
    """Describe the files of one site or all, and their links, as XML.

    Parameters
    ----------
    output
        The file to write: .xml for the description, or .html for a site map of it.
    site
        The one site to describe. The default is all.
    with_files
        Also write the archived sources, in a folder for each site beside the output.
    """
    from survey.export.hierarchy.filerep import export_hierarchy

    folder = DataFolder(data)
    run = folder.sealed_run(run)
    export_hierarchy(folder, run, output, notify, site=site, with_files=with_files)
    notify(f"Wrote the hierarchy of {run} to {output}{', and its files beside it' if with_files else ''}.")


@command.command
def parquet(*, output: Output, run: Run = None, data: Data = DATA) -> None:
    """Write every table as a Parquet file.

    Parameters
    ----------
    output
        The folder to write them in.
    """
    from survey.export.parquet import export_parquet

    folder = DataFolder(data)
    run = folder.sealed_run(run)
    tables = export_parquet(folder, run, output, notify)
    notify(f"Wrote {len(tables)} tables of {run} to {output}.")
