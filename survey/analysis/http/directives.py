"""What a document or its headers ask of a visitor: robots directives, and refreshes."""

import re
from dataclasses import dataclass

from survey.urls import resolve

ROBOT_NAMES = ("robots", "nssurvey")
PROMPT_REFRESH = 5  # seconds; a page that waits longer means to be read

# These take a value after a colon, so they could be mistaken for the name of a crawler.
_VALUED = re.compile(r"(?:max-[a-z-]+|unavailable_after)\s*:[^,]*|\d+:\d+")
_WORD = re.compile(r"([\w*.-]+)\s*(:?)")
# The HTML standard's "shared declarative refresh steps".
_REFRESH = re.compile(
    r"""\s*(\d{0,9})[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.I | re.S
)


@dataclass(slots=True)
class RobotsDirectives:
    index: bool = True
    follow: bool = True

    def obey(self, directives: str) -> None:
        """Take in one `meta` element or X-Robots-Tag, where `name:` addresses what follows to one crawler."""
        addressed = True
        for word, colon in _WORD.findall(_VALUED.sub("", directives[:2000].lower())):
            if colon:
                addressed = word in (*ROBOT_NAMES, "*")
            elif addressed:
                self.index &= word not in ("noindex", "none")
                self.follow &= word not in ("nofollow", "none")


def refresh_of(instruction: str) -> tuple[str, bool]:
    """The href in a Refresh header or `meta refresh`, or "", and whether it is followed promptly."""
    match = _REFRESH.match(instruction.strip())
    if not match:
        return "", False
    return (match[2] or match[3] or match[4] or "").strip(), int(match[1] or 0) <= PROMPT_REFRESH


def redirect_in(instruction: str | None, url: str, base: str) -> str | None:
    """Where a refresh takes the visitor of `url`, when it amounts to a redirect."""
    href, prompt = refresh_of(instruction) if instruction else ("", False)
    target = resolve(base, href) if href and prompt else None
    return target if target and target != resolve(url, "") else None
