"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

DATA = Path("data")

Data = Annotated[Path, Parameter(help="The data folder.")]
Format = Annotated[Literal["table", "csv", "json"], Parameter(help="How to print the result.")]
Watch = Annotated[
    tuple[str, ...],
    Parameter(
        help="A vocabulary to put first in the report, by URI, name or prefix; repeatable.", negative=()
    ),
]
