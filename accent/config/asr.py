"""Settings of the recogniser and its adaptation."""

from accent.config.base import ConfigPath, Section
from accent.config.corpus import CorpusSettings


class BaselineSettings(Section):
    corpus: CorpusSettings | None = None
    """Transcribed native speech on which to train the baseline recogniser."""
    model: ConfigPath | None = None
    """A Kaldi GMM model folder of your own, in place of `corpus`."""
    test_corpus: CorpusSettings | None = None
    """Native test speech that gives the baseline's own word error."""


class AsrSettings(Section):
    baseline: BaselineSettings
