"""Corpora: the utterance table, audio, folds and checks."""
