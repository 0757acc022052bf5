"""Whether speech is in a language of the corpus, by the guess with which Whisper opens a transcript."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
import torch

from accent.corpus.sampling import spread_rows
from accent.corpus.spans import seconds_of
from accent.corpus.table import Speech, Table, training_rows
from accent.files import read_json, write_json
from accent.parallel import ordered_map
from accent.recognition.neural.constants import CONSTANTS, Constants
from accent.recognition.neural.whisper import Whisper, shared_whisper

INDEX = "languages.json"
COMMON = 0.25  # the mean probability on training speech from which a language is the corpus's
LOOKS = (3.0, 15.0)  # seconds. The longer look is taken only where the shorter one leaves doubt
DOUBT = 0.5
LEAST = 0.15  # just under the heaviest accents that were tried, of Mandarin-speaking children
SURE_SECONDS = 4.0  # on less speech, the guess must be the surer
MARGIN = 0.85  # of the least that any training speaker gets
SPEAKERS = 100


def probabilities(whisper: Whisper, speech: Speech, seconds: float) -> dict[str, float]:
    """Of each language, from so much of the speech without its pauses."""
    stretches = [
        speech.samples[max(0, int((start - 0.05) * speech.rate)) : int(end * speech.rate)]
        for start, end in speech.spoken_spans
    ]
    prompts = whisper.constants.prompts
    with torch.inference_mode():
        piece = whisper.piece(0, np.concatenate(stretches)[: int(seconds * speech.rate)], speech.rate)
        state = whisper.decoder([whisper.row(piece, {})], [whisper.prompt[:1]], [])[0]
        logits = whisper.decoder.words[[prompt[1] for prompt in prompts.values()]].float() @ state
        return dict(zip(prompts, logits.softmax(0).tolist(), strict=True))


@dataclass(frozen=True)
class Languages:
    whisper: Whisper
    known: list[str]
    least: float  # the probability of those below which speech is taken for another language
    looks: Sequence[float] = LOOKS
    doubt: float = DOUBT
    sure_seconds: float = SURE_SECONDS

    def _closest_look(self, speech: Speech) -> tuple[float, str]:
        """The known languages' probability, raised for short speech, and the likeliest other language."""
        for seconds in self.looks:
            found = probabilities(self.whisper, speech, seconds)
            own = sum(found[name] for name in self.known)
            if own >= self.doubt or len(speech.samples) <= seconds * speech.rate:
                break
        heard = speech.seconds if speech.spans is None else seconds_of(speech.spans)
        other = max(sorted(found.keys() - self.known), key=found.__getitem__, default="")
        return own / min(1, (heard + 1e-9) / self.sure_seconds) ** 0.5, other

    def others(self, speech: Sequence[Speech], threads: int = 1) -> list[str]:
        """For each recording, why it is taken for another language, if it is."""
        return [
            f"the language seems to be {likeliest}, not {' or '.join(self.known)}" * (own < self.least)
            for own, likeliest in ordered_map(self._closest_look, speech, threads)
        ]

    @classmethod
    def load(cls, folder: Path) -> Languages:
        stored = read_json(folder / INDEX)
        return cls(shared_whisper(folder.with_name(stored.pop("whisper")), stored["known"][0]), **stored)


def sample(clips: Table, fold: str) -> list[str]:
    """The keys of some training speakers' longest clips up to 10 s."""
    if not len(clips):
        return []
    clips = clips.where(training_rows(clips, fold) & (clips["clip"] <= 10))
    order = np.argsort(-clips["clip"], kind="stable")
    clips = clips.where(order[np.unique(clips["speaker_key"][order], return_index=True)[1]])
    return clips["key"][spread_rows(clips["accent"], clips["speaker_key"], SPEAKERS)].tolist()


def learn(source: Path, part: str, speech: Sequence[Speech], folder: Path, threads: int = 1) -> bool:
    """Find the languages of this training speech, and a threshold that none of it falls below.

    `part` is the folder of the saved model that will hold the Whisper at `source`. False if it cannot tell.
    """
    if not (speech and (source / CONSTANTS).exists() and len(Constants.load(source).prompts) > 1):
        return False
    whisper = shared_whisper(source, "en")
    found = list(ordered_map(lambda one: probabilities(whisper, one, LOOKS[0]), speech, threads))
    means = {name: fmean(own[name] for own in found) for name in found[0]}
    known = [
        name
        for name in sorted(means, key=lambda it: -means[it])
        if means[name] >= min(COMMON, max(means.values()))
    ]
    doubted = [
        one for one, own in zip(speech, found, strict=True) if sum(own[name] for name in known) < DOUBT
    ]
    lowest = [own for own, _ in ordered_map(Languages(whisper, known, 0)._closest_look, doubted, threads)]
    least = min([LEAST, *(MARGIN * own for own in lowest)])
    write_json(folder / INDEX, vars(Languages(whisper, known, least)) | {"whisper": part})
    return True
