"""Handing records to DuckDB as JSON Lines files."""

import glob
from collections.abc import Container, Mapping
from pathlib import Path

from msgspec import Struct, inspect

from survey.store.database import literal

_SCALARS = {inspect.IntType: "BIGINT", inspect.BoolType: "BOOLEAN", inspect.DateTimeType: "TIMESTAMP"}


def reading(path: Path, columns: Mapping[str, str]) -> str:
    """The table function for this file. A line may have up to 16 MB."""
    name = literal(glob.escape(str(path)))  # DuckDB reads a file name as a pattern
    types = ", ".join(f'"{column}": {literal(kind)}' for column, kind in columns.items())
    return (
        f"read_json({name}, format = 'newline_delimited', hive_partitioning = false, columns = {{{types}}})"
    )


def fields_of(record: type[Struct], without: Container[str] = ()) -> dict[str, str]:
    """A record's fields as JSON names them, with their types in DuckDB."""
    info = inspect.type_info(record)
    assert isinstance(info, inspect.StructType)
    return {
        each.encode_name: _type_of(each.type, without) for each in info.fields if each.name not in without
    }


def _type_of(kind: inspect.Type, without: Container[str]) -> str:
    match kind:
        case inspect.UnionType():
            return _type_of(kind.types[0], without)
        case inspect.VarTupleType():
            return f"{_type_of(kind.item_type, without)}[]"
        case inspect.StructType():
            return struct_of(fields_of(kind.cls, without))
    return _SCALARS.get(type(kind), "VARCHAR")


def struct_of(columns: Mapping[str, str]) -> str:
    return "STRUCT({})".format(", ".join(f'"{name}" {kind}' for name, kind in columns.items()))
