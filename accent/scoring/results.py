"""All of scoring's result files."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from importlib import metadata
from pathlib import Path

from accent.config.scoring import ScoringSettings
from accent.corpus.rows import plain
from accent.corpus.table import Table
from accent.corpus.text import UNSPACED, language_of
from accent.errors import AccentError
from accent.scoring import RECORD, TRANSCRIPTS
from accent.scoring.choice import choose
from accent.scoring.formats import hresults, plain_id, write_lined_up, write_transcripts
from accent.scoring.gaps import GAP_TEST, RATE, gap_rows, rate_cells, rate_rows
from accent.scoring.hypotheses import Hypotheses
from accent.scoring.normaliser import normaliser
from accent.scoring.pairs import PAIRED_TEST, accent_pair_rows, baselines, pair_rows
from accent.scoring.scored import EVERYONE, UNLABELLED, References, Row, Scored, score
from accent.scoring.statistics import percent
from accent.scoring.wer import COUNTS
from accent.scoring.worst import speaker_rows, utterance_rows, word_rows
from accent.tsv import write_tsv

COLUMNS = {
    "wer.tsv": ["condition", "accent", *RATE],
    "conditions.tsv": [
        *("condition", "description", "own_seconds", "others_seconds", *COUNTS[1:]),
        *("failed", "reduction", "empty", "extra"),
    ],
    "wer_gaps.tsv": ["condition", "accent", *GAP_TEST],
    "wer_by.tsv": ["condition", "column", "value", *RATE],
    "wer_gaps_by.tsv": ["condition", "column", "value", *GAP_TEST],
    "wer_tests.tsv": ["condition", "against", *PAIRED_TEST, "p_corrected"],
    "wer_tests_by_accent.tsv": ["condition", "against", "accent", *PAIRED_TEST, "note"],
    "wer_choice.tsv": ["by_accent", "single", *PAIRED_TEST],
    "wer_choices.tsv": ["fold", "accent", "condition", "speakers"],
    "wer_words.tsv": [
        *("condition", "accent", "word", "said", "lost", "speakers"),
        *("rate", "others_said", "others_rate", "heard_as"),
    ],
    "wer_speakers.tsv": ["condition", "speaker", "accent", "words", "errors", "wer"],
    "wer_utterances.tsv": [
        "condition",
        "id",
        "speaker",
        "accent",
        "words",
        "errors",
        "reference",
        "hypothesis",
    ],
    "wer_problems.tsv": ["condition", "id", "problem"],
}
REFERENCES = ("reference", "native-reference")


def check_names(systems: Iterable[str]) -> None:
    """Each name is also that of files in `transcripts/`."""
    taken = {*REFERENCES, "summary", "forced", "", ".", ".."}
    for name in systems:
        if name.casefold() in taken or len(plain_id(name)) > 200:
            raise AccentError(
                f'A system cannot be called "{name}": the name is taken or too long. Give it another.'
            )
        taken.add(name.casefold())


def _reference_accent(wanted: str | None, references: References) -> str | None:
    known = {plain(label): label for label in references.accents.categories if label != UNLABELLED}
    if wanted and plain(wanted) not in known:
        listed = ", ".join(list(known.values())[:30]) or "none"
        raise AccentError(f'No reference has the reference accent "{wanted}". They have: {listed}.')
    return known[plain(wanted)] if wanted else None


def _condition_row(one: Scored, peers: Sequence[Scored]) -> Row:
    own, problems = one.hypotheses, Counter(problem for _, problem in one.problems())
    bases = baselines(peers) if own.supplied else [peer for peer in peers if peer.name == own.baseline]
    before = bases[0].errors.sum() if bases else 0
    return [
        *(own.system, own.description, own.own_seconds, own.others_seconds, *one.counts[:, 1:].sum(axis=0)),
        *(problems["missing"], percent(1 - one.errors.sum() / before) if before else None),
        *(problems["empty"], problems["extra"]),
    ]


def _each(scored: Sequence[Scored], rows: Callable[[Scored], Iterable[Iterable[object]]]) -> list[Row]:
    return [[one.name, *row] for one in scored for row in rows(one)]


def _tables(sets: Sequence[list[Scored]], settings: ScoringSettings, seed: int) -> dict[str, list[Row]]:
    main, everything = sets[0], [one for scored in sets for one in scored]
    references = main[0].references
    against = _reference_accent(settings.reference_accent, references)
    by = {name: references.labels(name) for name in settings.by}
    choice, choices = choose([one for one in main if one.hypotheses.supplied], seed)
    wordless: list[Row] = [["", name, "no reference words"] for name in references.wordless]
    return {
        "wer.tsv": _each(
            everything, lambda one: [[EVERYONE, *rate_cells(one)], *rate_rows(one, one.references.accents)]
        ),
        "conditions.tsv": [_condition_row(one, scored) for scored in sets for one in scored],
        "wer_gaps.tsv": _each(main, lambda one: gap_rows(one, references.accents, against)),
        "wer_by.tsv": _each(
            main, lambda one: ([name, *row] for name in by for row in rate_rows(one, by[name]))
        ),
        "wer_gaps_by.tsv": _each(
            main, lambda one: ([name, *row] for name in by for row in gap_rows(one, by[name]))
        ),
        "wer_tests.tsv": list(pair_rows(main, seed)),
        "wer_tests_by_accent.tsv": list(accent_pair_rows(main, seed)),
        "wer_choice.tsv": choice,
        "wer_choices.tsv": choices,
        "wer_words.tsv": _each(main, word_rows),
        "wer_speakers.tsv": _each(main, speaker_rows),
        "wer_utterances.tsv": _each(main, utterance_rows),
        "wer_problems.tsv": wordless + _each(everything, Scored.problems),
    }


def _write_texts(folder: Path, sets: Sequence[list[Scored]]) -> None:
    folder.mkdir(exist_ok=True)
    for scored, stem in zip(sets, REFERENCES, strict=False):
        references = scored[0].references
        names, speakers = list(map(plain_id, references.rows["id"])), references.rows["speaker_key"].tolist()
        write_transcripts(folder / stem, dict(zip(names, references.texts, strict=True)), speakers, "lab")
        for one in scored:
            stem = plain_id(one.name)
            write_transcripts(folder / stem, dict(zip(names, one.texts, strict=True)), speakers, "rec")
            write_lined_up(
                folder / f"{stem}.align", ((name, one.alignment.pairs(at)) for at, name in enumerate(names))
            )
    summaries = (hresults(one.name, one.counts) for scored in sets for one in scored)
    (folder / "summary.txt").write_text("\n".join(summaries), encoding="utf-8")


def _record(scored: Sequence[Scored], settings: ScoringSettings, language: str) -> dict[str, object]:
    references, standard = scored[0].references, settings.normaliser == "standard"
    return {
        "normaliser": settings.normaliser,
        "language": language,
        "language_given": bool(settings.language),
        "english_rules": f"whisper-normalizer {metadata.version('whisper-normalizer')}"
        if language == "en"
        else None,
        "by_character": standard and any(map(UNSPACED.search, references.texts)),
        "utterances": len(references.texts),
        "without_words": len(references.wordless),
        "baselines": [one.name for one in baselines(scored)],
        "supplied": [one.name for one in scored if one.hypotheses.supplied],
    }


def write_results(
    folder: Path,
    references: Table,
    systems: Sequence[Hypotheses],
    settings: ScoringSettings,
    seed: int,
    native: tuple[Table, Sequence[Hypotheses]] | None = None,
) -> None:
    """Write `accent.scoring.FILES`. `native` is a second test set, whose own systems get only a total."""
    given = [(references, systems)]
    if native and native[1]:
        given.append(
            (Table({name: it for name, it in native[0].columns.items() if name != "accent"}), native[1])
        )
    check_names(one.system for _, own in given for one in own)
    if lacking := [name for name in settings.by if name not in references.columns]:
        raise AccentError(f'The references have no column "{lacking[0]}" by which to break word error down.')
    language = language_of(references["text"], settings)
    normalise, sets = normaliser(settings.normaliser, language), []
    for table, own in given:
        ready = References(table, normalise)
        sets.append([score(one, ready) for one in own])
    tables = _tables(sets, settings, seed)
    folder.mkdir(parents=True, exist_ok=True)
    for name, header in COLUMNS.items():
        write_tsv(folder / name, header, tables[name])
    (folder / RECORD).write_text(json.dumps(_record(sets[0], settings, language), indent=2))
    _write_texts(folder / TRANSCRIPTS, sets)
