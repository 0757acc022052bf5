"""Kaldi: finding or installing it, running its binaries, and its file formats."""
