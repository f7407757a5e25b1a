"""The way through an OAI-PMH endpoint: its formats, then one page of records in each."""

from urllib.parse import quote

from survey.analysis.findings import Findings
from survey.analysis.markup.source import Source
from survey.analysis.xml.parse import Tree

_ARGUMENTS = ("verb", "identifier", "metadataPrefix", "from", "until", "set", "resumptionToken")


def read(source: Source, tree: Tree, findings: Findings) -> None:
    # The URL that answered, since the one that a response gives for itself is often an internal address.
    path, _, query = source.url.partition("?")
    kept = [pair for pair in query.split("&") if pair and pair.partition("=")[0] not in _ARGUMENTS]
    endpoint = f"{path}?{''.join(pair + '&' for pair in kept)}"
    formats = f"{endpoint}verb=ListMetadataFormats"
    if source.url != formats:
        findings.links.add(formats, "oai")
    for element in tree.root.iterfind("{*}ListMetadataFormats/{*}metadataFormat/{*}metadataPrefix"):
        if prefix := (element.text or "").strip():
            findings.links.add(f"{endpoint}verb=ListRecords&metadataPrefix={quote(prefix, safe='')}", "oai")
