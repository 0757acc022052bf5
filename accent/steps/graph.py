"""The language model and the decoding graph."""

import logging
from pathlib import Path

from accent.asr.baseline import BIGRAM, Baseline
from accent.asr.graphs import build_graph
from accent.asr.lm import LanguageModel, estimate_bigram, mix, read_arpa, without
from accent.asr.text import transcripts_of
from accent.corpus.table import Table, training_rows
from accent.errors import AccentError
from accent.files import write_json

log = logging.getLogger(__name__)


def build(
    table: Table,
    fold: str,
    baseline: Path,
    arpa: Path | None,
    corpus_weight: float,
    corpus_text: str,
    word_penalty: float,
    graph: Path,
    bigrams: Path,
) -> None:
    recogniser = Baseline(baseline)
    source = arpa or baseline / BIGRAM
    general = read_arpa(source) if arpa or source.exists() else LanguageModel({}, {})
    rows = table if corpus_text == "all" else table.where(training_rows(table, fold, "adapt"))
    lm = mix(general, estimate_bigram(transcripts_of(rows).values()), corpus_weight)
    lexicon = recogniser.pronounce(lm.words)
    if not lexicon:
        raise AccentError(
            "The language model has no word with a pronunciation. Give asr.lm.arpa or transcripts, "
            "in the language of asr.lexicon."
        )
    if missing := set(lm.words) - lexicon.keys():
        log.info("Left out for lack of a pronunciation: %s", " ".join(sorted(missing)))
        lm = without(lm, missing)
    build_graph(graph, baseline, lexicon, lm, recogniser.phones.pause, word_penalty)
    write_json(bigrams, sorted(gram for gram in lm.explicit if len(gram) == 2))
