"""The results of recognition."""

from collections import Counter
from collections.abc import Container
from pathlib import Path

from accent.asr.alignment import alignment_lexicon, segment
from accent.asr.baseline import Baseline
from accent.asr.formats import hresults, plain_id, write_forced, write_lined_up, write_transcripts
from accent.asr.text import transcripts_of
from accent.asr.wer import COUNTS
from accent.corpus.table import Table
from accent.files import read_json
from accent.kaldi.archives import read_integers, stream
from accent.selection.conditions import held_apart
from accent.selection.outcomes import load_outcomes
from accent.selection.overlap import KINDS, Item, said_by_others, shares_seen
from accent.selection.results import (
    Row,
    Scored,
    backoff_rows,
    comparison_rows,
    condition_row,
    percent,
    score,
    wer_rows,
)
from accent.tsv import write_tsv

INTERVAL = ["ci_low", "ci_high"]


def tables(
    table: Table,
    outcomes: list[Path],
    native_outcomes: list[Path],
    baseline: Path,
    alignments: list[Path],
    seed: int,
    wer: Path,
    conditions: Path,
    tests: Path,
    backoffs: Path,
    problems: Path,
    missing: Path,
    transcripts: Path,
    baseline_table: Table | None = None,
    native_table: Table | None = None,
) -> None:
    datasets = {"corpus": table, "baseline": baseline_table, "native": native_table}
    texts = {name: transcripts_of(rows) for name, rows in datasets.items() if rows}
    accented = score(load_outcomes(outcomes), table, texts["corpus"])
    native = score(load_outcomes(native_outcomes), native_table, texts["native"]) if native_table else {}
    scored = [*accented.values(), *native.values()]

    header = ["condition", "accent", "words", "errors", "wer", *INTERVAL]
    write_tsv(wer, header, (row for one in scored for row in wer_rows(one, seed)))
    header = ["condition", "description", "own_seconds", "others_seconds", *COUNTS[1:], "failed", "reduction"]
    write_tsv(conditions, header, (condition_row(one, scored[0]) for one in scored))
    write_tsv(tests, ["condition", "against", "difference", *INTERVAL, "p"], comparison_rows(accented, seed))
    header = ["condition", "fold", "accent", "gender", "speakers", "used"]
    write_tsv(backoffs, header, (row for one in scored for row in backoff_rows(one)))

    recogniser, aligned = Baseline(baseline), dict(stream(alignments, read_integers))
    usable: dict[str, Container[str]] = {
        "corpus": aligned,
        "baseline": recogniser.phone_sequences(),
        "native": texts.get("native", {}),
    }
    found: list[Row] = [
        [dataset, name, "will not align" if key in texts[dataset] else "no transcript"]
        for dataset, rows in datasets.items()
        if rows
        for key, name in zip(rows["key"].tolist(), rows["id"], strict=True)
        if key not in usable[dataset]
    ]
    found += [
        ["native" if one.name in native else "corpus", name, f"decode failed in {one.name}"]
        for one in scored
        for name, words in zip(one.rows["id"], one.hypotheses, strict=True)
        if words is None
    ]
    write_tsv(problems, ["dataset", "id", "problem"], found)
    spoken = Counter(word for own in texts.values() for words in own.values() for word in words)
    lacking = sorted(
        spoken.keys() - recogniser.pronounce(spoken).keys(), key=lambda word: (-spoken[word], word)
    )
    write_tsv(missing, ["word", "count"], ((word, spoken[word]) for word in lacking))

    transcripts.mkdir()
    for one in scored:
        _write_condition(transcripts, one, texts["native" if one.name in native else "corpus"])
    summary = "\n".join(hresults(one.name, one.counts) for one in scored)
    (transcripts / "summary.txt").write_text(summary)
    said, names = texts["corpus"], map(plain_id, table.find(list(aligned))["id"])
    lexicon = alignment_lexicon(recogniser, said.values())
    forced = {
        name: (segment(recogniser, aligned[key], said[key], lexicon), said[key])
        for name, key in zip(names, aligned, strict=True)
    }
    write_forced(transcripts / "forced", forced, recogniser.phones.names, recogniser.front_end.frame_seconds)


def _write_condition(folder: Path, scored: Scored, texts: dict[str, list[str]]) -> None:
    names = [plain_id(name) for name in scored.rows["id"]]
    speakers = dict(zip(names, scored.rows["speaker_key"], strict=True))
    heard = {name: words or [] for name, words in zip(names, scored.hypotheses, strict=True)}
    write_transcripts(folder / scored.name, heard, speakers, "rec")
    write_lined_up(folder / f"{scored.name}.align", dict(zip(names, scored.pairs, strict=True)))
    if reference := {"B0": "reference", "native": "native-reference"}.get(scored.name):
        said = {name: texts[key] for name, key in zip(names, scored.rows["key"], strict=True)}
        write_transcripts(folder / reference, said, speakers, "lab")


def text_overlap(
    table: Table,
    folds: list[str],
    graphs: list[Path],
    bigrams: list[Path],
    lm_has_all_text: bool,
    lm_has_corpus_text: bool,
    leave_one_out: bool,
    overlap: Path,
) -> None:
    texts = transcripts_of(table)
    table = table.find(list(texts))
    fold = dict(zip(texts, map(str, table["fold"]), strict=True))
    tested = {key: texts[key] for key in table["key"][table["test"] & (table["fold"] >= 0)].tolist()}
    adapting = table["key"][table["adapt"]].tolist()
    listed: dict[str, set[Item]] = {
        name: {("words", (word,)) for word in read_json(graph / "words.json")}
        | {("bigrams", tuple(pair)) for pair in read_json(pairs)}
        for name, graph, pairs in zip(folds, graphs, bigrams, strict=True)
    }
    in_training = said_by_others(texts, adapting, fold)

    def in_lm(key: str, item: Item) -> bool:
        if item[0] == "utterances":
            return lm_has_corpus_text and (lm_has_all_text or in_training(key, item))
        return item in listed[fold[key]]

    unit = dict(zip(texts, held_apart(table), strict=True)) if leave_one_out else fold
    sources = {"lm": in_lm, "adaptation": said_by_others(texts, adapting, unit)}
    rows = [[source, *map(percent, shares_seen(tested, seen))] for source, seen in sources.items()]
    write_tsv(overlap, ["source", *KINDS], rows)
