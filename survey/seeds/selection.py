"""Choosing sites from a list, and writing them as a seed file."""

import csv
import re
from collections.abc import Sequence
from io import StringIO
from math import inf
from typing import NamedTuple

from survey.errors import SurveyError
from survey.seeds import seeds_in
from survey.seeds.addresses import BARE, SCHEME, BadLine, Seed, root_of
from survey.urls import authority_of, host_in, host_of, normalise

MOST_LINES = 12_000_000  # each takes about 400 bytes of memory

# A rank as spreadsheets write it: 1200, 1,200, 1.200, 1200.0 or 1.2E+03.
_THOUSANDS = re.compile(r"[\s,.'](?=\d{3}(?![\deE]))")
_NUMBER = re.compile(r"\d+(?:\.\d*)?(?:[eE]\+?\d+)?")


class Selection(NamedTuple):
    seeds: dict[str, str]  # each address with its group, in the order of the list
    sites: int
    faults: list[str]  # the lines that name no site


def select(content: bytes, name: str, top: int | None = None, suffixes: Sequence[str] = ()) -> Selection:
    """The `top` best-ranked sites of those under any of the `suffixes`, each with all its roots."""
    endings = tuple(map(_ending, suffixes))
    if max(content.count(b"\n"), content.count(b"\r")) > MOST_LINES:
        raise SurveyError(f"{name} has over {MOST_LINES:,} lines, which is more than a list may.")
    listed = sorted(seeds_in(content, name), key=_rank)
    seeds: dict[str, str] = {}
    sites: set[str] = set()
    faults = []
    for line, address, group, _ in listed:
        try:
            root, bare = root_of(line, address)
        except BadLine as error:
            faults.append(f"{name}, {error}")
            continue
        site = authority_of(root)
        if site not in sites:
            if len(sites) == top or (endings and not f".{host_in(site)}".endswith(endings)):
                continue
            sites.add(site)
        written = (address if root == f"https://{address}/" else _bare(root)) if bare else root
        if written.endswith("'"):  # which would be read as a closing quote
            written = f"{written[:-1]}%27"
        earlier = seeds.get(written)
        seeds[written] = min(group or earlier, earlier) if earlier else group
    if 2 * len(faults) > len(listed):
        raise SurveyError(f"{name} is not a list of sites.\n{faults[0]}")
    if not seeds:
        raise SurveyError(f"{name} has no site{' under ' if suffixes else ''}{' or '.join(suffixes)}.")
    return Selection(seeds, len(sites), faults)


def seed_file(seeds: dict[str, str]) -> str:
    """A plain list; or a table, where a plain list could be read in another way."""
    groups = {group: _writable(group) for group in set(seeds.values())}
    if not re.search("[,;]", "".join(seeds)) and not any(map(SCHEME.match, groups.values())):
        return "".join(f"{seed} {groups[group]}\n" if group else f"{seed}\n" for seed, group in seeds.items())
    rows = csv.writer(table := StringIO(), lineterminator="\n")
    rows.writerows([("url", "group"), *((seed, groups[group]) for seed, group in seeds.items())])
    return table.getvalue()


def _ending(suffix: str) -> str:
    """`gov`, `.gov` and `*.GOV` are one suffix, and so are `.рф` and its ASCII form."""
    labels = suffix.strip().lstrip("*").strip(".")
    if not (re.fullmatch(r"[^\s/:@?#*,;]+", labels) and (url := normalise(f"http://a.{labels}/"))):
        raise SurveyError(f"--suffix {suffix!r} is not the end of a host name, such as .gov or .ac.uk.")
    return host_of(url)[1:]


def _rank(seed: Seed) -> float:
    """Lines without one come last, in their order."""
    rank = seed[3] if seed[3].isdecimal() else _THOUSANDS.sub("", seed[3]).replace(",", ".")
    return float(rank) if _NUMBER.fullmatch(rank) else inf


def _bare(root: str) -> str:
    """The root without its scheme, so that it still falls back to http. One word then needs its port."""
    host, _, path = root.removeprefix("https://").partition("/")
    port = "" if "." in host or ":" in host or host == "localhost" else ":443"
    bare = f"{host}{port}/{path}" if path else f"{host}{port}"
    return bare if BARE.match(bare) else root


def _writable(group: str) -> str:
    """Without what would start a comment, or would not be text in a terminal."""
    words = "".join(character if character.isprintable() else " " for character in group).split()
    return " ".join(filter(None, (word.lstrip("#") for word in words)))
