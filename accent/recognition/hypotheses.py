"""From a recogniser's outcomes, speaker by speaker, to the hypothesis table and the list of back-offs."""

from collections.abc import Iterator, Sequence

import pandas as pd

from accent.recognition.conditions import BASELINE, NATIVE, SPEAKER, Condition
from accent.recognition.outcomes import Outcome
from accent.scoring.hypotheses import Hypotheses

BACKOFFS = ["condition", "fold", "accent", "gender", "speakers", "used"]
Gathered = tuple[Hypotheses, list[list[object]]]


def gather(outcomes: Sequence[Outcome], conditions: Sequence[Condition], prefix: str) -> Iterator[Gathered]:
    """Each condition, and its rows under `BACKOFFS`. One on a set of parts is named for their mean length."""
    grouped, names = (
        pd.DataFrame(map(vars, outcomes), columns=list(Outcome.__annotations__)).groupby("condition"),
        set(),
    )
    for condition in (one for one in conditions if one.name in grouped.groups):
        own, name = grouped.get_group(condition.name), condition.name
        if condition.parts is not None:
            name = f"{SPEAKER}-{own['own_seconds'].mean():.0f}"
            name += f"-{condition.parts + 1}" if name in names else ""
        names.add(name)
        texts = {key: text for spoken in own["texts"] for key, text in spoken.items()}
        baseline = "" if condition.name == NATIVE else prefix + BASELINE
        controls = [prefix + control for control in condition.controls]
        seconds = (round(float(own[column].mean()), 1) for column in ("own_seconds", "others_seconds"))
        cases = own[own["backoff"] != ""].value_counts(["fold", "accent", "gender", "backoff"]).sort_index()
        yield (
            Hypotheses(prefix + name, condition.description, texts, baseline, controls, *seconds),
            [[prefix + name, *model, count, used] for *model, used, count in cases.reset_index().to_numpy()],
        )
