"""Phone recognition (5.2.1): a phone-bigram graph, searched by Kaldi with each accent's means."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accent.acoustic.context_free import STATES, state_scores
from accent.acoustic.lm import START, LanguageModel
from accent.kaldi.archives import read_integers, stream, write_matrices
from accent.kaldi.process import run
from accent.kaldi.workspace import workspace

LEAST_PROBABILITY = 1e-4  # an accent may say what no transcript does
BREAK = 0  # between two decodings; phones are numbered from 1
Heard = list[np.ndarray]  # the phones that each recogniser heard in one utterance


@dataclass(frozen=True)
class PhoneSearch:
    options: Sequence[str] = ("--acoustic-scale=0.3", "--beam=5.5", "--min-active=2")
    # Even and odd frames are decoded apart. For the price of one decoding, the counts get two opinions.
    phases: int = 2
    in_turns: bool = False  # whether each recogniser hears only one of the phases

    def phases_of(self, recogniser: int) -> Sequence[int]:
        return [recogniser % self.phases] if self.in_turns else range(self.phases)


SEARCH = PhoneSearch(("--acoustic-scale=0.4", "--beam=5.5", "--min-active=2"))


def compile_graph(phones: Sequence[str], lm: LanguageModel) -> bytes:
    """A loop of left-to-right phones. A state's number is also its input label, and any state may end."""
    states = range(1, STATES * len(phones) + 1)
    firsts = states[::STATES]
    arcs = [
        f"{source} {firsts[number]} {firsts[number]} {number + 1} "
        f"{-np.log(max(lm.probability((before, phone)), LEAST_PROBABILITY))}"
        for source, before in zip([0, *states[STATES - 1 :: STATES]], [START, *phones], strict=True)
        for number, phone in enumerate(phones)
    ]
    arcs += [f"{state} {state} {state} 0" for state in states]
    arcs += [f"{state} {state + 1} {state + 1} 0" for state in states if state % STATES]
    return run(["fstcompile"], feed="".join(f"{line}\n" for line in [*arcs, *states]).encode()).stdout


def recognise(
    graph: Path, requests: Iterable[tuple[np.ndarray, Sequence[np.ndarray]]], search: PhoneSearch = SEARCH
) -> list[Heard]:
    """For each pair of frames and models (as their `ranks`), the phones that each model hears."""
    sizes = list[int]()

    def scores() -> Iterator[tuple[str, np.ndarray]]:
        for row, (frames, models) in enumerate(requests):
            sizes.append(len(models))
            for number, ranks in enumerate(models):
                for phase in search.phases_of(number):
                    if len(own := frames[phase :: search.phases]):
                        yield f"{row}-{number}-{phase}", state_scores(own, ranks)

    pending, heard = scores(), {}
    if first := list(itertools.islice(pending, 1)):  # Kaldi fails when it is given nothing
        with workspace(graph) as folder:
            command = [
                "decode-faster",
                *search.options,
                folder / graph.name,
                "ark:-",
                f"ark:{folder / 'phones'}",
            ]
            run(command, feed=lambda file: write_matrices(file, itertools.chain(first, pending)))
            heard = dict(stream([folder / "phones"], read_integers))

    def joined(row: int, number: int) -> np.ndarray:
        own = (heard.get(f"{row}-{number}-{phase}", np.empty(0)) for phase in search.phases_of(number))
        return np.concatenate([part for phones in own for part in (phones, [BREAK])]).astype(np.int16)

    return [[joined(row, number) for number in range(size)] for row, size in enumerate(sizes)]


def save_phones(path: Path, keys: Sequence[str], heard: Sequence[Heard]) -> None:
    phones = np.concatenate([np.empty(0, np.int16), *itertools.chain(*heard)])
    lengths = np.array([list(map(len, row)) for row in heard], int)
    np.savez(path, keys=np.array(keys, str), lengths=lengths, phones=phones)


def load_phones(keys: Sequence[str], phones: list[Path]) -> list[Heard]:
    heard: dict[str, Heard] = {}
    for file in map(np.load, phones):
        sequences = iter(np.split(file["phones"], np.cumsum(lengths := file["lengths"])))
        heard |= {key: [next(sequences) for _ in lengths[0]] for key in file["keys"].tolist()}
    return [heard[key] for key in keys]
