"""Where a page that is only a script sends its visitor. No script is run."""

import re
from collections.abc import Iterator

from survey.analysis.findings import Findings
from survey.analysis.html.parse import Page
from survey.analysis.markup import search

_MAX_BYTES = 32 * 1024
_MAX_TEXT = 400  # characters that a visitor would see
_MAX_ANCHORS = 3

_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`$]*+`)"""
_LOCATION = r"(?<![\w$.])(?:(?:window|document|top|self|parent)\.){0,3}location"
_MOVE = re.compile(
    rf"""(?<!var\ )(?<!let\ )(?<!const\ ){_LOCATION}(?:(?:\.href)?\s*+=|\.(?:replace|assign)\s*+\()\s*+
    (?:(?P<literal>{_STRING})|(?P<variable>[\w$]++))
    (?:\s*+\+\s*+{_LOCATION}\.(?:search|hash))*+(?!\s*+[+.(\[?])""",
    re.X,
)
_CONSTANT = re.compile(rf"\b(?:var|let|const)\s++([\w$]++)\s*+=\s*+({_STRING})(?!\s*+[+.])")
_COMMENT = re.compile(rf"({_STRING})|/\*.*?(?:\*/|\Z)|(?://|<!--)[^\n]*+", re.S)
_ESCAPE = re.compile(r"\\(?:(?:u00|x)([0-9a-fA-F]{2})|(.))")
# A function that runs by itself: at once, when the page has loaded, or after a wait.
_UNPROMPTED = re.compile(
    r"""(?:onload\s*+=|setTimeout\s*+\(|["'](?:load|DOMContentLoaded)["']\s*+,|\.ready\s*+\(|(?<![\w)])\()"""
    r"\s*+(?:function\s*+\(\w*+\)|\(\w*+\)\s*+=>)"
)
_CONDITIONAL = re.compile(rf"{_STRING}|(\b(?:if|switch|function|catch|while|for)\b|=>|\?|&&|\|\|)")
_WAIT = re.compile(r"setTimeout.*,\s*+(\d{1,9})\s*+\)", re.S)


def read(page: Page, findings: Findings) -> None:
    """A move that is sure to happen is a refresh. One that depends on anything is only a link."""
    if len(page.lowered) > _MAX_BYTES or not search.contains(page.lowered, b"location"):
        return
    moves = [move for script in _scripts(page) for move in _moves(script)]
    if not moves or not _is_bare(page):
        return
    for href, seconds in moves:
        if seconds is None or findings.refresh:
            findings.links.add(href, "page")
        else:
            findings.refresh, findings.refreshed_by = f"{seconds};url={href}", "a script"


def _scripts(page: Page) -> Iterator[str]:
    for node, given in page.scripts:
        if re.search("^$|script|module", given.get("type") or "", re.I):
            yield node.text()
    yield (page.tree.body and page.tree.body.attributes.get("onload")) or ""


def _moves(script: str) -> Iterator[tuple[str, float | None]]:
    """Each address that it moves to, with the seconds until then if nothing else decides."""
    code = _COMMENT.sub(lambda match: match[1] or " ", script)
    if not (moves := list(_MOVE.finditer(code))):
        return
    constants = dict(_CONSTANT.findall(code))
    sure = not any(_CONDITIONAL.findall(_UNPROMPTED.sub(" ", code)))
    wait = _WAIT.match(code, max(0, code.find("setTimeout")))
    for move in moves:
        if literal := move["literal"] or constants.get(move["variable"]):
            href = _ESCAPE.sub(lambda escape: escape[2] or chr(int(escape[1], 16)), literal[1:-1])
            yield href, (int(wait[1]) / 1000 if wait else 0) if sure else None


def _is_bare(page: Page) -> bool:
    """Whether it has no more to read than "You are being redirected"."""
    shown = page.css("body,body :not(script,style,noscript)")
    text = sum(len(" ".join(node.text(deep=False).split())) for node in shown)
    return text <= _MAX_TEXT and len(page.css("a[href]")) <= _MAX_ANCHORS
