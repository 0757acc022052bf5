"""The neural recogniser before it decodes: fetching, the shared half of the encoder, and training."""

from pathlib import Path
from typing import Annotated

from accent.corpus.table import Speech, Table
from accent.identification.fusion.model import probabilities_of
from accent.identification.scores import held_out_scores, load_scores
from accent.kaldi.waves import stream_waves
from accent.recognition.neural import store
from accent.recognition.neural.cache import write_cache
from accent.recognition.neural.fold import Fold
from accent.recognition.neural.whisper import Whisper
from accent.recognition.trials import adapting_rows


def fetch(source: str, whisper: Path) -> None:
    store.fetch(source, whisper)


def cache(
    whisper: Path, language: str, waves: Path, keys: list[str], rate: int, cache: Path, threads: int
) -> None:
    speech = ((key, Speech(samples, rate)) for key, samples in stream_waves([waves], set(keys)))
    write_cache(Whisper(whisper, language), speech, cache, threads)


def _fold(
    table: Table,
    whisper: Path,
    language: str,
    caches: list[Path],
    fold: str,
    rules: tuple[str, str],
    seed: int,
) -> Fold:
    return Fold(Whisper(whisper, language), adapting_rows(table, fold, False), caches, rules, seed)


OwnFold = Annotated[Fold, _fold]


def train(own: OwnFold, whose: str, accents: list[str], adapters: Path, scratch: Path, threads: int) -> None:
    wanted = own.of_accents(accents) if whose == "accents" else {"pooled": own.everyone.weights}
    own.train(wanted, adapters, scratch, threads)


def choose(
    own: OwnFold,
    identified: Table,
    scores: Path | None,
    pooled: Path,
    best: Path,
    scratch: Path,
    threads: int,
) -> None:
    heard_as: list[dict[str, float]] = [{}] * len(own.rows)
    if scores and len(own.rows):
        fused = load_scores(scores)[0]
        rows = probabilities_of(held_out_scores(fused, identified, own.rows))
        heard_as = [dict(zip(fused.accents.tolist(), row, strict=True)) for row in rows.tolist()]
    own.best(pooled, heard_as, scratch, threads).save(best)
