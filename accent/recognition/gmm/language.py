"""A fold's language model and decoding graph."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from accent.acoustic.baseline import BIGRAM, Baseline
from accent.acoustic.graphs import build_graph
from accent.acoustic.lm import LanguageModel, estimate_bigram, mix, read_arpa, without
from accent.errors import AccentError

log = logging.getLogger(__name__)


def language_model(
    baseline: Baseline, arpa: Path | None, texts: Iterable[Sequence[str]], weight: float
) -> LanguageModel:
    source = arpa or baseline.folder / BIGRAM
    general = read_arpa(source) if arpa or source.exists() else LanguageModel({}, {})
    return mix(general, estimate_bigram(texts), weight)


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
