"""A document as text, before any parser: its form, prolog and namespace names."""
