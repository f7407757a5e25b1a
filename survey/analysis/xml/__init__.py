"""XML: judging well-formedness, and reading names, facts, links and resources from the tree."""
