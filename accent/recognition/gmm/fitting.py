"""Make `best` from the training speakers' statistics."""

from collections.abc import Sequence

import numpy as np

from accent.acoustic.baseline import Baseline
from accent.acoustic.counts import Counts, StoredCounts, add_evenly
from accent.acoustic.mllr import Mllr, mllr
from accent.recognition.gmm.best import ANY, Adapting, Best
from accent.recognition.gmm.map import even_variances, log_likelihood, map_means, scale_variances
from accent.recognition.pools import Speaker

# Priors, in frames. Many readings of one passage overstate what is known, so the first grows with the speech.
POOLED_PRIOR_SHARE, MAP_PRIOR, VARIANCE_PRIOR = 0.3, 100, 10_000
ACCENT_PRIORS = (300_000, 100_000, 30_000, 10_000, 3000, 1000)
POOLED_MIN_FRAMES = 1000
EVENNESS = 0.5
ADAPTING = Adapting(turns=3, rounds=1, speaker_min_frames=600, scales_variances=False, first_breadth=0.3)


def fit_best(
    baseline: Baseline, speakers: Sequence[Speaker], counts: StoredCounts, accents: Sequence[str]
) -> Best:
    def summed(members: Sequence[Speaker]) -> Counts:
        return add_evenly(baseline.model, counts, (speaker.key for speaker in members))

    models, by_accent, halves = {}, {}, []
    for gender in (ANY, "f", "m"):
        members = [
            speaker for speaker in speakers if gender in (ANY, speaker.gender) and speaker.key in counts
        ]
        pooled = summed(members)
        if gender != ANY and pooled.frames < POOLED_MIN_FRAMES:
            continue
        tree = baseline.regression_tree
        model = mllr(baseline.model, tree, pooled, POOLED_MIN_FRAMES, POOLED_PRIOR_SHARE * pooled.frames)
        model = scale_variances(map_means(model, pooled, MAP_PRIOR), tree, pooled, VARIANCE_PRIOR)
        models[gender] = even_variances(model, EVENNESS)
        for number, accent in enumerate(accents):
            if own := [speaker for speaker in members if speaker.accent == accent]:
                by_accent[gender, number] = summed(own)
                halves.append((gender, summed(own[::2]), summed(own[1::2])))
    gendered = [(models[gender], *pair) for gender, *pair in halves if gender != ANY or len(models) == 1]
    return Best.of(baseline, models, by_accent, choose_accent_prior(baseline, gendered), ADAPTING)


def choose_accent_prior(baseline: Baseline, halves: Sequence[Sequence]) -> float:
    """The prior under which half of an accent's speakers best predict the other half.

    Speakers who read one passage share its states, so a third of the states is held out as well.
    """
    held = np.repeat(np.arange(len(baseline.model.sizes)) % 3 == 0, baseline.model.sizes)
    scores = np.zeros(len(ACCENT_PRIORS))
    for model, first, second in halves:
        fitted, checked = first.only(~held), second.only(held)
        adapt = Mllr(model, baseline.regression_tree)
        scores += [log_likelihood(adapt(fitted, POOLED_MIN_FRAMES, it), checked) for it in ACCENT_PRIORS]
    return ACCENT_PRIORS[scores.argmax()]
