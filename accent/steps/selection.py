"""The conditions in which accent identification chooses the model, and the recogniser of the saved model."""

from pathlib import Path

import numpy as np

from accent.asr.baseline import Baseline
from accent.asr.counts import load_counts
from accent.asr.decoding import Search
from accent.corpus.table import Table, training_rows
from accent.files import link, write_json
from accent.fusion.model import log_softmax
from accent.scores import load_scores
from accent.selection.best import Best, fit
from accent.selection.conditions import Conditions, Trial, outcomes_of, sessions
from accent.selection.outcomes import save_outcomes
from accent.selection.pools import speakers_of
from accent.selection.session import load_decodings
from accent.statistics import speaker_sums


def fit_best(
    table: Table, fold: str, baseline: Path, counts: list[Path], accents: list[str], best: Path
) -> None:
    speakers = speakers_of(table.where(training_rows(table, fold, "adapt")))
    fit(Baseline(baseline), speakers, load_counts(counts), accents).save(best)


def gather(baseline: Path, graph: Path, best: Path, search: dict, model: Path) -> None:
    for name in ("baseline.json", "final.mdl", "regtree"):
        link(baseline / name, model / "baseline" / name)
    link(graph, model / "graph")
    link(best, model / "best")
    write_json(model / "search.json", search)


def speaker_scores(paths: list[Path], system: str, identified: Table) -> dict[str, dict[str, float]]:
    """Each test speaker's score for each accent: the mean over their test rows, weighted by length."""
    pooled = {}
    for scores in (found for path in paths for found in load_scores(path) if found.system == system):
        rows, values = identified.find(scores.keys[scores.is_test]), scores.scores[scores.is_test]
        sums = speaker_sums(rows["speaker_key"], np.c_[values, np.ones(len(rows))] * rows["seconds"][:, None])
        for speaker, (*totals, seconds) in zip(
            np.unique(rows["speaker_key"]).tolist(), sums.tolist(), strict=True
        ):
            pooled[speaker] = {
                accent: total / seconds for accent, total in zip(scores.accents.tolist(), totals, strict=True)
            }
    return pooled


def identified_accents(
    table: Table,
    identified: Table,
    shard: str,
    features: Path,
    baseline: Path,
    counts: list[Path],
    graphs: list[Path],
    folds: list[str],
    decodings: Path,
    ivector: list[Path],
    phonotactic: list[Path],
    search: dict,
    min_frames: float,
    leave_one_out: bool,
    outcomes: Path,
) -> None:
    conditions = Conditions(Baseline(baseline), table, load_counts(counts), min_frames, leave_one_out)
    chosen = {
        condition: {
            speaker: max(scores, key=scores.__getitem__)
            for speaker, scores in speaker_scores(paths, system, identified).items()
            if len(set(scores.values())) > 1  # a family gives equal scores to speech that it cannot score
        }
        for condition, system, paths in (("A0", "ivector", ivector), ("A1", "phonotactic", phonotactic))
        if paths
    }
    found, graph_of = [], dict(zip(folds, graphs, strict=True))
    for session, subjects in sessions(
        conditions.baseline, table, shard, features, graph_of, Search(**search), load_decodings(decodings)
    ):
        found += outcomes_of(
            conditions.baseline, session, conditions.with_identification(session, subjects, chosen)
        )
    save_outcomes(outcomes, found)


def best_system(
    table: Table,
    identified: Table,
    shard: str,
    features: Path,
    baseline: Path,
    graphs: list[Path],
    folds: list[str],
    fitted: list[Path],
    fusion: list[Path],
    accents: list[str],
    search: dict,
    outcomes: Path,
) -> None:
    recogniser = Baseline(baseline)
    fused = speaker_scores(fusion, "fused", identified)
    found = []
    for session, subjects in sessions(
        recogniser, table, shard, features, dict(zip(folds, graphs, strict=True)), Search(**search), {}
    ):
        for fold, folder in zip(folds, fitted, strict=True):
            if own := [subject for subject in subjects if subject.fold == fold]:
                best = Best.load(folder, recogniser)
                scores = np.array(
                    [[fused.get(one.speaker.key, {}).get(accent, 0.0) for accent in accents] for one in own]
                )
                speakers = list(zip((one.keys for one in own), np.exp(log_softmax(scores)), strict=True))
                trials = [
                    Trial("best", one, recipe, others_frames=best.frames, own_frames=session.frames(one.keys))
                    for one, recipe in zip(own, best.recognise(session, speakers), strict=True)
                ]
                found += outcomes_of(recogniser, session, trials)
    save_outcomes(outcomes, found)
