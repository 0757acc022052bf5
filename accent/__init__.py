"""Accent identification and accent-adapted speech recognition."""

__version__ = "0.2.0"
