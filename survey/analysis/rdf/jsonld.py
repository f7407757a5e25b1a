"""The vocabularies and terms of JSON-LD, read as plain JSON because no context is ever fetched."""

import json
import re
from collections import defaultdict

from survey.analysis.findings import Findings
from survey.analysis.limits import MAX_JSON_DEPTH, OverLimit, require_within
from survey.analysis.markup.source import Source
from survey.analysis.rdf.context import Context
from survey.analysis.rdf.statements import collect
from survey.records import TermKind

_NESTING = (dict, list)
_LEVELS = "levels of nested JSON"
# Authors wrap a script in CDATA or start it with a comment, as they would JavaScript.
_WRAPPING = re.compile(r"(?:\s++|<!--|(?://\s*+)?<!\[CDATA\[|/\*.*?\*/|//[^\n]*+)*+", re.S)
_LANGUAGE = re.compile(r"(?!id$)[a-z]{2}(?:-\w+)*|@?none")
_MEMBER = re.compile(r'"([^"\\\s]{1,200}+)"\s*+:\s*+\[?\s*+(?:"((?:[^"\\\n]|\\/)*+)")?')
# Real pages have raw line breaks in their strings. Numbers are not needed, and long ones are costly.
_DECODER = json.JSONDecoder(strict=False, parse_int=len, parse_float=len)


def read_document(source: Source, findings: Findings) -> bool:
    """False when it is JSON of some other kind."""
    said = source.media_type.endswith("ld+json") or source.extension == "jsonld"
    if not (said or b'"@context"' in source.utf8):
        return False
    findings.kind = "json-ld"
    data = read_script(source, source.utf8.decode(errors="replace"), findings)
    if any("iiif.io/api/presentation" in found.namespace for found in findings.observations()):
        findings.kind = "iiif"
    if isinstance(data, dict):
        findings.title = _first_text(data.get("label") or data.get("name") or data.get("title"))
    return True


def read_script(source: Source, text: str, findings: Findings) -> object:
    """Gives the JSON value, or None when it is broken."""
    wrapping = _WRAPPING.match(text)
    start = wrapping.end() if wrapping else 0
    if start == len(text):
        return None
    walk = _Walk(findings)
    try:
        data, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise OverLimit(f"it has over {MAX_JSON_DEPTH} {_LEVELS}") from None
    except ValueError as error:
        findings.rdf_error = findings.rdf_error or f"its JSON-LD is not valid JSON: {error}"
        data = None
        walk.salvage(text)
    else:
        walk.visit(data, Context(findings), 0)
        if '"@context"' in text[end:]:  # several values, one after the other
            findings.rdf_error = findings.rdf_error or "its JSON-LD is not valid JSON: Extra data"
            walk.salvage(text[end:])
        elif not walk.remote and (walk.names or '"@id"' in text):
            collect(source, text[start:end].encode(), "application/ld+json", findings)
    walk.record()
    return data


class _Walk:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self.names: defaultdict[tuple[tuple[str, str], TermKind], int] = defaultdict(int)
        self.remote = False  # a context is not at hand, so its statements cannot be known

    def visit(self, value: object, context: Context, depth: int) -> None:
        require_within(MAX_JSON_DEPTH, depth, _LEVELS)
        if isinstance(value, list):
            for item in value:
                if isinstance(item, _NESTING):
                    self.visit(item, context, depth + 1)
        elif isinstance(value, dict) and "@value" not in value:
            if "@context" in value:
                context = context.extended(value["@context"])
                self.remote |= context.incomplete
            for key, item in value.items():
                self._member(key, item, context)
                if isinstance(item, _NESTING) and key != "@context":
                    if isinstance(item, dict) and _is_map(key, item, context):
                        item = list(item.values())
                    self.visit(item, context, depth + 1)

    def salvage(self, text: str) -> None:
        """What can still be read of broken JSON: contexts given by URL, and the names after them."""
        context = Context(self._findings)
        if '"@context"' not in text:  # a template has escaped it, or it is written as JavaScript
            text = text.replace("&quot;", '"').replace("&#34;", '"').replace("'", '"')
        for key, value in _MEMBER.findall(text):
            value = value.replace("\\/", "/")
            if key in ("@context", "@vocab"):
                context = Context(self._findings).extended(value if key == "@context" else {key: value})
            else:
                self._member(key, value, context)

    def record(self) -> None:
        for ((namespace, term), kind), times in self.names.items():
            self._findings.use("json-ld", namespace, term, kind, times)

    def _member(self, key: str, value: object, context: Context) -> None:
        name = context.expand(key)
        if name == ("", "@type"):
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, str) and (name := context.expand(item.strip()))[0]:
                    self.names[name, "type"] += 1
        elif name[0]:
            self.names[name, "property"] += 1


def _is_map(key: str, value: dict[str, object], context: Context) -> bool:
    """Whether its keys are languages or indexes, which are data and not terms."""
    return (context.defines_terms and key in context.maps) or all(map(_LANGUAGE.fullmatch, value))


def _first_text(value: object) -> str | None:
    while value and isinstance(value, _NESTING):
        value = value[0] if isinstance(value, list) else value.get("@value") or [*value.values()]
    return value if isinstance(value, str) else None
