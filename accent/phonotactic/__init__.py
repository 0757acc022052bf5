"""Parallel phone recognition, n-gram vectors and SVMs (section 5.2 of the model-selection paper)."""
