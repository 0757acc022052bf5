"""The saved model: its folder, and what it says of new recordings."""

from accent.model.use import Answer, Model

__all__ = ["Answer", "Model"]
