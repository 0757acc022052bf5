"""How long it takes, at the least, to say a transcript."""

import unicodedata

from accent.corpus.audio import MIN_SECONDS
from accent.corpus.text import normalise

LETTERS_PER_SECOND = 60  # with spaces; reading aloud gives 15, and 600 words a minute give 55
SYLLABLE_LETTERS = 3  # what a Chinese, Japanese or Korean character counts for


def least_seconds(text: str, estimate: float) -> float:
    """The time that the words need, or 0 if that is under half of the audio's estimated length.

    Whatever decides which rows are bad is in the digest of all training. An ordinary transcript gives 0
    before and after an edit, so the edit retrains only what reads the words.
    """
    ample = max(MIN_SECONDS, estimate / 2) * LETTERS_PER_SECOND
    if len(text.encode(errors="replace")) <= ample:  # no character counts for more than its bytes
        return 0.0
    said = " ".join(normalise(text))
    letters = sum(SYLLABLE_LETTERS if unicodedata.east_asian_width(it) == "W" else 1 for it in said)
    return letters / LETTERS_PER_SECOND if letters > ample else 0.0
