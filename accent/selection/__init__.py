"""Model selection: which adapted recogniser decodes whom in each condition."""
