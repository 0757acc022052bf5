"""Accent identification from speech that is aligned with its transcript."""
