"""Settings that say where a corpus is and what its parts are for."""

from accent.config.base import ConfigPath, Section


class CorpusSettings(Section):
    loader: str = "manifest"
    """The corpus's layout."""
    path: ConfigPath | None = None
    """The file or folder that the loader reads."""


class PartSettings(Section):
    test: list[str] | None = None
    """Parts that are scored. Default: every part."""
    train: list[str] | None = None
    """Parts that train accent identification. Default: every part."""
    adapt: list[str] | None = None
    """Parts that train accent models and give the language model text. Default: every part."""
    speaker: list[list[str]] = []
    """Sets of a test speaker's other parts, each tried for unsupervised speaker adaptation."""
