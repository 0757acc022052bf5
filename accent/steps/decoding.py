"""Decode the test speech in the conditions that need no accent identification, and the native test set."""

from pathlib import Path

from accent.asr.baseline import Baseline
from accent.asr.counts import load_counts
from accent.asr.decoding import Decoder, Search, StateScorer
from accent.corpus.table import Table
from accent.kaldi.archives import read_matrices, stream
from accent.selection.conditions import Conditions, outcomes_of, sessions
from accent.selection.outcomes import Outcome, save_outcomes
from accent.selection.session import Decodings, save_decodings


def known_accents(
    table: Table,
    shard: str,
    features: Path,
    baseline: Path,
    counts: list[Path],
    graphs: list[Path],
    folds: list[str],
    search: dict,
    min_frames: float,
    leave_one_out: bool,
    reference_accent: str | None,
    speaker_parts: list[list[str]],
    seed: int,
    outcomes: Path,
    decodings: Path,
) -> None:
    conditions = Conditions(Baseline(baseline), table, load_counts(counts), min_frames, leave_one_out)
    decoded: Decodings = {}
    found = []
    graph_of = dict(zip(folds, graphs, strict=True))
    for session, subjects in sessions(
        conditions.baseline, table, shard, features, graph_of, Search(**search), decoded
    ):
        trials = conditions.without_identification(session, subjects, reference_accent, speaker_parts, seed)
        found += outcomes_of(conditions.baseline, session, trials)
    save_outcomes(outcomes, found)
    save_decodings(decodings, decoded)


def native(features: Path, baseline: Path, graph: Path, search: dict, outcomes: Path) -> None:
    recogniser, frames = Baseline(baseline), dict(stream([features], read_matrices))
    scorer = StateScorer(recogniser.model)
    results = Decoder(graph, recogniser, Search(**search)).decode(([scorer], own) for own in frames.values())
    hypotheses = {key: result.words if result else None for key, result in zip(frames, results, strict=True)}
    save_outcomes(outcomes, [Outcome("native", hypotheses)])
