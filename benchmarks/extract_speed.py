"""`nssurvey extract` against `pandas.read_xml` on 100 MB, and its peak memory on 1 GB."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

_NSSURVEY = Path(sys.executable).with_name("nssurvey")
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


def _run(*command: str | Path) -> tuple[float, float, str]:
    """Seconds, peak megabytes, and what it printed."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), printed


def measure(scratch: Path) -> dict[str, float]:
    """pandas only reads the file; `extract` also writes it as CSV."""
    xml, csv = scratch / "table.xml", scratch / "table.csv"
    extract = (_NSSURVEY, "extract", xml, "--rows", "//row", "--text-as-attributes", "--output", csv)
    figures: dict[str, float] = {}
    for shape, block in (("attributes", _observations), ("elements", _records)):
        _write(xml, block, 10**8)
        ours, _, _ = _run(*extract)
        theirs, _, rows = _run(sys.executable, "-c", _PANDAS, xml)
        with csv.open("rb") as lines:
            if sum(1 for _ in lines) - 1 != int(rows):
                raise RuntimeError("extract and pandas found different numbers of rows")
        figures |= {
            f"{shape}_seconds": ours,
            f"{shape}_pandas_seconds": theirs,
            f"{shape}_ratio": theirs / ours,
        }
    _write(xml, _observations, 10**9)
    figures["gigabyte_seconds"], figures["gigabyte_peak_mb"], _ = _run(*extract)
    xml.unlink()
    csv.unlink()
    return figures


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, figure in measure(Path(folder)).items():
            print(f"{name}: {figure:.2f}")
