"""XPath 1.0 over a stream: what an expression may look at, and its names as a document writes them.

While a row is read, all that is in memory is the row itself and the start tags of its parents.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from survey.errors import SurveyError
from survey.export.table.prefixes import Meaning, Meanings

NAME = r"[^\W\d][\w.\-·]*"
_TOKEN = re.compile(rf"""'[^']*'|"[^"]*"|\d+\.?\d*|\.\d+|{NAME}(?::(?:{NAME}|\*))?|//|::|\.\.|[!<>]=|\S""")
_NODE_TYPES = ("node", "text", "comment", "processing-instruction")
_OPERATORS = ("or", "and", "div", "mod", "*", "+", "-", "=", "!=", "<", "<=", ">", ">=", "|")
_DOWN = ("child", "descendant", "descendant-or-self")
_IGNORE_CONTENT = ("name", "local-name", "namespace-uri", "count", "not", "boolean")
_READ_CONTEXT = ("string", "normalize-space", "string-length", "number")

# Where a path has got to: so many levels inside the row, or one of these.
_PARENT, _PARENTS_ATTRIBUTE = -1, -2

_SIBLING = "it leads to a sibling, and siblings are gone or not yet read when a row is"
_DOWNWARD = "it leads down from a parent, of which only the name and attributes are kept"


@dataclass(frozen=True)
class _Name:
    """A name test, which can be spelt for libxml2 only once the document's prefixes are known."""

    written: str
    attribute: bool

    def spelt(self, meanings: Meanings) -> str:
        prefix, _, local = self.written.rpartition(":")
        if prefix == "xml" or (self.attribute and not prefix):
            return self.written
        test = f"starts-with(name(), '{prefix}:')" if local == "*" else f"name() = '{self.written}'"
        meaning = meanings(prefix) if prefix else Meaning()
        if namespaces := sorted(name for name in meaning.namespaces if '"' not in name):
            named = "" if local == "*" else f"local-name() = '{local}' and "
            meant = " or ".join(f'namespace-uri() = "{name}"' for name in namespaces)
            # A broken document may use the prefix without declaring it.
            test = f"{named}({meant}) or {test}" + " and not(namespace-uri())" * meaning.certain
        return f"*[{test}]"


@dataclass(frozen=True)
class Expression:
    written: str
    pieces: tuple[str | _Name, ...]

    def compile(self, meanings: Meanings) -> etree.XPath:
        """A prefix without a meaning, or none, matches the elements that are written that way."""
        text = " ".join(p if isinstance(p, str) else p.spelt(meanings) for p in self.pieces)
        return etree.XPath(text, regexp=False, smart_strings=False)


def parse_column(written: str) -> Expression:
    """An expression that is evaluated with a row as its context."""
    parser = _Parser("--column", written)
    parser.value(0)
    return parser.finish()


def parse_rows(written: str) -> tuple[Expression, Expression]:
    """The rows, and the elements that may yet turn out to be rows when only their start tag is known."""
    parser = _Parser("--rows", written)
    about_content = set(parser.rows())
    rows = parser.finish()
    return rows, Expression(written, tuple(p for n, p in enumerate(rows.pieces) if n not in about_content))


class _Parser:
    """Recursive descent that follows each path's level, and leaves precedence and evaluation to libxml2."""

    def __init__(self, option: str, written: str) -> None:
        self._option, self._written = option, written
        self._ahead: list[str] = ["", "", *reversed(_TOKEN.findall(written))]
        self._pieces: list[str | _Name] = []
        self._reads_content = False
        if len(self._ahead) > 300:
            raise self._invalid("it is too long")
        try:
            etree.XPath(written)
        except (etree.XPathSyntaxError, ValueError) as error:
            raise self._invalid(str(error).lower()) from error

    def finish(self) -> Expression:
        if self._next:
            raise self._invalid(f"{self._next!r} is out of place")
        expression = Expression(self._written, tuple(self._pieces))
        self._sample(expression)
        return expression

    def rows(self) -> Iterator[int]:
        """Read a union of downward paths. Yields the numbers of the pieces that test a row's content."""
        while True:
            if self._next == ".":  # the root element, as in ElementTree and pandas
                self._ahead[-1:] = ["*", "/"]
            elif self._next not in ("/", "//"):
                self._ahead.append("//")
            while self._next in ("/", "//"):
                anywhere = self._ahead.pop() == "//"
                axis = self._axis()
                if "sibling" in axis or axis in ("following", "preceding"):
                    raise self._unstreamable(_SIBLING)
                if axis not in _DOWN or self._ahead[-2] == "(" or not re.match(rf"\*|{NAME}", self._next):
                    raise self._invalid("it must be a path down to elements, such as //item")
                self._pieces.append(f"/{'descendant' if anywhere and axis == 'child' else axis}::")
                self._node_test(axis)
                content = [*self._row_predicates()]
                if content and self._next in ("/", "//"):
                    raise self._unstreamable(_DOWNWARD)
                yield from content
            if not self._take("|"):
                return

    def _row_predicates(self) -> Iterator[int]:
        while self._next == "[":
            start, self._reads_content = len(self._pieces), False
            self._take("[")
            self._expression(0, top=True)
            if isinstance(self._sample(Expression("", tuple(self._pieces[start + 1 :]))), float):
                raise self._unstreamable("a position counts siblings, which are not kept")
            self._take("]")
            if self._reads_content:
                yield from range(start, len(self._pieces))

    def value(self, level: int, top: bool = False) -> None:
        self._use(self._expression(level, top))

    def _use(self, level: int | None) -> None:
        """The text of the nodes at this level is wanted."""
        if level == _PARENT:
            raise self._unstreamable(
                "it reads the content of a parent, of which only the name and attributes are kept"
            )
        self._reads_content |= level == 0

    def _expression(self, level: int, top: bool = False) -> int | None:
        """Gives the highest level of the resulting nodes, or None for a string, number or boolean."""
        results = [self._operand(level, top)]
        operators = set()
        while self._next in _OPERATORS:
            operators.add(self._next)
            self._take(self._next)
            results.append(self._operand(level, top))
        if operators <= {"|"}:
            levels = [result for result in results if result is not None]
            return _PARENT if _PARENT in levels else min(levels, default=None)
        for result in () if operators <= {"and", "or", "|"} else results:
            self._use(result)
        return None

    def _operand(self, level: int, top: bool) -> int | None:
        while self._take("-"):
            pass
        if re.match(r"""['"\d]|\.\d""", self._next):
            self._take(self._next)
            return None
        if self._next in ("/", "//"):
            raise self._unstreamable(
                "it leads down from the root. Start from the row: name, .//name or ../@name"
            )
        if self._take("("):
            reached = self._expression(level, top)
            self._take(")")
            if reached is None:
                return None
            self._predicates(reached)
        elif self._ahead[-2] == "(" and self._next not in _NODE_TYPES:
            self._call(level, top)
            return None
        else:
            reached = self._step(level)
        while self._next in ("/", "//"):
            if self._next == "//":
                reached = self._moved(reached, "descendant-or-self")
            self._take(self._next)
            reached = self._step(reached)
        return reached

    def _call(self, level: int, top: bool) -> None:
        function = self._next
        if function == "id" or (top and function in ("position", "last")):
            raise self._unstreamable(f"{function}() looks at siblings, which are not kept")
        self._take(function)
        self._take("(")
        if self._next == ")" and function in _READ_CONTEXT:
            self._use(level)
        while self._next not in (")", ""):
            result = self._expression(level, top)
            if function not in _IGNORE_CONTENT:
                self._use(result)
            self._take(",")
        self._take(")")

    def _step(self, level: int) -> int:
        if self._take("."):
            return level
        if self._take(".."):
            return self._moved(level, "parent")
        axis = self._axis()
        self._pieces.append(f"{axis}::")
        self._node_test(axis)
        level = self._moved(level, axis)
        self._predicates(level)
        return level

    def _predicates(self, level: int) -> None:
        while self._take("["):
            self._expression(level)
            self._take("]")

    def _axis(self) -> str:
        if self._next == "@":
            self._ahead.pop()
            return "attribute"
        if self._ahead[-2] != "::":
            return "child"
        axis, _ = self._ahead.pop(), self._ahead.pop()
        return axis

    def _node_test(self, axis: str) -> None:
        if self._ahead[-2] == "(":
            while self._next and not self._take(")"):
                self._take(self._next)
        elif not self._take("*"):
            if not re.match(NAME, self._next):
                raise self._invalid(f"a name is wanted in place of {self._next!r}")
            self._pieces.append(_Name(self._ahead.pop(), axis in ("attribute", "namespace")))

    def _moved(self, level: int, axis: str) -> int:
        if axis in ("following", "preceding") or ("sibling" in axis and level < 1):
            raise self._unstreamable(_SIBLING)
        if axis in _DOWN:
            if level < 0:
                raise self._unstreamable(_DOWNWARD)
            self._reads_content = True
            return level + (axis != "descendant-or-self")
        if axis in ("attribute", "namespace"):
            return level + 1 if level >= 0 else _PARENTS_ATTRIBUTE
        if axis == "parent":
            return max(level - 1, _PARENT)
        return _PARENT if axis.startswith("ancestor") else level

    @property
    def _next(self) -> str:
        return self._ahead[-1]

    def _take(self, token: str) -> bool:
        if taken := self._next == token:
            self._pieces.append(self._ahead.pop())
        return taken

    def _sample(self, expression: Expression) -> object:
        """Its value on an empty element, which shows its type and any unknown function."""
        try:
            return expression.compile(lambda prefix: Meaning())(etree.Element("row"))
        except etree.XPathError as error:
            raise self._invalid(str(error).lower()) from error

    def _invalid(self, reason: str) -> SurveyError:
        return SurveyError(f"{self._option} {self._written!r} is not usable as XPath 1.0: {reason}.")

    def _unstreamable(self, reason: str) -> SurveyError:
        return SurveyError(f"{self._option} {self._written!r} cannot be used on a stream: {reason}.")
