"""Kaldi's lattice of states, which holds the paths that one search kept, and the cheapest path in it."""

import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

# OpenFst's file names its kind and its arcs, and gives its version, flags, properties, start and sizes.
HEADER = struct.Struct("<i10s12siiQqqq")
# In 32-bit words, a state is the graph's and the acoustic cost of ending there, and a long count of arcs.
# Each arc is then a transition, a word, those two costs and a target.
STATE, ARC = 4, 5
NEVER = np.float32(np.inf).view(np.int32)


@dataclass(frozen=True)
class Lattice:
    """Arcs are sorted by their source. Paths end in the last state, and all pass the same frames."""

    first: int  # the state in which they start
    starts: np.ndarray  # (states + 1,) each state's first arc
    targets: np.ndarray  # (arcs,)
    ids: np.ndarray  # (arcs,) the transition that scores a frame, or 0 where no frame passes
    words: np.ndarray  # (arcs,) or 0
    costs: np.ndarray  # (arcs,) of the graph alone. None is negative where no frame passes
    surcharge: float = 0.0  # what that adds to every path

    @classmethod
    def load(cls, path: Path) -> Lattice:
        """One that Kaldi has not determinised."""
        data = path.read_bytes()
        cells = np.frombuffer(data[HEADER.size :], "<i4")
        heads = _heads(cells)
        counts, ending = cells[heads + 2], np.flatnonzero(cells[heads] != NEVER)
        arcs = np.delete(cells, (heads[:, None] + np.arange(STATE)).ravel()).reshape(-1, ARC)
        endings = np.zeros((len(ending), ARC), np.int32)
        endings[:, 2], endings[:, 4] = cells[heads[ending]], len(heads)
        arcs = np.insert(arcs, np.cumsum(counts)[ending], endings, axis=0)
        counts[ending] += 1
        starts = np.cumsum(np.r_[0, counts, 0], dtype=np.int32)
        targets, ids, words, costs = (arcs[:, column].copy() for column in (4, 0, 1, 2))
        return cls(
            HEADER.unpack_from(data)[-3], starts, targets, ids, words, costs.view(np.float32)
        )._raised()

    def _sources(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    def _raised(self) -> Lattice:
        """Dijkstra's search needs this. A gain where no frame passes is handed on to the next frame."""
        sources, silent, level = (
            self._sources(),
            np.flatnonzero(self.ids == 0),
            np.zeros(len(self.starts) - 1),
        )
        while ((reached := level[sources[silent]] + self.costs[silent]) < level[self.targets[silent]]).any():
            np.minimum.at(level, self.targets[silent], reached)
        costs = level[sources] + self.costs - level[self.targets]
        return replace(self, costs=costs.astype(np.float32), surcharge=float(np.float32(-level[-1])))

    def _graph(self, costs: np.ndarray) -> csr_array:
        return csr_array((costs, self.targets, self.starts), shape=(len(self.starts) - 1,) * 2)

    def frames(self) -> np.ndarray:
        """(arcs,): how many frames have passed before each."""
        passed = dijkstra(self._graph((self.ids > 0).astype(float)), indices=self.first)
        return passed.astype(np.int32)[self._sources()]

    def cheapest(self, acoustic: np.ndarray) -> tuple[float, np.ndarray]:
        """The cost and the arcs of the best path, given each arc's acoustic cost."""
        costs = self.costs + acoustic.astype(float)
        raised = costs - costs.min(initial=0) * (self.ids > 0)
        before = dijkstra(self._graph(raised), indices=self.first, return_predecessors=True)[1]
        backwards = [len(before) - 1]
        while backwards[-1] != self.first:
            backwards.append(before.item(backwards[-1]))
        states = np.array(backwards[::-1])
        counts = self.starts[states[:-1] + 1] - self.starts[states[:-1]]
        firsts, step = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
        leaving = self.starts[states[step]] + np.arange(len(step)) - firsts[step]
        onward = np.where(self.targets[leaving] == states[step + 1], costs[leaving], np.inf)
        arcs = leaving[np.lexsort((onward, step))[firsts]]  # two arcs may join the same states
        return float(costs[arcs].sum()) - self.surcharge, arcs


def _heads(cells: np.ndarray) -> np.ndarray:
    """Where each state's record starts. Most end no path, and those open with two costs that no arc has."""
    heads = np.flatnonzero((cells[:-1] == NEVER) & (cells[1:] == NEVER))
    known = np.zeros(len(cells) + 1, bool)
    known[heads] = known[-1] = True
    following = np.r_[0, heads + STATE + ARC * cells[heads + 2]]
    while len(new := following[~known[following]]):
        known[new] = True
        following = new + STATE + ARC * cells[new + 2]
    return np.flatnonzero(known[:-1])


def pack(lattices: Sequence[Lattice]) -> bytes:
    """About five bytes an arc. Most of the numbers are small, so their high bytes are put together."""
    cells = [np.empty(0, np.int32)]
    for one in lattices:
        reals = np.r_[one.costs, one.surcharge].astype(np.float32).view(np.int32)
        sizes = np.array([one.first, len(one.starts) - 1, len(one.ids)])
        cells += [sizes, np.diff(one.starts), one.targets - one._sources(), one.ids, one.words, reals]
    return zlib.compress(np.concatenate(cells, dtype="<i4").view(np.uint8).reshape(-1, 4).T.tobytes(), 1)


def unpack(data: bytes) -> list[Lattice]:
    cells = np.frombuffer(zlib.decompress(data), np.uint8).reshape(4, -1).T.copy().view("<i4").ravel()
    found = []
    while len(cells):
        first, states, arcs = cells[:3].tolist()
        ends = np.cumsum([states, arcs, arcs, arcs, arcs + 1])
        counts, steps, ids, words, reals, cells = np.split(cells[3:], ends)
        targets = steps + np.repeat(np.arange(states, dtype=np.int32), counts)
        starts, costs = np.cumsum(np.r_[0, counts], dtype=np.int32), reals.view(np.float32)
        found.append(Lattice(first, starts, targets, ids, words, costs[:-1], float(costs[-1])))
    return found
