"""Every back end on one extractor's i-vectors, in a fold and in each of its inner folds."""

import numpy as np

from accent.config.backends import BackendSettings
from accent.corpus.table import Table, scored_rows, training_rows
from accent.identification.backends.fitted import Backend
from accent.identification.backends.loso import leave_one_speaker_out
from accent.identification.backends.pairings import fit_pairings
from accent.identification.backends.projections import LengthNormaliser
from accent.identification.ivector.model import Backends
from accent.identification.rows import Rows
from accent.identification.scores import Systems


def fit_backends(
    ivectors: np.ndarray, basis: np.ndarray, rows: Rows, settings: BackendSettings
) -> tuple[Backends, Systems]:
    """The back ends of the whole rows, as in the paper, and each pairing's out-of-sample scores."""
    normalise, pairings = settings.length_normalisation, list[str](settings.pairings)
    speakers = np.unique(rows.speakers, return_inverse=True)[1]
    centre = (
        LengthNormaliser().fit(ivectors[rows.whole] @ basis, speakers=speakers[rows.whole]).centre_
        if normalise
        else None
    )
    vectors = Backends(basis, centre, {}).prepare(ivectors)

    def fit(seen: np.ndarray) -> list[Backend]:
        used = seen & rows.whole
        return fit_pairings(pairings, vectors[used], rows.labels[used], speakers[used], normalise)

    def held_out(seen: np.ndarray, held: np.ndarray) -> np.ndarray:
        return np.stack([backend.scores(vectors[held], len(rows.accents)) for backend in fit(seen)], axis=1)

    fitted = dict(zip(pairings, fit(rows.whole), strict=True))
    inner = dict(zip(pairings, rows.out_of_sample(held_out).swapaxes(0, 1), strict=True))
    return Backends(basis, centre, fitted), inner


def as_in_the_paper(
    backends: Backends, ivectors: np.ndarray, table: Table, fold: str, settings: BackendSettings
) -> Systems:
    """The test rows' scores where SDA sees their vectors too. `ivectors` are those of the whole table."""
    trains, tested, vectors = training_rows(table, fold), scored_rows(table, fold), backends.prepare(ivectors)
    accents, labels = np.unique(table["accent"], return_inverse=True)
    speakers, normalise = (
        np.unique(table["speaker_key"], return_inverse=True)[1],
        settings.length_normalisation,
    )
    semi = [pairing for pairing in settings.pairings if pairing.startswith("sda")]
    seeing = fit_pairings(
        semi, vectors[trains], labels[trains], speakers[trains], normalise, unlabelled=vectors[tested]
    )
    used = {pairing: backend for pairing, backend in backends.pairings.items() if pairing not in semi}
    used |= {f"{pairing}-transductive": backend for pairing, backend in zip(semi, seeing, strict=True)}
    scores = {pairing: backend.scores(vectors[tested], len(accents)) for pairing, backend in used.items()}
    if settings.leave_one_speaker_out:
        left_out = leave_one_speaker_out(vectors, labels, speakers, table["train"], tested, normalise)
        scores |= {f"loso-{pairing}": each for pairing, each in left_out.items()}
    return scores
