"""Accent identification and accent-adapted speech recognition."""

__version__ = "0.1.0"
