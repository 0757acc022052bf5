"""What a reader of an accuracy must know. Each check returns whether to warn, and a sentence."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from accent.corpus.table import Table, tested_rows
from accent.identification.fusion.model import Fusions
from accent.scoring.statistics import bootstrap_interval

# A clue earns a warning when its interval clears guessing by this share of what guessing gets wrong.
MARGIN = 0.1
SILENCE = "control-silence"
Verdict = tuple[bool, str]


def commonest_share(accents: np.ndarray) -> float:
    """The accuracy of always answering the commonest accent."""
    return float(np.unique(accents, return_counts=True)[1].max() / len(accents))


def _clears(low: float, guessing: float) -> bool:
    return low > guessing + MARGIN * (1 - guessing)


def silent(control: Mapping[str, str], guessing: float) -> Verdict:
    """Judge the `control-silence` row of the accuracy table."""
    fact = (
        f"The quietest frames alone give {float(control['accuracy']):.1f}% (guessing gives {guessing:.1%})."
    )
    if _clears(float(control["ci_low"]) / 100, guessing):
        return True, f"{fact} The room or microphone gives the accent away, so accuracy may not carry over."
    return False, fact


def copied(pairs: Sequence[Sequence[object]]) -> Verdict:
    """Judge the rows of the duplicates table."""
    if not pairs:
        return False, "No audio appears under two speakers or in two folds."
    across = sum(pair[2] != pair[5] for pair in pairs)
    return True, (
        f"Pairs of speakers' rows with the same audio: {len(pairs)}, of which {across} in two folds, such as "
        f'"{pairs[0][0]}" and "{pairs[0][3]}". Remove the copies in duplicates.tsv, or merge their speakers.'
    )


def grouped(table: Table, seed: int) -> Verdict:
    """Guess each speaker's accent from the other speakers of their group."""
    known = table.where(table["group"] != "")
    speakers = known.where(np.unique(known["speaker_key"], return_index=True)[1])
    names, group = np.unique(speakers["group"], return_inverse=True)
    accents, accent = np.unique(speakers["accent"], return_inverse=True)
    counts = np.zeros((len(names), len(accents)))
    np.add.at(counts, (group, accent), 1)
    others = counts[group] - np.eye(len(accents))[accent]
    likeliest = others == others.max(axis=1, keepdims=True)
    right = likeliest[np.arange(len(accent)), accent] / likeliest.sum(axis=1)
    guessing = commonest_share(speakers["accent"])
    fact = f"A speaker's group alone gives {right.mean():.1%} (guessing gives {guessing:.1%})."
    if _clears(bootstrap_interval(right, np.ones(len(right)), seed)[0], guessing):
        return True, f"{fact} The group gives the accent away: what its recordings share may pass for accent."
    return False, fact


def verdicts(
    table: Table,
    identified: Table,
    accuracy: Sequence[Mapping[str, str]],
    pairs: Sequence[Sequence[object]],
    folds: Sequence[Fusions],
    seed: int,
) -> Iterator[tuple[str, str, str]]:
    control = next(row for row in accuracy if row["system"] == SILENCE)
    found = {
        "silence": silent(control, commonest_share(identified["accent"][tested_rows(identified)])),
        "duplicates": copied(pairs),
    }
    if (table["group"] != "").any():
        found["group"] = grouped(table, seed)
    system = accuracy[0]["system"]
    if idle := sum(not fusions.learnt(system) for fusions in folds):
        found["learning"] = (
            True,
            (
                f"In {idle} of {len(folds)} folds, {system} learnt nothing that tells the accents apart, "
                "so it gives no answer there, which counts as wrong. "
                "Add speakers to the smallest accents, or try more families."
            ),
        )
    return ((name, "warning" if warn else "ok", message) for name, (warn, message) in found.items())
