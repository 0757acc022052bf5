"""What a family of accent identifiers is: one record, and the classifier that its `load` returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from accent.corpus.table import Speech
from accent.identification.scores import Systems
from accent.plugins import Prepared

if TYPE_CHECKING:
    from accent.corpus.experiment import Experiment

Reader = Callable[[Sequence[str]], Sequence[Any]]  # from rows' keys to what is observed of them


@dataclass(frozen=True)
class Family:
    """Functions are named as `module:function`, and also get whatever they name of `prepared`."""

    # `fit(rows, read, folder)` writes a model of the training `rows`, clips among them. It may return their
    # out-of-sample `Systems`. If it does not, it is fitted again for each inner fold.
    fit: str
    load: str  # `load(folder)` returns a `Classifier`
    title: str = ""  # what the report calls it
    needs_text: bool = False
    needs_baseline: bool = False
    needs_extra: bool = False  # PyTorch and transformers
    supplied_by: str | None = None  # the setting by which the user hands it what it observes
    has_vectors: bool = False  # its classifier has `vectors`
    fits_on: str | None = None  # a view, if not the one on which it is tested
    # Without the following, `read` gives `Speech`. A family whose observations are costly has `rules` that
    # store them, and `stored(keys)` reads those.
    rules: tuple[str, ...] = ()
    stored: str | None = None
    prepared: Callable[[Experiment, str], Prepared] = lambda experiment, fold: Prepared()

    @property
    def hears_any_speech(self) -> bool:
        return not (self.needs_text or self.supplied_by)


class Classifier:
    """A loaded family. It scores the test rows and new recordings alike, and no row depends on another."""

    def observe(self, speech: Sequence[Speech], threads: int = 1) -> Sequence[Any]:
        """What `classify` takes of each utterance."""
        return speech

    def classify(self, observed: Sequence[Any]) -> Systems:
        """The headline system first, under the family's name, then any members as `family/member`."""
        raise NotImplementedError

    def vectors(self, observed: Sequence[Any]) -> np.ndarray:
        """(utterances, dimensions) that owe nothing to the labels. They are handed to the user, and tell
        whether speech is like any known accent."""
        raise NotImplementedError
