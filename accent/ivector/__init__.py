"""The i-vector family: features, UBM, total-variability extractor, and the voters on top."""
