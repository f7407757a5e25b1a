"""Printing rows to standard output as a table, CSV or JSON."""

import csv
import sys
from collections.abc import Iterable, Sequence

import msgspec

from flows.commands.options import Format


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[object]], format: Format) -> None:
    if format == "json":
        print(msgspec.json.encode([dict(zip(columns, row, strict=True)) for row in rows]).decode())
    else:
        writer = csv.writer(sys.stdout, delimiter="," if format == "csv" else "\t", lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(rows)
