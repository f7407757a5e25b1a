"""`nssurvey extract` against `pandas.read_xml` on 100 MB, and its peak memory on 1 GB."""

import sys
from collections.abc import Callable
from itertools import count
from pathlib import Path

from benchmarks.commands import NSSURVEY, run

_PANDAS = "import sys, pandas; print(len(pandas.read_xml(sys.argv[1], xpath='//row')))"


def _observations(number: int) -> str:
    """Values in attributes, as SDMX has them."""
    rows = "".join(
        f'  <row TIME_PERIOD="{1920 + year}" OBS_VALUE="{number * year / 7:.4f}" STATUS="A" CONF="F"/>\n'
        for year in range(100)
    )
    return f'<series KEY="S{number}" FREQ="A">\n{rows}</series>\n'


def _records(number: int) -> str:
    """Values in child elements, as database dumps have them."""
    return "".join(
        f'<row id="{n}">\n  <name>Item {n}</name>\n  <price>{n % 997}.50</price>\n'
        f"  <updated>2026-{n % 12 + 1:02}-15</updated>\n  <note>Shelf {n % 89} &amp; annex</note>\n</row>\n"
        for n in range(number * 100, number * 100 + 100)
    )


def _write(path: Path, block: Callable[[int], str], size: int) -> None:
    with path.open("wb") as file:
        file.write(b"<data>\n")
        for number in count():
            if file.write(block(number).encode()) and file.tell() >= size:
                break
        file.write(b"</data>\n")


def measure(scratch: Path) -> dict[str, float]:
    """pandas only reads the file; `extract` also writes it as CSV."""
    xml, csv = scratch / "table.xml", scratch / "table.csv"
    extract = (NSSURVEY, "extract", xml, "--rows", "//row", "--output", csv)
    figures: dict[str, float] = {}
    shapes = {"attributes": _observations, "elements": _records, "text_as_attributes": _records}
    for shape, block in shapes.items():
        _write(xml, block, 10**8)
        ours = run(*extract, *["--text-as-attributes"] * (shape == "text_as_attributes")).seconds
        theirs = run(sys.executable, "-c", _PANDAS, xml)
        with csv.open("rb") as lines:
            if sum(1 for _ in lines) - 1 != int(theirs.printed):
                raise RuntimeError("extract and pandas found different numbers of rows")
        figures |= {
            f"{shape}_seconds": ours,
            f"{shape}_pandas_seconds": theirs.seconds,
            f"{shape}_ratio": theirs.seconds / ours,
        }
    _write(xml, _observations, 10**9)
    large = run(*extract, weigh=True)
    return figures | {"gigabyte_seconds": large.seconds, "gigabyte_peak_megabytes": large.peak_megabytes}
