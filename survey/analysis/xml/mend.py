"""A tree for XML that is not well-formed, so that a broken feed still gives its terms and links.

libxml2's own recovery drops every `&amp;` after the first error, stops at a stray end tag, and lets one
unclosed `<br>` carry its namespace over the rest of the document. So the markup is rewritten first.
"""

import html
import re
from collections import Counter

from survey.analysis.limits import MAX_DEPTH, OverLimit, require_within
from survey.analysis.markup.source import Source
from survey.analysis.xml.parse import Tree, parse, parse_xml

# Nearly as XML 1.0 §2.3 has it. Python's \w lacks the vowel signs of Hindi and Thai.
_NOT_IN_NAME = r"\x00-,/:-@\[-^`{-\xbf\xd7\xf7\u2000-\u206f\u3000"
_PART = f"[^{_NOT_IN_NAME}0-9.-][^{_NOT_IN_NAME}]*+"
_NAME = f"{_PART}(?::{_PART})?"
_REFERENCE = r"&(?!(?:amp|lt|gt|quot|apos);)(?:#?\w{1,32};)?"
_MARKUP = re.compile(
    rf"""<(?: /{_NAME}\s*+>
            | {_NAME}(?=[\s/>])(?:[^<>"']++|"[^"<]*+"|'[^'<]*+'|"[^"]{{0,1000}}+"(?=[\s/>])|["'])*+>?
            | !\[CDATA\[.*?(?:\]\]>|\Z) | !--.*?(?:-->|\Z) | [?!][^<>]*+>? | )""",
    re.S | re.X,
)
_IN_TEXT = re.compile(_REFERENCE)
_OUTSIDE_TAGS = re.compile(
    rf"{_REFERENCE}|<(?:!(?P<cdata>\[CDATA\[)(?:[^\]]++|\](?!\]>))*+|!--.*?(?:-->|\Z)|\?[^<>]*+>)", re.S
)
_TAG_NAME = re.compile(_NAME)
_ATTRIBUTE = re.compile(r"""([^\s="']++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++)))?""")
_ENTITY = re.compile(r"""<!ENTITY\s++([\w.-]++)\s++["']([^"'<&]{1,200}+)["']""")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CONTROLS = bytes(code for code in range(32) if _FORBIDDEN.match(chr(code)))


def best_tree(source: Source) -> Tree | None:
    """For showing a document, mended if need be. None when it has no start tag, or is past a limit."""
    try:
        return parse_xml(source)[0] or mended(source)
    except OverLimit:
        return None


def mended(source: Source) -> Tree | None:
    """None when the document has no start tag."""
    start = source.prolog.start
    entities = dict(_ENTITY.findall(source.utf8[:start].decode(errors="replace")))
    text = source.utf8[start:].translate(None, _CONTROLS).decode(errors="replace")
    text = text.replace("\ufffe", "").replace("\uffff", "")
    tree = None
    if not entities:  # most often its references are all that is wrong, and then this is four times as quick
        tree, _ = parse(_wrapped(_OUTSIDE_TAGS.sub(_with_references_mended, text)))
    if tree is None:
        tree, _ = parse(_wrapped(_Mender(entities).rewrite(text)), overlook=("",))
    root = next(tree.root.iterchildren("*"), None) if tree else None
    return Tree(root, tree.declarations, tree.utf8) if tree and root is not None else None


def _wrapped(text: str) -> bytes:
    """The wrapper holds whatever follows the root element."""
    return f"<_>{text}</_>".encode()


def _with_references_mended(match: re.Match[str]) -> str:
    return _reference(match) if match[0][0] == "&" else match[0] if match["cdata"] else ""


class _Mender:
    def __init__(self, entities: dict[str, str]) -> None:
        self._entities = {f"&{name};": value for name, value in entities.items()}
        self._open: list[str] = []
        self._open_count: Counter[str] = Counter()
        self._start_tags: dict[str, tuple[str, str | None]] = {}

    def rewrite(self, text: str) -> str:
        pieces, end = [], 0
        for markup in _MARKUP.finditer(text):
            pieces.append(_text(text[end : markup.start()]))
            pieces.append(self._markup(markup[0]))
            end = markup.end()
        return "".join([*pieces, _text(text[end:]), *(f"</{name}>" for name in reversed(self._open))])

    def _markup(self, markup: str) -> str:
        if markup == "<":
            return "&lt;"
        if markup[1] == "/":
            return self._close(markup[2:-1].rstrip())
        if markup.startswith("<![CDATA["):
            return markup if markup.endswith("]]>") else ""
        if markup[1] in "!?":
            return ""
        if markup not in self._start_tags:
            self._start_tags[markup] = self._start_tag(markup)
        tag, opened = self._start_tags[markup]
        if opened:
            self._open.append(opened)
            self._open_count[opened] += 1
            require_within(MAX_DEPTH, len(self._open), "levels of nested elements")
        return tag

    def _close(self, name: str) -> str:
        """End tags for this element and all that are still open within it; none when it is not open."""
        tags = ""
        while self._open_count[name]:
            innermost = self._open.pop()
            self._open_count[innermost] -= 1
            tags += f"</{innermost}>"
            if innermost == name:
                break
        return tags

    def _start_tag(self, markup: str) -> tuple[str, str | None]:
        """The tag rewritten, and the name of the element if that stays open."""
        empty = markup.endswith("/>")
        name, *rest = markup[1:].removesuffix("/>" if empty else ">").split(None, 1)
        name = name.partition("/")[0]
        attributes: dict[str, str] = {}
        for key, double, single, bare in _ATTRIBUTE.findall("".join(rest)):
            if _TAG_NAME.fullmatch(key):
                value = double or single or bare
                key = "xmlns" + key[5:] if key[:5].lower() == "xmlns" else key
                value = _text(self._entities.get(value, value)).replace("<", "&lt;").replace('"', "&quot;")
                attributes.setdefault(key, value)
        written = "".join(f' {key}="{value}"' for key, value in attributes.items())
        return (f"<{name}{written}/>", None) if empty else (f"<{name}{written}>", name)


def _text(text: str) -> str:
    """With HTML's entities expanded and bare ampersands escaped, in a form that survives any later error."""
    if "&" in text:
        text = _IN_TEXT.sub(_reference, text).replace("&amp;", "&#38;")
    return text.replace("]]>", "]]&#62;")


def _reference(match: re.Match[str]) -> str:
    character = html.unescape(match[0])
    if len(character) > 2 or character.endswith(";"):  # not one of HTML's, though it may start like one
        character = match[0]
    return html.escape(_FORBIDDEN.sub("", character))
