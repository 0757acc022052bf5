"""Multi-class logistic regression with one weight a member, fitted on out-of-sample scores."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import minimize

from accent.identification.fusion.model import (
    WITH_TEXT,
    WITH_VECTORS,
    Fusion,
    Fusions,
    lengths_of,
    log_softmax,
    shares,
)
from accent.identification.rows import Rows
from accent.identification.scores import FUSED, Systems, answers, given

# Precisions of Gaussian priors, against a likelihood that counts each speaker once.
WEIGHT_PRECISION = 0.25  # on scores of unit spread; keeps probabilities finite when no inner row is wrong
OFFSET_PRECISION = 4.0  # around the accents' log shares of the speakers
STEP_PRECISION = 4.0  # on the step in a member's weight from one length to the next
CLIP_WEIGHT = 0.5
PAPERS = ["ivector", "phonotactic"]


def memberships(
    families: Collection[str], needing_text: Collection[str], supplied: Collection[str] = ()
) -> dict[str, list[str]]:
    """The fused systems that these families allow, with the members of each."""
    plain = set(families) - {*needing_text, *supplied}
    fused = {
        FUSED: sorted(plain),
        WITH_TEXT: sorted({*plain, *needing_text}) if needing_text else [],
        WITH_VECTORS: sorted({*plain, *supplied}) if supplied else [],
        f"{FUSED}/{'+'.join(PAPERS)}": PAPERS if set(PAPERS) <= set(families) else [],
    }
    return {name: members for name, members in fused.items() if members}


def fit(
    scores: Mapping[str, np.ndarray],
    labels: np.ndarray,
    weights: np.ndarray,
    offsets: bool = True,
    by_length: Rows | None = None,
) -> Fusion:
    """Fit on each member's (rows, accents) scores, with the rows' accent numbers and speaker weights.

    No weight is negative, so a useless member is dropped. Without `offsets`, one member is only calibrated:
    its answers stay as they were. Rows that a member gave no scores are left out. With `by_length`, the
    weights depend on those rows' seconds of speech.
    """
    stacked = np.array(list(scores.values()), dtype=float)
    scored = given(stacked).all(axis=0)
    stacked, labels, weights = stacked[:, scored], labels[scored], weights[scored]
    members, rows, accents = stacked.shape
    widest_ranges = np.ptp(stacked, axis=2).max(axis=1, initial=0)
    stacked -= stacked.mean(axis=2, keepdims=True)
    spread = np.sqrt(np.mean(stacked**2, axis=2) @ weights / max(weights.sum(), 1e-9))
    spread[spread < 1e-9] = np.inf
    stacked /= spread[:, None, None]
    seconds = by_length.seconds[scored] if by_length else np.ones(rows)
    lengths = lengths_of(seconds, by_length.whole[scored]) if by_length else []
    knots = max(len(lengths), 1)
    count = members * knots
    stacked = (stacked[:, None] * shares(lengths, seconds)[..., None]).reshape(count, rows, accents)
    common = np.log(np.bincount(labels, weights, accents) + 1) * offsets
    mean = np.concatenate([np.zeros(count), common - common.mean()])
    steps = np.diff(np.eye(knots), axis=0)
    own = WEIGHT_PRECISION / knots * np.eye(knots) + STEP_PRECISION * steps.T @ steps
    precision = block_diag(*[own] * members, OFFSET_PRECISION * np.eye(accents))
    truth = np.arange(rows), labels

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(np.tensordot(parameters[:count], stacked, axes=1) + parameters[count:])
        residual = np.exp(logs)
        residual[truth] -= 1
        residual *= weights[:, None]
        gradient = np.concatenate([np.tensordot(stacked, residual, axes=2), residual.sum(axis=0)])
        pull = precision @ (parameters - mean)
        return pull @ (parameters - mean) / 2 - weights @ logs[truth], gradient + pull

    bounds = [(0, None)] * count + [(None, None) if offsets else (0, 0)] * accents
    best = minimize(loss, mean, jac=True, method="L-BFGS-B", bounds=bounds).x
    found = best[:count] / np.repeat(spread, knots)
    return Fusion(list(scores), found.tolist(), best[count:].tolist(), widest_ranges.tolist(), lengths)


def _rows(scores: Mapping[str, np.ndarray], mask: np.ndarray) -> Systems:
    return {name: own[mask] for name, own in scores.items()}


def cross_fit(scores: Systems, rows: Rows, by_length: bool = False) -> tuple[Fusion, np.ndarray]:
    """The fusion of all the rows, and each row's log probabilities from a fusion that never saw it."""

    def fitted(seen: np.ndarray) -> Fusion:
        own = rows.where(seen)
        return fit(_rows(scores, seen), own.labels, evidence(own), by_length=own if by_length else None)

    def held_out(seen: np.ndarray, held: np.ndarray) -> np.ndarray:
        return fitted(seen).log_probabilities(_rows(scores, held), rows.seconds[held])

    return fitted(np.ones(len(rows.keys), bool)), rows.out_of_sample(held_out)


def evidence(rows: Rows) -> np.ndarray:
    """Weights for a fusion by length, in which a speaker's clips inform different weights."""
    return np.where(rows.whole, rows.weights, CLIP_WEIGHT)


def fuse_families(
    scores: Systems,
    rows: Rows,
    needing_text: Collection[str],
    supplied: Collection[str] = (),
    judges: Collection[str] = (),
) -> tuple[Fusions, Systems]:
    """As `cross_fit`, for every fused system that the families allow, with weights that depend on length.

    The most accurate of the `judges` will say whether speech is familiar.
    """
    # A clip has no transcript. A short one stands in for speech whose few words would tell little.
    short = ~rows.whole & (rows.seconds < np.median(rows.seconds[rows.whole]) / 2)
    filled = scores | {name: np.where(short[:, None], 0, scores[name]) for name in needing_text}

    def fitted(seen: np.ndarray) -> Fusions:
        fusions, own = {}, rows.where(seen)
        for name, members in memberships(scores, needing_text, supplied).items():
            used = {member: filled[member][seen] for member in members}
            fusion = fit(used, own.labels, evidence(own), by_length=own)
            fused = fusion.log_probabilities(used, own.seconds)
            # One that gives all its training rows one accent has learnt only which is the commonest.
            learnt = len(set(fused[given(fused)].argmax(axis=1).tolist())) > 1
            fusions[name] = fusion if learnt else replace(fusion, weights=[0.0] * len(fusion.weights))
        return Fusions(rows.accents.tolist(), fusions)

    def held_out(seen: np.ndarray, held: np.ndarray) -> np.ndarray:
        return np.stack([*fitted(seen).apply(_rows(scores, held), rows.seconds[held]).values()], 1)

    familiar = max(
        judges, key=lambda name: rows.weights @ (answers(scores[name]) == rows.labels), default=None
    )
    whole = replace(fitted(np.ones(len(rows.keys), bool)), familiar=familiar)
    return whole, dict(zip(whole.fusions, rows.out_of_sample(held_out).swapaxes(0, 1), strict=True))
