"""The datasets of an experiment, as far as they are known before any audio is decoded."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from accent.config import Settings
from accent.config.asr import AsrSettings
from accent.config.corpus import CorpusSettings
from accent.corpus.clips import CLIPS, LIMITS, clipped_speakers
from accent.corpus.contradictions import MAX_ROWS, among_rows, heard_before, in_folds
from accent.corpus.cuts import layout, pieces_of
from accent.corpus.folds import deal
from accent.corpus.loading import load_rows
from accent.corpus.pace import least_seconds
from accent.corpus.probing import probe
from accent.corpus.rows import Row, grouped, unify_labels
from accent.corpus.selection import cap, kept, roles, select
from accent.corpus.sides import adapting_seconds, plan_sides, shared_rows
from accent.corpus.table import Table, tested_rows
from accent.corpus.views import Piece, view_table
from accent.errors import AccentError, stop
from accent.files import digest

SHARD_SECONDS = 45 * 60
AUDIO = ("key", "path", "recipe", "stamp", "start", "end", "channel")
LABELS = ("id", "speaker", "speaker_key", "accent", "gender", "text", "part", "group", "fold", "fold_name")
COLUMNS = (*AUDIO, *LABELS, "seconds", "shard", "place", "skippable")


@dataclass(frozen=True)
class Dataset:
    rows: Table  # bad rows are still among them, and `seconds` is an estimate
    shards: list[str]
    audio: dict[str, str]  # for each shard, a digest of all that decides its samples
    synthetic: bool = False
    left_out: list[tuple[str, str, str]] = field(default_factory=list)  # id, path and reason
    origin: "Dataset | None" = None  # the dataset of which this is a view
    pieces: list[Piece] = field(default_factory=list)  # of a view
    notes: list[str] = field(default_factory=list)  # what the user should know of how it was read
    _digests: dict[str, str] = field(default_factory=dict)

    def digest(self, columns: Iterable[str]) -> str:
        """Changes with these columns, with the audio and with whatever decides which rows are rejected."""
        if self.origin:
            return digest([self.audio, self.origin.digest(columns)])
        names = ["problem", "least_seconds", *sorted(self.rows.columns.keys() & set(columns))]
        for name in set(names) - set(self._digests):
            self._digests[name] = digest(self.rows[name].tolist())
        return digest([self.audio, [self._digests[name] for name in names]])

    def view(self, pieces: list[Piece], shape: object) -> "Dataset":
        """The pieces that the estimated lengths give. A job finds the true ones, which `shape` decides."""
        audio = dict.fromkeys(self.shards, digest(shape))
        return Dataset(
            view_table(self.rows, pieces), self.shards, audio, self.synthetic, origin=self, pieces=pieces
        )

    def whole_digest(self) -> str:
        return digest([self.digest(self.rows.columns), self.left_out])

    def audio_mb(self, shard: str) -> int:
        """Memory for the shard's longest recording: a few float copies of two channels at 16 kHz."""
        own = self.rows["shard"] == shard
        return int((self.rows["start"] + self.rows["seconds"])[own].max() * 0.4)

    def seconds(self, shard: str) -> float:
        return float(self.rows["seconds"][self.rows["shard"] == shard].sum())


@dataclass
class Source:
    """The rows of one corpus, or of a training corpus and its test corpus."""

    rows: list[Row]
    synthetic: bool
    rates: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def read_corpus(corpus: CorpusSettings) -> Source:
    notes: list[str] = []
    rows = load_rows(corpus, notes)
    notes += select(rows, corpus)
    if not kept(rows):
        raise AccentError(f"Every row of {corpus.path} is left out. The first: {rows[0].left_out}.")
    if not corpus.max_minutes_per_speaker:
        _within_limit(rows)
    source = Source(rows, synthetic=corpus.loader == "demo", notes=notes)
    source.rates = set() if source.synthetic else probe(kept(rows))
    if corpus.max_minutes_per_speaker:
        cap(rows, corpus.max_minutes_per_speaker)
        _within_limit(rows)
    return source


def _within_limit(rows: Sequence[Row]) -> None:
    if (count := len(kept(rows))) > MAX_ROWS:
        raise AccentError(
            f"The corpus has {count:,} rows, and the limit is {MAX_ROWS:,}. Use `max_minutes_per_speaker`."
        )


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
        training = {getattr(row, name) for row in kept(source.rows)} - {""}
        stop(
            [
                f'{own[0].place}: test {name} "{label}" is in the training corpus too. '
                "Remove or rename one of them."
                for label, own in grouped(kept(test.rows), name).items()
                if label in training
            ]
        )
    prefix = "test/" if {row.id for row in source.rows} & {row.id for row in test.rows} else ""
    for row in source.rows:
        row.fold_name = "train"
    for row in test.rows:
        row.id, row.fold, row.fold_name = prefix + row.id, 0, "test"
    source.rows += test.rows
    source.rates |= test.rates
    source.notes += test.notes


def make_dataset(
    source: Source, rate: int, parts: Mapping[str, set[str]], needs_text: bool = False
) -> Dataset:
    rows = sorted(kept(source.rows), key=lambda row: row.key)
    speakers = list(grouped(rows, "speaker").values())
    count = min(len(speakers), max(1, math.ceil(sum(row.seconds for row in rows) / SHARD_SECONDS)))
    for at, own in enumerate(speakers):
        for row in own:
            row.shard = f"{at * count // len(speakers):03d}"
    columns = {name: [getattr(row, name) for row in rows] for name in COLUMNS}
    for role in ("test", "train", "adapt"):
        columns[role] = [role not in parts or row.part in parts[role] for row in rows]
    columns["problem"] = ["there is no transcript" if needs_text and not row.text else "" for row in rows]
    columns["least_seconds"] = [least_seconds(row.text, row.seconds) for row in rows]
    table = Table(columns)
    shards = sorted(set(columns["shard"]), key=int)
    masks = {shard: table["shard"] == shard for shard in shards}
    audio = {
        shard: digest([rate, *(table[name][masks[shard]].tolist() for name in AUDIO)]) for shard in shards
    }
    left_out = sorted((row.id, row.path, row.left_out) for row in source.rows if row.left_out)
    return Dataset(table, shards, audio, source.synthetic, left_out, notes=source.notes)


def with_folds(source: Source, settings: Settings, rate: int) -> Dataset:
    parts = roles(source.rows, settings.parts)
    rows = kept(source.rows)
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
    return replace(view, shards=sorted(set(people["shard"].tolist()), key=int))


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


def plan_datasets(settings: Settings) -> tuple[dict[str, Dataset], int]:
    corpus = read_corpus(settings.corpus)
    if settings.test_corpus:
        _add_test_corpus(corpus, read_corpus(settings.test_corpus))
    baseline = settings.asr.baseline if settings.asr else None
    named = {"baseline": baseline.corpus, "native": baseline.test_corpus} if baseline else {}
    others = {name: read_corpus(other) for name, other in named.items() if other}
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
        stop(list(among_rows(kept(source.rows), labelled=False)))
        datasets[name] = make_dataset(source, rate, {}, needs_text=True)
    if "baseline" in others and not corpus.synthetic:
        tested = corpus.rows + (others["native"].rows if "native" in others else [])
        stop(list(heard_before(kept(tested), kept(others["baseline"].rows))))
    return datasets, rate
