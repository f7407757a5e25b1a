"""Each document in `samples/` has what is expected of it in a TOML file of the same name."""

import tomllib
from pathlib import Path

import pytest

from tests.support.analyses import analysed, links

SAMPLES = sorted(path for path in Path(__file__).with_name("samples").iterdir() if path.suffix != ".toml")


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_a_sample_gives_its_facts_resources_and_links(path):
    expected = tomllib.loads(path.with_suffix(".toml").read_text())
    result = analysed(path.read_bytes(), url=f"http://example.org/{path.name}")
    assert links(result) == expected.pop("links", {})
    assert {row.namespace: row.relation for row in result.resources} == expected.pop("resources", {})
    assert {name: getattr(result, name) for name in expected} == expected
