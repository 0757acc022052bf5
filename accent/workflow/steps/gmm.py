"""The Kaldi recogniser's graphs and accent models, and its reports on them and on the transcripts."""

from collections.abc import Container
from pathlib import Path

from accent.acoustic.baseline import Baseline
from accent.config.asr import LmSettings
from accent.corpus.table import ALL, Table, scored_rows, training_rows
from accent.files import read_json, write_json
from accent.kaldi.archives import read_integers, stream
from accent.recognition.conditions import shared_choices
from accent.recognition.gmm.diagnostics import failures, missing_words, uncut, unusable, write_forced
from accent.recognition.gmm.language import compile_graph, language_model
from accent.recognition.gmm.speakers import SpeakerModels
from accent.recognition.overlap import KINDS, overlap_rows
from accent.recognition.pools import Pool, speakers_of
from accent.recognition.trials import adapting_rows
from accent.scoring.hypotheses import load_hypotheses
from accent.tsv import write_tsv


def build(
    table: Table,
    native: Table | None,
    fold: str,
    baseline: Path,
    lm: LmSettings,
    word_penalty: float,
    graph: Path,
    bigrams: Path,
) -> None:
    recogniser, texts, scored = Baseline(baseline), table["text"], []
    if lm.corpus_text != "all":
        texts, scored = texts[training_rows(table, fold, "adapt")], texts[scored_rows(table, fold)].tolist()
        scored += native["text"].tolist() if native and fold == ALL else []
    mixed = language_model(recogniser, lm, texts.tolist(), scored)
    compiled = compile_graph(graph, recogniser, mixed, word_penalty)
    write_json(bigrams, sorted(gram for gram in compiled.explicit if len(gram) == 2))


def adapt(
    table: Table, fold: str, baseline: Path, counts: list[Path], min_frames: float, seed: int, models: Path
) -> None:
    adapted = SpeakerModels(Baseline(baseline), counts, min_frames, None)
    speakers = speakers_of(adapting_rows(table, fold, leave_one_out=False))
    pool = Pool(speakers, adapted.seconds, adapted.least_seconds, seed)
    accents, genders = set(table["accent"].tolist()), set(table["gender"][scored_rows(table, fold)].tolist())
    adapted.save(models, shared_choices(pool, sorted(accents), sorted(genders)))


def text_overlap(
    table: Table,
    baseline: Path,
    folds: list[str],
    graphs: list[Path],
    lm: LmSettings,
    leave_one_out: bool,
    overlap: Path,
) -> None:
    listed = {
        fold: {("words", (word,)) for word in read_json(graph / "words.json")}
        | {("bigrams", tuple(pair)) for pair in read_json(graph.with_name("bigrams.json"))}
        for fold, graph in zip(folds, graphs, strict=True)
    }
    texts, lm_text = Baseline(baseline).transcripts(table), lm.corpus_text if lm.corpus_weight else ""
    write_tsv(overlap, ["source", *KINDS], overlap_rows(table, texts, listed, lm_text, leave_one_out))


def diagnose(
    table: Table,
    recognised: Table,
    baseline_table: Table | None,
    native_table: Table | None,
    baseline: Path,
    alignments: list[Path],
    hypotheses: Path,
    native: Path,
    problems: Path,
    missing: Path,
    ctm: Path,
) -> None:
    recogniser, aligned = Baseline(baseline), dict(stream(alignments, read_integers))
    tables = {"corpus": table, "baseline": baseline_table, "native": native_table}
    said = {name: recogniser.transcripts(rows) for name, rows in tables.items() if rows}
    usable: dict[str, Container[str]] = {
        "corpus": aligned,
        "baseline": recogniser.phone_sequences(),
        "native": said.get("native", {}),
    }
    found = [
        row for name, rows in tables.items() if rows for row in unusable(name, rows, usable[name], said[name])
    ]
    found += uncut(table, recognised)
    for name, rows, path in (("corpus", recognised, hypotheses), ("native", native_table or table, native)):
        found += failures(name, rows, load_hypotheses([path]))
    write_tsv(problems, ["dataset", "id", "problem"], found)
    write_tsv(
        missing,
        ["word", "count"],
        missing_words(recogniser, (words for own in said.values() for words in own.values())),
    )
    write_forced(ctm, recogniser, table, aligned)
