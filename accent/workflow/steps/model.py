"""The saved model."""

from pathlib import Path

from accent.corpus.cuts import PieceLength
from accent.corpus.spans import load_spans
from accent.corpus.stored import StoredSpeech
from accent.corpus.table import Table, training_rows
from accent.files import link
from accent.model.folder import Contents, best_first, least_seconds, write
from accent.tsv import read_tsv


def learn_languages(
    table: Table,
    fold: str,
    waves: list[Path],
    spans: list[Path],
    whisper: Path,
    part: str,
    rate: int,
    language: Path,
    threads: int,
) -> None:
    from accent.recognition.neural.languages import learn, sample

    language.mkdir(parents=True, exist_ok=True)
    speech = StoredSpeech(table, waves, rate, load_spans(spans))(sample(table, fold))
    if learn(whisper, part, speech, language, threads) and part == language.name:
        link(whisper, language)


def save(
    table: Table,
    fold: str,
    parts: dict[str, Path],
    recognisers: list[str],
    wer: Path | None,
    rate: int,
    synthetic: bool,
    chunk: float | None,
    model: Path,
) -> None:
    least = least_seconds(table["seconds"][training_rows(table, fold)])
    recognisers = best_first(recognisers, read_tsv(wer) if wer else [])
    write(model, parts, Contents(rate, sorted(parts), synthetic, PieceLength.of(chunk), recognisers, least))
