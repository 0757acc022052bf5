"""Multi-class logistic regression with one weight a member, fitted on out-of-sample scores."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize

from accent.fusion.model import Fusion, log_softmax
from accent.scores import TEST

# Precisions of Gaussian priors, against a likelihood that counts each speaker once.
WEIGHT_PRECISION = 0.25  # on scores of unit spread; keeps probabilities finite when no inner row is wrong
OFFSET_PRECISION = 4.0  # around the accents' log shares of the speakers
PAPERS = ["ivector", "phonotactic"]


def memberships(families: Sequence[str]) -> dict[str, list[str]]:
    """The fused systems that these families allow, with the members of each."""
    fused = {
        "fused": sorted(set(families) - {"aligned"}),
        "fused-with-text": sorted(families) if "aligned" in families else [],
        f"fused/{'+'.join(PAPERS)}": PAPERS if set(PAPERS) <= set(families) else [],
    }
    return {name: members for name, members in fused.items() if members}


def fit(
    scores: Mapping[str, np.ndarray], labels: np.ndarray, weights: np.ndarray, offsets: bool = True
) -> Fusion:
    """Fit on each member's (rows, accents) scores, with the rows' accent numbers and speaker weights.

    No weight is negative, so a useless member is dropped. Without `offsets`, one member is only calibrated:
    its answers stay as they were.
    """
    stacked = np.array(list(scores.values()), dtype=float)
    members, rows, accents = stacked.shape
    reaches = np.ptp(stacked, axis=2).max(axis=1, initial=0)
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
    return Fusion(list(scores), (best[:members] / spread).tolist(), best[members:].tolist(), reaches.tolist())


def cross_fit(
    scores: Mapping[str, np.ndarray], labels: np.ndarray, weights: np.ndarray, inner: np.ndarray
) -> tuple[Fusion, np.ndarray]:
    """The fusion of all inner rows, and log probabilities for every row from a fusion that never saw it.

    `labels` and `weights` are those of the inner rows alone.
    """
    training = inner != TEST
    fusions, fused = {}, np.empty(next(iter(scores.values())).shape)
    for held in np.union1d(inner, [TEST]):
        seen = inner[training] != held
        fusions[held] = fit({m: s[training][seen] for m, s in scores.items()}, labels[seen], weights[seen])
        fused[inner == held] = fusions[held].log_probabilities(
            {m: s[inner == held] for m, s in scores.items()}
        )
    return fusions[TEST], fused
