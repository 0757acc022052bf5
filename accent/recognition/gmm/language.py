"""A fold's language model and decoding graph."""

import itertools
import logging
from collections.abc import Sequence
from pathlib import Path

from accent.acoustic.baseline import BIGRAM, TEXTS, Baseline
from accent.acoustic.lm import LanguageModel, estimate_bigram, mix, read_arpa, without
from accent.config.asr import LmSettings
from accent.corpus.repeats import repeats
from accent.errors import AccentError
from accent.files import read_json
from accent.recognition.gmm.graph import build_graph

log = logging.getLogger(__name__)


def language_model(
    baseline: Baseline, settings: LmSettings, texts: Sequence[str], scored: Sequence[str]
) -> LanguageModel:
    """The general model mixed with a bigram of the corpus's `texts`. Neither gets a `scored` sentence."""

    def unseen(texts: Sequence[str]) -> list[list[str]]:
        repeating = repeats([(0, text) for text in scored], [(1, text) for text in texts])[1]
        return [baseline.words(text) for text in itertools.compress(texts, ~repeating)]

    if source := settings.arpa or next(baseline.folder.glob(BIGRAM), None):
        general = read_arpa(source)
    else:
        general = estimate_bigram(
            unseen([text for path in baseline.folder.glob(TEXTS) for text in read_json(path)])
        )
    return mix(general, estimate_bigram(unseen(texts)), settings.corpus_weight)


def compile_graph(graph: Path, baseline: Baseline, lm: LanguageModel, word_penalty: float) -> LanguageModel:
    """Returns what is left of the model without the words that have no pronunciation."""
    if not (lexicon := baseline.pronounce(lm.words)):
        raise AccentError(
            "The language model has no word with a pronunciation. Give asr.lm.arpa or transcripts, "
            "in the language of asr.lexicon."
        )
    if missing := set(lm.words) - lexicon.keys():
        log.info("Left out for lack of a pronunciation: %s", " ".join(sorted(missing)))
        lm = without(lm, missing)
    build_graph(graph, baseline.folder, lexicon, lm, baseline.phones.pause, word_penalty)
    return lm
