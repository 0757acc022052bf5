"""A family that fits on whole rows: the nearest mean spectrum."""

import json

import numpy as np

from accent.identification.family import Classifier, Family

FAMILY = Family(fit="toy_family:fit", load="toy_family:Nearest", fits_on="corpus")


def spectra(speech):
    logs = np.log(
        [
            np.abs(np.fft.rfft(one.samples[: len(one.samples) // 64 * 64].reshape(-1, 64))).mean(axis=0)
            for one in speech
        ]
    )
    return logs - logs.mean(axis=1, keepdims=True)


def fit(rows, read, folder):
    speech = read(rows.keys.tolist())
    own = spectra(speech)
    np.save(
        folder / "means.npy", [own[rows.labels == label].mean(axis=0) for label in range(len(rows.accents))]
    )
    (folder / "heard.json").write_text(json.dumps(rows.keys.tolist()))


class Nearest(Classifier):
    def __init__(self, folder):
        self.means = np.load(folder / "means.npy")

    def classify(self, observed):
        return {"toy": -np.linalg.norm(spectra(observed)[:, None] - self.means, axis=2)}
