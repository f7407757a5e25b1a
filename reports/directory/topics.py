"""A page for each topic and each family, which compares its vocabularies, and the index of them."""

from collections import defaultdict

from reports.charts.trend import trend_chart
from reports.directory.names import Names
from reports.directory.profiles import Directory, Profile
from reports.pages import addresses
from reports.pages.writer import Writer

_MOST_LINES = 8


def topics_of(directory: Directory) -> dict[str, list[Profile]]:
    topics = defaultdict(list)
    for profile in directory.profiles.values():
        if profile.catalogued:
            topics[profile.entry.topic].append(profile)
    return topics


def render_topics(directory: Directory, names: Names, writer: Writer) -> None:
    shared = {"directory": directory, "names": names, "most_lines": _MOST_LINES}
    topics = topics_of(directory)
    for topic, profiles in topics.items():
        lines = [profile.line for profile in profiles if profile.history][:_MOST_LINES]
        chart = trend_chart(lines, f"{topic}: share of sites with each vocabulary", directory.timeline)
        path = addresses.topic(topic)
        writer.render(path, "directory/topic.html", **shared, topic=topic, profiles=profiles, chart=chart)
    for name, family in directory.families.items():
        lines = [it.line for it in (family, *family.members) if it.history][:_MOST_LINES]
        chart = trend_chart(
            lines, f"Share of sites with {name}, and with its leading members", directory.timeline
        )
        writer.render(addresses.family(name), "directory/family.html", **shared, profile=family, chart=chart)
    writer.render(addresses.TOPICS, "directory/topics.html", **shared, topics=topics)
