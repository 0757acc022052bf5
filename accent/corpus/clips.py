"""The view `clips`: a few seconds of each speaker, as people bring them.

Training speakers' clips calibrate probabilities by length, and test speakers' measure accuracy by it.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from accent.corpus.sampling import spread_rows
from accent.corpus.spans import seconds_of, spoken_part
from accent.corpus.table import Table
from accent.corpus.views import Piece
from accent.files import digest
from accent.kaldi.waves import Wave, joined

CLIPS = "clips"
LIMITS = (1, 3, 5, 10, 30)  # seconds
ANYWHERE = (1, 5)  # these start at a seeded place, and the others where the speaker does
BOTH = 3  # the role of rows that train in one fold and are tested in another
MOST_SPEAKERS = 500  # of those that are tested, and again of those that only train


def clipped_speakers(rows: Table) -> Table:
    """A row of each speaker who gets clips. Where they are too many, every accent has its turn."""
    people = rows.where(np.unique(rows["speaker_key"], return_index=True)[1])
    sides = [people.where((people["fold"] < 0) == trains) for trains in (True, False)]
    chosen = [side["key"][spread_rows(side["accent"], side["key"], MOST_SPEAKERS)] for side in sides]
    return people.find(np.sort(np.concatenate(chosen)))


def cut(
    rows: Table, audio: list[Wave], spans: Mapping[str, np.ndarray], rate: int, seed: int
) -> Iterator[tuple[Piece, Wave]]:
    """One speaker's clips. Where no row both trains and is tested, each of those roles gets its own."""
    roles = 2 * rows["train"] + rows["test"]
    for role in [BOTH] if BOTH in roles else np.unique(roles[roles > 0]):
        parents, wave, stretches = dict[str, None](), audio[0].part(0, 0), np.empty((0, 2))
        for row in np.flatnonzero(roles == role):
            if wave.length < LIMITS[-1] * rate:
                part = spoken_part(own := spans[rows["key"][row]], audio[row].length, rate)
                stretches = np.vstack([stretches, own * rate + wave.length - part.start])
                wave = joined([wave, audio[row].part(part.start, part.stop)])
                parents |= dict.fromkeys(rows["parents"][row].split())
        chance = np.random.default_rng([seed, int(digest(list(parents)), 16)])
        for limit in LIMITS:
            if (spare := wave.length - limit * rate) <= 0 and np.sum(roles == role) == 1:
                break  # the row itself will do
            starts = stretches[:, 0][np.diff(stretches)[:, 0] >= rate]
            start = min(int(chance.choice(starts)), spare) if limit in ANYWHERE and len(starts) else 0
            yield (
                Piece(list(parents), limit, limit, {"clip": limit}),
                wave.part(max(start, 0), max(start, 0) + limit * rate),
            )
            if spare <= 0:
                break


def with_clips(table: Table, clips: Table | None, spans: Mapping[str, np.ndarray]) -> Table:
    """The rows of both, each with its seconds of `speech`, and its limit as `clip`, or else 0."""
    parts = [table.columns | {"clip": np.zeros(len(table), int)}, *([clips.columns] if clips else [])]
    joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0] if name in parts[-1]}
    return Table(joined | {"speech": [seconds_of(spans[key]) for key in joined["key"].tolist()]})
