"""Multi-class logistic regression with one weight a member, fitted on out-of-sample scores."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from accent.identification.fusion.model import WITH_TEXT, Fusion, Fusions, log_softmax
from accent.identification.rows import Rows
from accent.identification.scores import FUSED, Systems, given

# Precisions of Gaussian priors, against a likelihood that counts each speaker once.
WEIGHT_PRECISION = 0.25  # on scores of unit spread; keeps probabilities finite when no inner row is wrong
OFFSET_PRECISION = 4.0  # around the accents' log shares of the speakers
PAPERS = ["ivector", "phonotactic"]


def memberships(families: Collection[str], needing_text: Collection[str]) -> dict[str, list[str]]:
    """The fused systems that these families allow, with the members of each."""
    fused = {
        FUSED: sorted(set(families) - set(needing_text)),
        WITH_TEXT: sorted(families) if needing_text else [],
        f"{FUSED}/{'+'.join(PAPERS)}": PAPERS if set(PAPERS) <= set(families) else [],
    }
    return {name: members for name, members in fused.items() if members}


def fit(
    scores: Mapping[str, np.ndarray], labels: np.ndarray, weights: np.ndarray, offsets: bool = True
) -> Fusion:
    """Fit on each member's (rows, accents) scores, with the rows' accent numbers and speaker weights.

    No weight is negative, so a useless member is dropped. Without `offsets`, one member is only calibrated:
    its answers stay as they were. Rows that a member gave no scores are left out.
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
    shares = np.log(np.bincount(labels, weights, accents) + 1) * offsets
    mean = np.concatenate([np.zeros(members), shares - shares.mean()])
    precision = np.repeat([WEIGHT_PRECISION, OFFSET_PRECISION], [members, accents])
    truth = np.arange(rows), labels

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(np.tensordot(parameters[:members], stacked, axes=1) + parameters[members:])
        residual = np.exp(logs)
        residual[truth] -= 1
        residual *= weights[:, None]
        gradient = np.concatenate([np.tensordot(stacked, residual, axes=2), residual.sum(axis=0)])
        pull = precision * (parameters - mean)
        return pull @ (parameters - mean) / 2 - weights @ logs[truth], gradient + pull

    bounds = [(0, None)] * members + [(None, None) if offsets else (0, 0)] * accents
    best = minimize(loss, mean, jac=True, method="L-BFGS-B", bounds=bounds).x
    return Fusion(
        list(scores), (best[:members] / spread).tolist(), best[members:].tolist(), widest_ranges.tolist()
    )


def _rows(scores: Mapping[str, np.ndarray], mask: np.ndarray) -> Systems:
    return {name: own[mask] for name, own in scores.items()}


def cross_fit(scores: Systems, rows: Rows) -> tuple[Fusion, np.ndarray]:
    """The fusion of all the rows, and each row's log probabilities from a fusion that never saw it."""

    def held_out(seen: np.ndarray, held: np.ndarray) -> np.ndarray:
        return fit(_rows(scores, seen), rows.labels[seen], rows.weights[seen]).log_probabilities(
            _rows(scores, held)
        )

    return fit(scores, rows.labels, rows.weights), rows.out_of_sample(held_out)


def fuse_families(scores: Systems, rows: Rows, needing_text: Collection[str]) -> tuple[Fusions, Systems]:
    """As `cross_fit`, for every fused system that the families allow."""

    def fitted(seen: np.ndarray) -> Fusions:
        fusions, own = {}, _rows(scores, seen)
        for name, members in memberships(scores, needing_text).items():
            fusion = fit({member: own[member] for member in members}, rows.labels[seen], rows.weights[seen])
            fused = fusion.log_probabilities(own)
            # One that gives all its training rows one accent has learnt only which is the commonest.
            learnt = len(set(fused[given(fused)].argmax(axis=1).tolist())) > 1
            fusions[name] = fusion if learnt else replace(fusion, weights=[0.0] * len(members))
        return Fusions(rows.accents.tolist(), fusions)

    whole = fitted(np.ones(len(rows.keys), bool))
    inner = rows.out_of_sample(
        lambda seen, held: np.stack([*fitted(seen).apply(_rows(scores, held)).values()], 1)
    )
    return whole, dict(zip(whole.fusions, inner.swapaxes(0, 1), strict=True))
