"""Accuracy against seconds of speech: a fold's models hear the start of each test speaker's speech."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from accent.acoustic.spectra import trimmed
from accent.corpus.stored import StoredSpeech
from accent.corpus.table import Speech, Table
from accent.identification.backends.sampling import spread_rows
from accent.identification.identifier import Identifier
from accent.identification.scores import Systems, answers

LIMITS = (3, 10, 30)
HEADER = ("system", "seconds", "speaker", "heard", "right")


def shortened(
    tested: Table, speech: StoredSpeech, identifier: Identifier, known: Systems, speakers: int
) -> Iterator[tuple[str, int, str, float, bool]]:
    """Rows under `HEADER` for at most so many `speakers`. `known` has the scores of the `tested` rows."""
    _, firsts, counts = np.unique(tested["speaker_key"], return_index=True, return_counts=True)
    sample = spread_rows(tested["accent"][firsts], firsts, speakers)
    names, rate = tested["speaker_key"][firsts[sample]].tolist(), speech.rate
    rows = tested.where(np.isin(tested["speaker_key"], names))
    speaker_of = dict(zip(rows["key"].tolist(), rows["speaker_key"].tolist(), strict=True))
    openings: dict[str, np.ndarray] = defaultdict(lambda: np.empty(0, np.int16))
    for key, samples in speech.samples(list(speaker_of)):
        if missing := LIMITS[-1] * rate - len(heard := openings[speaker_of[key]]):
            openings[speaker_of[key]] = np.concatenate([heard, trimmed(samples, rate)[:missing]])
    limits = rate * np.array(LIMITS)[:, None]
    lengths = np.minimum([len(openings[name]) for name in names], limits)

    # A speaker's only row, if it fits the limit, has been scored already. No cut is scored twice.
    whole = (counts[sample] == 1) & (lengths < limits)
    cuts = sorted({(speaker, lengths[limit, speaker]) for limit, speaker in np.argwhere(~whole)})
    fresh = identifier.scores([Speech(openings[names[speaker]][:length], rate) for speaker, length in cuts])
    accents = [*identifier.fusions.accents, None]
    for system, scores in known.items():
        answered = dict(zip(cuts, answers(fresh[system]), strict=True))
        for (limit, speaker), length in np.ndenumerate(lengths):
            row = firsts[sample[speaker]]
            right = accents[answered.get((speaker, length), answers(scores[row]))] == tested["accent"][row]
            yield system, LIMITS[limit], names[speaker], int(length) / rate, bool(right)
