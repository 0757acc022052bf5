"""The datasets of an experiment, as far as they are known before any audio is decoded."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from accent.config import Settings
from accent.config.asr import AsrSettings
from accent.corpus.clips import CLIPS, LIMITS, clipped_speakers
from accent.corpus.contradictions import among_rows, heard_before, in_folds
from accent.corpus.cuts import layout, pieces_of
from accent.corpus.dataset import Dataset
from accent.corpus.folds import deal
from accent.corpus.pace import least_seconds
from accent.corpus.probing import Headers
from accent.corpus.rows import Row, grouped, unify_labels
from accent.corpus.selection import roles
from accent.corpus.sides import adapting_seconds, plan_sides, shared_rows
from accent.corpus.source import Source, read_corpus
from accent.corpus.table import Table, column, tested_rows
from accent.corpus.views import Piece
from accent.errors import AccentError, stop
from accent.files import digest

SHARD_SECONDS = 45 * 60
# A shard's job reads the whole table, and some read a file of every shard. So past this, shards get longer.
MOST_SHARDS = 64
AUDIO = ("key", "path", "recipe", "stamp", "start", "end", "channel")
LABELS = ("id", "speaker", "speaker_key", "accent", "gender", "text", "part", "group", "fold", "fold_name")
COLUMNS = (*AUDIO, *LABELS, "seconds", "shard", "place", "skippable")


def _number_folds(rows: Sequence[Row], count: int, seed: int) -> int:
    """Give each row its fold, and return how many speakers an accent needs for that."""
    if names := {row.fold_name for row in rows} - {""}:
        if len(names) < 2:
            raise AccentError(
                f"Every speaker is in fold {min(names)}. Give two folds or more, or drop the column."
            )
        order = {name: at for at, name in enumerate(sorted(names, key=lambda name: (len(name), name)))}
        for row in rows:
            row.fold = order[row.fold_name]
        return 0

    def unit(row: Row) -> str:
        return f"group {row.group}" if row.group else row.speaker_key

    units: dict[str, list[tuple[str, str]]] = {}
    for first, *_ in grouped(rows, "speaker").values():
        units.setdefault(unit(first), []).append((first.accent, first.gender))
    if len(units) < count and any(row.group for row in rows):
        raise AccentError(f"The corpus has {len(units)} groups, too few for {count} folds. Lower `folds`.")
    folds = deal(units, count, seed)
    for row in rows:
        row.fold = folds[unit(row)]
        row.fold_name = str(row.fold)
    return count


def _add_test_corpus(source: Source, test: Source) -> None:
    if source.synthetic != test.synthetic:
        raise AccentError("test_corpus: the demo cannot be mixed with real speech.")
    unify_labels(source.rows + test.rows)
    for name in ("speaker", "group"):
        training = {getattr(row, name) for row in source.rows} - {""}
        stop(
            [
                f'{own[0].place}: test {name} "{label}" is in the training corpus too. '
                "Remove or rename one of them."
                for label, own in grouped(test.rows, name).items()
                if label in training
            ]
        )
    prefix = "test/" if {row.id for row in source.rows} & {row.id for row in test.rows} else ""
    for row in source.rows:
        row.fold_name = "train"
    for row in test.rows:
        row.id, row.fold, row.fold_name = prefix + row.id, 0, "test"
    source.rows += test.rows
    source.left_out.extend((prefix + name, path, reason) for name, path, reason in test.left_out)
    source.rates |= test.rates
    source.notes += test.notes


def make_dataset(
    source: Source, rate: int, parts: Mapping[str, set[str]], needs_text: bool = False
) -> Dataset:
    rows = sorted(source.rows, key=lambda row: row.key)
    speakers = list(grouped(rows, "speaker").values())
    count = min(len(speakers), MOST_SHARDS, math.ceil(sum(row.seconds for row in rows) / SHARD_SECONDS) or 1)
    for at, own in enumerate(speakers):
        for row in own:
            row.shard = f"{at * count // len(speakers):03d}"
    columns = {name: column(name, [getattr(row, name) for row in rows]) for name in COLUMNS}
    for role in ("test", "train", "adapt"):
        columns[role] = np.array([role not in parts or row.part in parts[role] for row in rows])
    problems = ["there is no transcript" if needs_text and not row.text else "" for row in rows]
    least = [least_seconds(row.text, row.seconds) for row in rows]
    table = Table({**columns, "problem": problems, "least_seconds": least})
    shards = sorted({row.shard for row in rows})
    dataset = Dataset(table, shards, {}, source.synthetic, source.left_out, notes=source.notes)
    for shard, place in dataset.places.items():
        dataset.audio[shard] = digest([rate, *(table[name][place].tolist() for name in AUDIO)])
    return dataset


def with_folds(source: Source, settings: Settings, rate: int) -> Dataset:
    parts = roles(source.rows, settings.parts)
    source.rows = rows = list(source.sift(source.rows))
    stop(list(among_rows(rows, labelled=True)))
    least = 0 if settings.test_corpus else _number_folds(rows, settings.folds, settings.seed)
    dataset = make_dataset(source, rate, parts)
    folds = sorted({row.fold for row in rows} - {-1})
    stop(list(in_folds(dataset.rows, folds, sorted({row.accent for row in rows}), least)))
    return dataset


def _cuts(corpus: Dataset, chunk: float | None) -> Dataset | None:
    groups = layout(corpus.rows, chunk)
    if all(len(group.rows) == group.pieces == 1 for group in groups):
        return None
    pieces = [piece for group in groups for piece in pieces_of(corpus.rows, group)]
    return corpus.view(pieces, [chunk, corpus.digest(["part"])])


def _clips(corpus: Dataset, cuts: Dataset | None, seed: int) -> Dataset:
    """Only the shards of the speakers who get any. Their longest clips stand for all."""
    people = clipped_speakers(corpus.rows)
    pieces = [Piece([key], LIMITS[-1], LIMITS[-1], {"clip": LIMITS[-1]}) for key in people["key"].tolist()]
    view = corpus.view(pieces, [seed, pieces, (cuts or corpus).digest(["train", "test"])])
    return replace(view, shards=sorted(set(people["shard"].tolist())))


def _unseen_text(corpus: Dataset, asr: AsrSettings) -> Dataset | None:
    """Keep scored sentences from adapting: by the corpus's `adapt` column, or by the view returned."""
    rows, leave_one_out = corpus.rows, asr.adaptation.speakers == "others"
    scored, repeating = shared_rows(rows, leave_one_out)
    left = adapting_seconds(rows.where(~repeating))
    if left < adapting_seconds(rows) / 2:
        pieces = plan_sides(rows, scored | repeating, leave_one_out, can_cut=bool(asr.baseline))
        sides = corpus.view(pieces, [corpus.digest([]), pieces])
        if adapting_seconds(sides.rows) > left and tested_rows(sides.rows).any():
            corpus.notes.append(
                f"{np.sum(scored | repeating):,} rows share their sentences with other speakers, so word "
                "error is counted on one half of that text and only the other half adapts."
            )
            return sides
    if repeating.any():
        rows["adapt"][repeating] = False
        corpus.notes.append(
            f"{repeating.sum():,} rows repeat a scored sentence, so they adapt no recogniser."
        )
    return None


def choose_rate(sources: Iterable[Source]) -> int:
    """The lowest rate in the experiment, so that bandwidth cannot give a label away."""
    return 8000 if any(rate < 16000 for source in sources for rate in source.rates) else 16000


def plan_datasets(settings: Settings, headers: Headers | None = None) -> tuple[dict[str, Dataset], int]:
    corpus = read_corpus(settings.corpus, headers, settings.parts)
    if settings.test_corpus:
        _add_test_corpus(corpus, read_corpus(settings.test_corpus, headers, settings.parts))
    baseline = settings.asr.baseline if settings.asr else None
    named = {"baseline": baseline.corpus, "native": baseline.test_corpus} if baseline else {}
    others = {name: read_corpus(other, headers) for name, other in named.items() if other}
    rate = settings.rate or choose_rate([corpus, *others.values()])
    datasets = {"corpus": with_folds(corpus, settings, rate)}
    asr = settings.asr
    if (
        asr
        and asr.adapts
        and asr.lm.corpus_text != "all"
        and (sides := _unseen_text(datasets["corpus"], asr))
    ):
        datasets["sides"] = sides
    if cuts := _cuts(datasets["corpus"], settings.chunk_seconds):
        datasets["cuts"] = cuts
    datasets[CLIPS] = _clips(datasets["corpus"], cuts, settings.seed)
    for name, source in others.items():
        stop(list(among_rows(source.rows, labelled=False)))
        datasets[name] = make_dataset(source, rate, {}, needs_text=True)
    if "baseline" in others and not corpus.synthetic:
        tested = corpus.rows + (others["native"].rows if "native" in others else [])
        stop(list(heard_before(tested, others["baseline"].rows)))
    return datasets, rate
