"""What is known about each vocabulary: the shipped catalogue, and the user's own on top of it."""

from survey.catalog.entries import Catalog, Material, Vocabulary
from survey.catalog.files import load_catalog

__all__ = ["Catalog", "Material", "Vocabulary", "load_catalog"]
