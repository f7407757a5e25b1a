"""The crawler: the only package that touches the network. `docs/architecture.md` has a map of it."""
