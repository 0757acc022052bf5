"""Which phones and words set each accent apart, by comparing its speakers with all the others."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import stdtr

from accent.aligned.segments import DURATION, LIKENESS, Measured
from accent.aligned.views import common_units, unit_means

HEADER = ("accent", "word", "phone", "difference", "effect", "p", "speakers")
LEAST_SPEAKERS = 3
LEAST_DEVIATION = 0.05  # or the faintest trace of a rare phone would top the list
LISTED = 20  # phones for each accent, and as many words


def distinctions(speakers: Sequence[Measured], accents: np.ndarray, phones: Sequence[str]) -> Iterator[tuple]:
    """Rows under `HEADER`, the surest first within an accent. `speakers` has all of each one's segments."""
    rates = np.array([one.values[:, DURATION].mean(dtype=float) for one in speakers])[:, None, None]
    kinds = ["longer", "shorter", "more like a pause", *(f"more like {phone}" for phone in phones[1:])]
    found: dict[str, list[tuple]] = {accent: [] for accent in np.unique(accents).tolist()}
    for level, units in common_units(speakers, np.ones(len(speakers))).items():
        means = unit_means(speakers, level, units)
        lengths = means[..., DURATION] - rates
        values = np.concatenate([lengths, -lengths, means[..., LIKENESS] ** 2], axis=2)
        for accent, listed in found.items():
            effect, own, others = effects(values[accents == accent], values[accents != accent])
            sureness = effect.max(axis=1) * np.sqrt(own * others / np.maximum(own + others, 1))
            for unit in np.argsort(-sureness, kind="stable")[:LISTED]:
                if sureness[unit] > 0:
                    word, phone, nth = units[unit].split() if level == "words" else ("", units[unit], "1")
                    kind = kinds[effect[unit].argmax()]
                    kind = "closer to the baseline" if kind == f"more like {phone}" else kind
                    p = stdtr(own[unit] + others[unit] - 2, -sureness[unit]) * effect.size * len(found)
                    name = phone if nth == "1" else f"{phone} ({nth})"
                    figures = round(float(effect[unit].max()), 2), float(f"{min(p, 1):.2g}"), int(own[unit])
                    listed.append((-sureness[unit], accent, word, name, kind, *figures))
    return (row[1:] for listed in found.values() for row in sorted(listed))


def effects(own: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cohen's d, (units, measures), of two groups' (speakers, units, measures), and the speakers of each unit."""
    counts = [np.sum(~np.isnan(group[..., 0]), axis=0) for group in (own, others)]
    means = [
        np.nansum(g, axis=0) / np.maximum(n, 1)[:, None] for g, n in zip((own, others), counts, strict=True)
    ]
    squares = np.nansum((own - means[0]) ** 2, axis=0) + np.nansum((others - means[1]) ** 2, axis=0)
    deviation = np.sqrt(squares / np.maximum(counts[0] + counts[1] - 2, 1)[:, None])
    enough = np.minimum(*counts) >= LEAST_SPEAKERS
    return (
        enough[:, None] * (means[0] - means[1]) / np.maximum(deviation, LEAST_DEVIATION),
        counts[0],
        counts[1],
    )
