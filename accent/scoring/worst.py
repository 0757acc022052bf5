"""Where a system goes wrong: each accent's words, and the worst speakers and utterances."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from accent.scoring.scored import UNLABELLED, Row, Scored
from accent.scoring.statistics import percent

WORDS, UTTERANCES = 10, 50
LEAST_LOSERS = 2  # one speaker's trouble with a word is not an accent's
PRIOR_WORDS = 20


def word_rows(scored: Scored) -> Iterator[Row]:
    """The words that each accent loses most surely more than the other accents: by two proportions' z."""
    lined, references = scored.alignment, scored.references
    utterance, accents = lined.utterances(), references.accents
    kept = (lined.said > 0) & np.asarray(accents != UNLABELLED)[utterance]
    utterance = utterance[kept]
    pairs = pd.DataFrame(
        {"accent": accents.codes[utterance], "word": lined.said[kept], "heard": lined.heard[kept]}
    )
    pairs["lost"] = pairs["word"] != pairs["heard"]
    own = pairs.groupby(["accent", "word"])["lost"].agg(said="size", lost="sum")
    everyone = own.groupby("word").transform("sum")
    others, share = everyone - own, everyone["lost"] / everyone["said"]
    losses = pairs[pairs["lost"]].assign(speaker=references.speaker[utterance[pairs["lost"]]])
    own = own.assign(
        others=others["said"],
        rate=own["lost"] / own["said"],
        others_rate=others["lost"] / others["said"],
        speakers=losses.groupby(["accent", "word"])["speaker"].nunique(),
    )
    own["z"] = (own["rate"] - own["others_rate"]) / (
        share * (1 - share) * (1 / own["said"] + 1 / own["others"])
    ) ** 0.5
    own = own[(own["z"] > 0) & (own["speakers"] >= LEAST_LOSERS)].reset_index()
    top = (
        own.sort_values(["accent", "z", "word"], ascending=[True, False, True]).groupby("accent").head(WORDS)
    )
    instead = losses.merge(top[["accent", "word"]]).groupby(["accent", "word"])["heard"]
    commonest = instead.agg(lambda heard: heard.mode().max())
    for row in top.to_dict("records"):
        heard = commonest[row["accent"], row["word"]]
        yield [
            *(accents.categories[row["accent"]], lined.vocabulary[row["word"]], row["said"], row["lost"]),
            *(int(row["speakers"]), percent(row["rate"]), row["others"], percent(row["others_rate"])),
            lined.vocabulary[heard] if heard else "",
        ]


def speaker_rows(scored: Scored) -> Iterator[Row]:
    """Worst first. A few words at everyone's rate are added for the order, so one slip cannot lead it."""
    references = scored.references
    errors, words = (references.by_speaker(values).astype(int) for values in (scored.errors, scored.words))
    shrunk = (errors + PRIOR_WORDS * errors.sum() / words.sum()) / (words + PRIOR_WORDS)
    names, accents = references.rows["speaker"][references.first], list(references.accents[references.first])
    for at in np.argsort(-shrunk, kind="stable"):
        yield [names[at], accents[at], words[at], errors[at], percent(errors[at] / words[at])]


def utterance_rows(scored: Scored) -> Iterator[Row]:
    """Those with most errors, of those with a hypothesis. The texts have a word for each pair."""
    rows, accents = scored.references.rows, scored.references.accents
    errors = scored.errors * np.array(list(map(bool, scored.texts)))
    for at in np.lexsort((scored.words, -errors))[: min(UTTERANCES, np.count_nonzero(errors))]:
        texts = map(" ".join, zip(*scored.alignment.pairs(at), strict=True))
        yield [rows["id"][at], rows["speaker"][at], accents[at], scored.words[at], scored.errors[at], *texts]
