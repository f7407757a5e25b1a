"""A page for each topic, which compares its vocabularies, and the index of topics."""

from collections import defaultdict

from markupsafe import Markup

from reports.charts.colours import colour
from reports.charts.lines import Line, line_chart
from reports.directory.names import Names
from reports.directory.profiles import Directory, Profile
from reports.pages import addresses
from reports.pages.writer import Writer

_LINES = 8


def render_topics(directory: Directory, names: Names, writer: Writer) -> None:
    topics: dict[str, list[Profile]] = defaultdict(list)
    for profile in directory.profiles.values():
        if profile.catalogued:
            topics[profile.entry.topic].append(profile)
    for topic, profiles in topics.items():
        met = [profile for profile in profiles if profile.history]
        writer.render(
            addresses.topic(topic),
            "directory/topic.html",
            topic=topic,
            met=met,
            unmet=[profile for profile in profiles if not profile.history],
            charted=met[:_LINES],
            chart=_chart(topic, met[:_LINES], directory),
            directory=directory,
            names=names,
        )
    writer.render(addresses.TOPICS, "directory/topics.html", topics=topics, directory=directory, names=names)


def _chart(topic: str, profiles: list[Profile], directory: Directory) -> Markup:
    lines = [Line(profile.entry.name, colour(profile.entry.uri), profile.shares) for profile in profiles]
    return line_chart(lines, f"{topic}: share of measured sites", directory.breaks)
