"""The resources that a vocabulary's page lists, each with its RDDL nature and purpose."""

from collections.abc import Callable
from datetime import date

from reports.database import Row
from survey.analysis.markup.namespaces import RDF
from survey.catalog import Material, Vocabulary, rddl
from survey.catalog.lookups import Lookup, Lookups, NewsItem, Reference

Listed = Callable[[str], bool]

_NEWS_ITEMS = 6
_HEADINGS = {
    "isSchemaFor": "Schemas found by the crawl",
    "isTransformationFor": "Stylesheets found by the crawl",
    "isDescriptionOf": "Descriptions found by the crawl",
}


def references_of(
    entry: Vocabulary, lookup: Lookup | None, crawled: list[Row], listed: Listed
) -> dict[str, list[Reference]]:
    """By the heading that says where they come from."""
    specification = (
        [Material(entry.specification, "Specification", "specification")] if entry.specification else []
    )
    groups = {
        "From the catalogue": [
            Reference(material.url, material.title, *rddl.NATURE_AND_PURPOSE[material.kind])
            for material in [*specification, *entry.resources]
        ],
        "Listed by the namespace document": list(lookup.references) if lookup else [],
    }
    for row in crawled:
        nature = rddl.nature_of(row.root_namespace, row.media_type)
        purpose = rddl.REFERENCE
        if row.relation == "isSchemaFor":
            purpose = rddl.DEFINITION if row.root_namespace in (RDF, None) else rddl.SCHEMA_VALIDATION
        groups.setdefault(_HEADINGS[row.relation], []).append(
            Reference(row.url, row.title or "", nature, purpose)
        )
    shown = {heading: [item for item in group if listed(item.url)] for heading, group in groups.items()}
    return {heading: group for heading, group in shown.items() if group}


def news_of(entry: Vocabulary, lookups: Lookups, listed: Listed) -> list[NewsItem]:
    """The latest items of all the vocabulary's feeds."""
    feeds = [lookups.feeds[url] for url in entry.news if url in lookups.feeds]
    items = {item.url: item for feed in feeds for item in feed.items if listed(item.url)}
    return sorted(items.values(), key=lambda item: item.published or date.min, reverse=True)[:_NEWS_ITEMS]
