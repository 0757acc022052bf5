"""The hypothesis table of a run: from our recognisers' outcomes, with their back-offs, and from users'."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from accent.corpus.table import Table
from accent.corpus.text import spoken
from accent.recognition.conditions import BASELINE, NATIVE, SPEAKER, Condition
from accent.recognition.outcomes import Outcome
from accent.scoring.hypotheses import Hypotheses
from accent.scoring.wer import GAP, line_up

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
        own_seconds, others = (
            round(float(own[column].mean()), 1) for column in ("own_seconds", "others_seconds")
        )
        cases = own[own["backoff"] != ""].value_counts(["fold", "accent", "gender", "backoff"]).sort_index()
        yield (
            Hypotheses(prefix + name, condition.description, texts, baseline, controls, own_seconds, others),
            [[prefix + name, *model, count, used] for *model, used, count in cases.reset_index().to_numpy()],
        )


def on_pieces(supplied: Hypotheses, whole: Table, pieces: Table, language: str) -> Hypotheses:
    """A user's hypotheses of whole rows, cut to the words that line up with each row's scored opening."""
    texts, said = {}, dict(zip(whole["key"].tolist(), whole["text"], strict=True))
    for key, parent, opening in zip(pieces["key"].tolist(), pieces["parents"], pieces["text"], strict=True):
        if (text := supplied.texts.get(parent)) and key != parent:
            pairs = line_up(spoken(said[parent], language), spoken(text, language))
            last = [at for at, (word, _) in enumerate(pairs) if word != GAP][
                len(spoken(opening, language)) - 1
            ]
            text = " ".join(word for _, word in pairs[: last + 1] if word != GAP)
        texts[key] = text
    return replace(supplied, texts=texts)
