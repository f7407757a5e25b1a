"""The response around a document: its compression, directives and bot challenges."""
