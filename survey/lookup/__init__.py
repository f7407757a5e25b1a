"""Looks up the most used namespace URIs and the catalogue's news feeds, for the directory alone."""

from survey.lookup.fetching import NAMESPACES, look_up

__all__ = ["NAMESPACES", "look_up"]
