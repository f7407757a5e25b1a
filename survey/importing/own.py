"""Reading a run back from its own archive, which says what its sites and documents were."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from survey.analysis.response import read
from survey.errors import SurveyError
from survey.importing.index import Index
from survey.importing.warc import Damaged, opened
from survey.records import Analysis, Document, Place, Run
from survey.settings import HANDLE_PROXY
from survey.store.archive import Manifest
from survey.store.captures import read_capture
from survey.store.folder import DataFolder

MANIFEST_FILE = "run.warc.gz"


def find_manifest(files: Sequence[Path]) -> Manifest | None:
    """The manifest of the run that these files are the archive of, if they are one."""
    for path in files:
        if path.name == MANIFEST_FILE and (manifest := _manifest_in(path)):
            if stray := next((file for file in files if not file.parent.samefile(path.parent)), None):
                raise SurveyError(
                    f"{path.parent} is the archive of the run {manifest.run.run}, and {stray} is no part "
                    "of it. Import one run's archive at a time."
                )
            return manifest
    return None


def _manifest_in(path: Path) -> Manifest | None:
    try:
        with opened(path) as archive:
            info = archive.record_at(0, 100)
            if not info.block.startswith(b"software: nssurvey"):
                return None
            return msgspec.json.decode(archive.record_at(info.end, sys.maxsize).block, type=Manifest)
    except (Damaged, ValueError) as error:
        raise SurveyError(
            f"{path} is damaged ({error}). Restore it, or move it away to import the responses "
            "without the run's sites and settings."
        ) from error


def placed_documents(index: Index) -> list[Document]:
    """The documents, each placed where its response really is."""
    places = {(entry.url, entry.fetched_at): entry for entry in index.entries}
    documents = []
    for document in index.documents:
        if document.place and document.fetched_at:
            if entry := places.get((document.url, document.fetched_at)):
                document = replace(document, place=Place(Path(entry.file).name, entry.offset))
            else:
                lost = Analysis("failed", "its response is missing from the archive")
                document = replace(document, place=None, analysis=lost)
                index.faults.append(f"{document.url}: {lost.detail}")
        documents.append(document)
    return documents


def analyse_again(
    documents: Sequence[Document], _number: int, *, folder: DataFolder, run: Run
) -> Iterator[Document]:
    handle_proxy = str(run.settings.get("handle_proxy", HANDLE_PROXY))
    for document in documents:
        if place := document.place:
            capture = read_capture(folder, run.run, place.file, place.offset)
            document = replace(document, analysis=read(capture, handle_proxy=handle_proxy))
        yield document
