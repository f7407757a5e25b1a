"""Where a URL goes in a site's tree, and local names that are safe and distinct on any file system."""

import re
import unicodedata
from hashlib import sha256
from urllib.parse import unquote

_DEEPEST = 24  # XML parsers limit depth, and file systems the length of a path
_LONGEST = 80
_UNSAFE = re.compile(r"[^\w.-]+|^[.-]+|\.{2,}|\.$", re.ASCII)
_DEVICE = re.compile(r"^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", re.IGNORECASE)  # reserved on Windows
_EXTENSION = re.compile(r"\.[A-Za-z0-9]{1,8}\Z")


def split(site: str, url: str) -> tuple[list[str], str]:
    """The directories below the site's own, and the name, as they are in the URL."""
    address, mark, query = url.partition("?")
    _, _, host, *directories, name = address.split("/", _DEEPEST + 3)
    # No segment of a path has a slash, so a directory for another host is never mistaken for one.
    elsewhere = [] if host == site.partition("/")[0] else [f"//{host}"]
    return [*elsewhere, *directories], (name or "index.html") + mark + query


def file_name(name: str, kind: str | None) -> str:
    """The name that suits what a mirror holds: the query before the extension, and nothing compressed."""
    path, mark, query = name.partition("?")
    if kind:
        path = re.sub(r"(?<=.)\.gz$|(?<=\.svg)z$", "", path)
    stem, extension = _stem_and_extension(path)
    if kind in ("html", "xhtml") and extension.lower() not in (".html", ".htm", ".xhtml"):
        stem, extension = path, ".html"
    return stem + mark + query + extension


class LocalNames:
    """The names in one directory."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def claim(self, name: str, identity: str) -> str:
        """`name` if it is safe and free. Otherwise what is safe of it, then `~` and a hash of `identity`."""
        stem, extension = _stem_and_extension(name)
        letters = unicodedata.normalize("NFKD", unquote(stem)).encode("ascii", "ignore").decode()
        safe = _DEVICE.sub("_", _UNSAFE.sub("_", letters[:_LONGEST]))
        local = safe + extension
        altered = local != name or not safe
        while altered or local.lower() in self._taken:
            identity = sha256(identity.encode()).hexdigest()
            local, altered = f"{safe or '_'}~{identity[:8]}{extension}", False
        self._taken.add(local.lower())
        return local


def _stem_and_extension(name: str) -> tuple[str, str]:
    extension = _EXTENSION.search(name)
    return (name[: extension.start()], extension[0]) if extension else (name, "")
