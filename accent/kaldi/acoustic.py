"""Kaldi's GMM-HMM acoustic model (`final.mdl`) as arrays."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from accent.kaldi.gmm import DiagonalGmm
from accent.kaldi.objects import Reader, encode


@dataclass(frozen=True)
class Transitions:
    """What each transition id stands for. An alignment is one id a frame, so `pdf[alignment]` works."""

    encoded: bytes  # the start of the model's file
    pdf: np.ndarray  # (ids + 1,) the tied state that emits
    phone: np.ndarray  # (ids + 1,)
    state: np.ndarray  # (ids + 1,) the place in the phone's HMM, from 0
    loops: np.ndarray  # (ids + 1,) whether it stays in its state
    leaves: np.ndarray  # (ids + 1,) whether it ends the phone

    def phone_starts(self, alignment: np.ndarray) -> np.ndarray:
        """The first frame of each phone. In Kaldi's graphs a state's self-loops follow its way out."""
        moves = np.flatnonzero(~self.loops[alignment])
        ends = self.leaves[alignment[moves]]
        return np.concatenate([[0], moves[1:][ends[:-1]]])

    def phones(self, alignment: np.ndarray) -> np.ndarray:
        return self.phone[alignment[self.phone_starts(alignment)]]

    @classmethod
    def decode(cls, reader: Reader) -> Transitions:
        reader.expect("<TransitionModel>", "<Topology>")
        reader.integers()
        entry_of_phone = reader.integers()
        entries = []
        for _ in range(reader.integer()):
            states = []
            for _ in range(reader.integer()):
                reader.integer()
                states.append([(reader.integer(), reader.real())[0] for _ in range(reader.integer())])
            entries.append(states)
        reader.expect("</Topology>", "<Triples>")
        rows = [(0, 0, 0, False, False)]
        for phone, state, pdf in reader.marked_integers(3 * reader.integer()).reshape(-1, 3).tolist():
            states = entries[entry_of_phone[phone]]
            rows += [(pdf, phone, state, to == state, to == len(states) - 1) for to in states[state]]
        reader.expect("</Triples>", "<LogProbs>")
        reader.array()
        reader.expect("</LogProbs>", "</TransitionModel>")
        return cls(reader.data[: reader.place].tobytes(), *map(np.array, zip(*rows, strict=True)))


def mapping(columns: np.ndarray) -> str:
    """A model from which `decode-faster-mapped` learns the column of scores for each transition id from 1.

    Kaldi numbers transitions in the order of their states, so a real model's states cannot be renumbered.
    Here each id is a phone with one state and one transition.
    """
    phones = range(1, len(columns) + 1)
    triples = " ".join(f"{phone} 0 {column}" for phone, column in zip(phones, columns.tolist(), strict=True))
    return (
        f"<TransitionModel> <Topology> <TopologyEntry> <ForPhones> {' '.join(map(str, phones))} </ForPhones> "
        "<State> 0 <PdfClass> 0 <Transition> 1 1 </State> <State> 1 </State> </TopologyEntry> </Topology> "
        f"<Triples> {len(phones)} {triples} </Triples> "
        f"<LogProbs> [ 0 {'0 ' * len(phones)}] </LogProbs> </TransitionModel>\n"
    )


@dataclass(frozen=True)
class AcousticModel:
    transitions: Transitions
    gaussians: DiagonalGmm  # those of every tied state in turn; each state's weights add up to 1
    sizes: np.ndarray  # (pdfs,) Gaussians in each tied state

    @property
    def starts(self) -> np.ndarray:
        """(pdfs,) the index of each tied state's first Gaussian."""
        return np.cumsum(self.sizes) - self.sizes

    def gaussians_of(self, pdfs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Those of these states in turn, and where each state's begin among them."""
        sizes = self.sizes[pdfs]
        firsts = np.cumsum(sizes) - sizes
        return np.repeat(self.starts[pdfs] - firsts, sizes) + np.arange(sizes.sum()), firsts

    def with_means(self, means: np.ndarray) -> AcousticModel:
        return replace(self, gaussians=replace(self.gaussians, means=means))

    def save(self, path: Path) -> None:
        whole = self.gaussians
        header = encode("<DIMENSION>", whole.means.shape[1], "<NUMPDFS>", len(self.sizes))
        parts = [np.split(array, self.starts[1:]) for array in (whole.weights, whole.means, whole.variances)]
        states = [DiagonalGmm(*arrays).encode() for arrays in zip(*parts, strict=True)]
        path.write_bytes(b"".join([self.transitions.encoded, header, *states]))

    @classmethod
    def load(cls, path: Path) -> AcousticModel:
        reader = Reader(path)
        transitions = Transitions.decode(reader)
        reader.expect("<DIMENSION>")
        reader.integer()
        reader.expect("<NUMPDFS>")
        states = [DiagonalGmm.decode(reader) for _ in range(reader.integer())]
        gaussians = DiagonalGmm(
            np.concatenate([state.weights for state in states]),
            np.concatenate([state.means for state in states]),
            np.concatenate([state.variances for state in states]),
        )
        return cls(transitions, gaussians, np.array([len(state.weights) for state in states]))
