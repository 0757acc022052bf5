"""Every back end on one extractor's i-vectors, in a fold and in each of its inner folds."""

from collections.abc import Mapping

import numpy as np

from accent.config.backends import BackendSettings
from accent.corpus.table import Table, scored_rows, training_rows
from accent.identification.backends.loso import leave_one_speaker_out
from accent.identification.backends.pairings import fit_pairings
from accent.identification.backends.projections import LengthNormaliser
from accent.identification.ivector.batched import extract
from accent.identification.ivector.extractor import principal_start
from accent.identification.ivector.model import Backends, supervector_basis
from accent.identification.rows import Rows
from accent.identification.scores import Systems
from accent.kaldi.gmm import DiagonalGmm


def fit_backends(ivectors: np.ndarray, basis: np.ndarray, rows: Rows, settings: BackendSettings) -> Backends:
    normalise, pairings = settings.length_normalisation, list[str](settings.pairings)
    speakers = np.unique(rows.speakers, return_inverse=True)[1]
    centre = LengthNormaliser().fit(ivectors @ basis, speakers=speakers).centre_ if normalise else None
    fitted = fit_pairings(
        pairings, Backends(basis, centre, {}).prepare(ivectors), rows.labels, speakers, normalise
    )
    return Backends(basis, centre, dict(zip(pairings, fitted, strict=True)))


def inner_scores(backends: Backends, ivectors: np.ndarray, rows: Rows) -> Systems:
    """Each pairing's out-of-sample scores of the rows that `backends` were fitted on."""
    vectors, pairings, normalise = (
        backends.prepare(ivectors),
        list(backends.pairings),
        backends.centre is not None,
    )
    speakers = np.unique(rows.speakers, return_inverse=True)[1]

    def held_out(seen: np.ndarray, held: np.ndarray) -> np.ndarray:
        fitted = fit_pairings(pairings, vectors[seen], rows.labels[seen], speakers[seen], normalise)
        return np.stack([backend.scores(vectors[held], len(rows.accents)) for backend in fitted], axis=1)

    return dict(zip(pairings, rows.out_of_sample(held_out).swapaxes(0, 1), strict=True))


def clip_scores(
    statistics: Mapping[str, np.ndarray],
    ubm: DiagonalGmm,
    dim: int,
    rows: Rows,
    settings: BackendSettings,
    seed: int,
) -> Systems:
    """Each pairing's scores of the training clips, from their `statistics` and those of some whole rows.

    An extractor knows its own speakers again from a second of speech, which would make clips seem easier than
    they are. So each inner fold gets a quick one, of principal components, that has not heard it.
    """
    clips, known = rows.where(~rows.whole), rows.where(rows.whole & np.isin(rows.keys, list(statistics)))

    def held_out(_: np.ndarray, held: np.ndarray) -> np.ndarray:
        seen = known.where(known.inner != clips.inner[held][0])
        own, heard = ([statistics[key] for key in keys.tolist()] for keys in (seen.keys, clips.keys[held]))
        extractor = principal_start(np.array(own), ubm, dim, seed)
        vectors = np.array(list(extract(extractor, own + heard)))
        backends = fit_backends(vectors[: len(own)], supervector_basis(extractor, ubm), seen, settings)
        prepared = backends.prepare(vectors[len(own) :])
        return np.stack([it.scores(prepared, len(rows.accents)) for it in backends.pairings.values()], axis=1)

    found = (
        clips.out_of_sample(held_out)
        if len(clips.keys)
        else np.empty((0, len(settings.pairings), len(rows.accents)))
    )
    return dict(zip(settings.pairings, found.swapaxes(0, 1), strict=True))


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
