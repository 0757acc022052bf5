"""The saved model: its folder, and what it says of new recordings."""

from accent.model.hearing import Answer
from accent.model.use import Model

__all__ = ["Answer", "Model"]
