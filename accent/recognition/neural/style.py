"""Transcripts as Whisper would write them, so that an adapter learns the speech and not the typing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from accent.recognition.neural.segments import CLAUSE_ENDS, SENTENCE_ENDS
from accent.scoring.wer import GAP, line_up

MARKS = "".join((*SENTENCE_ENDS, *CLAUSE_ENDS))
AROUND = MARKS + '"“”«»()¿¡…-'


def bare(word: str) -> str:
    return word.strip(AROUND).lower().replace("’", "'")


def _marks(word: str) -> str:
    return word[len(word.rstrip(MARKS)) :]


class Style:
    """How the model capitalises words and ends sentences, learnt from what it `heard`."""

    def __init__(self, heard: Iterable[str]) -> None:
        forms: dict[str, Counter[str]] = defaultdict(Counter)
        stops: Counter[str] = Counter()
        for text in heard:
            stops.update(mark for mark in text[-1:] if mark in SENTENCE_ENDS)
            for sentence in re.split(f"[{''.join(SENTENCE_ENDS)}] ", text):
                for word in sentence.split()[1:]:
                    forms[bare(word)][word.strip(AROUND)] += 1
        self.forms = {word: max(sorted(seen), key=seen.__getitem__) for word, seen in forms.items()}
        self.stop = max(sorted(stops), key=stops.__getitem__, default=".")

    def targets(self, text: str, heard: Sequence[str]) -> list[str]:
        """The transcript's words, shared among the pieces in which `heard` was heard.

        Case or punctuation that the transcript lacks comes from the model, where it had the words right.
        """
        said = text.split()
        cased, punctuated = text not in (text.upper(), text.lower()), any(map(_marks, said))
        guesses = [(number, word) for number, own in enumerate(heard) for word in own.split()]
        matches: list[int | None] = []  # for each word that was said, the guess that equals it
        owners, at = [], -1
        for word, guess in line_up([bare(w) for w in said], [bare(w) for _, w in guesses]):
            at += guess != GAP
            if word != GAP:
                matches.append(at if word == guess else None)
                owners.append(guesses[max(at, 0)][0] if guesses else 0)
        pieces: list[list[str]] = [[] for _ in heard]
        opening = True
        for place, (word, match, owner) in enumerate(zip(said, matches, owners, strict=True)):
            if not cased:
                word = self._cased(word, guesses, match)
                word = word[0].upper() + word[1:] if opening else word
            if not punctuated and place == len(said) - 1:
                stop = guesses[-1][1][-1] if guesses else ""
                word += stop if stop in SENTENCE_ENDS else self.stop
            elif not punctuated and match is not None and matches[place + 1] == match + 1:
                word += _marks(guesses[match][1])
            pieces[owner].append(word)
            opening = word.endswith(SENTENCE_ENDS)
        return [" ".join(words) for words in pieces]

    def _cased(self, word: str, guesses: list[tuple[int, str]], match: int | None) -> str:
        inside = match and not guesses[match - 1][1].endswith(SENTENCE_ENDS)
        form = guesses[match][1].strip(AROUND) if match and inside else self.forms.get(bare(word), bare(word))
        return word.lower().replace(bare(word), form, 1)
