"""Accuracy against seconds of speech: a fold's saved models hear the start of each test speaker's speech."""

import importlib
from collections import defaultdict
from pathlib import Path

import numpy as np

from accent.backends.sampling import spread_rows
from accent.corpus.table import Speech, Table, scored_rows
from accent.files import read_json, write_json
from accent.fusion.model import load
from accent.kaldi.archives import read_waves, stream
from accent.report.accuracy import percent
from accent.report.recordings import trimmed
from accent.scores import load_scores
from accent.statistics import bootstrap_interval
from accent.tsv import write_tsv

LIMITS = (3, 10, 30)


def _openings(tested: Table, waves: list[Path], rate: int) -> dict[str, np.ndarray]:
    """Each speaker's rows joined, without the silence around each, up to the longest limit."""
    speaker_of = dict(zip(tested["key"].tolist(), tested["speaker_key"].tolist(), strict=True))
    shards = [path for path in waves if path.parent.name in tested["shard"]]
    openings: dict[str, np.ndarray] = defaultdict(lambda: np.empty(0, np.int16))
    for key, samples in stream(shards, read_waves, speaker_of):
        heard = openings[speaker_of[key]]
        if missing := LIMITS[-1] * rate - len(heard):
            openings[speaker_of[key]] = np.concatenate([heard, trimmed(samples, rate)[:missing]])
    return openings


def shorten(
    table: Table,
    fold: str,
    waves: list[Path],
    models: list[Path],
    scores: list[Path],
    fusion: Path,
    rate: int,
    speakers: int,
    threads: int,
    answers: Path,
) -> None:
    tested = table.where(scored_rows(table, fold))
    _, firsts, counts = np.unique(tested["speaker_key"], return_index=True, return_counts=True)
    sample = spread_rows(tested["accent"][firsts], firsts, speakers)
    first = tested.where(firsts[sample])
    openings = _openings(tested.where(np.isin(tested["speaker_key"], first["speaker_key"])), waves, rate)
    speech = [openings[speaker] for speaker in first["speaker_key"].tolist()]
    lengths = np.minimum([len(samples) for samples in speech], rate * np.array(LIMITS)[:, None])

    # A speaker's only row, if it fits the limit, has been scored already. No cut is scored twice.
    whole = (counts[sample] == 1) & (lengths < rate * np.array(LIMITS)[:, None])
    cuts = sorted({(speaker, lengths[limit, speaker]) for limit, speaker in np.argwhere(~whole)})
    found = {}
    for model, path in zip(models, scores, strict=True):
        headline = load_scores(path)[0]
        scorer = importlib.import_module(f"accent.{headline.system}.model").load(model)
        fresh = (
            scorer.score([Speech(speech[s][:length], rate) for s, length in cuts], threads) if cuts else []
        )
        scored = dict(zip(cuts, fresh, strict=True))
        known = headline.scores[np.searchsorted(headline.keys, first["key"])]
        found[headline.system] = np.array(
            [[scored.get(cut, known[cut[0]]) for cut in enumerate(row)] for row in lengths]
        )
    fused = load(fusion)
    found = {"fused": fused.fusions["fused"].log_probabilities(found)} | found
    right = {name: np.array(fused.accents)[s.argmax(axis=2)] == first["accent"] for name, s in found.items()}
    write_json(
        answers, {"heard": (lengths / rate).tolist(), "right": {n: r.tolist() for n, r in right.items()}}
    )


def tabulate(answers: list[Path], seed: int, seconds: Path) -> None:
    folds, rows = [read_json(path) for path in answers], []
    heard = np.hstack([fold["heard"] for fold in folds])
    longer = np.diff(heard.mean(axis=1), prepend=0) > 0.1  # a limit that adds hardly any speech adds no row
    for system in folds[0]["right"]:
        right = np.hstack([fold["right"][system] for fold in folds])
        intervals = bootstrap_interval(right.T, np.ones(right.shape[1]), seed).T
        for at in np.flatnonzero(longer):
            figures = map(percent, [right[at].mean(), *intervals[at]])
            rows.append([system, LIMITS[at], round(heard[at].mean(), 1), right.shape[1], *figures])
    write_tsv(seconds, ["system", "seconds", "heard", "n", "accuracy", "ci_low", "ci_high"], rows)
