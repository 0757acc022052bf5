"""A user's scikit-learn classifier as a back end on a family's vectors."""

import runpy
from pathlib import Path

import numpy as np
import sklearn

from accent.errors import AccentError, place_in


def scores_by(
    file: Path, seen: np.ndarray, labels: np.ndarray, held: np.ndarray, accents: int, seed: int
) -> np.ndarray:
    """(held, accents), from a new estimator that is fitted on the `seen` vectors."""
    try:
        if not callable(make := runpy.run_path(str(file)).get("estimator")):
            raise AccentError(f"{file} must define estimator(), which returns a scikit-learn classifier.")
        model = sklearn.clone(make())
        unseeded = (
            name for name, it in model.get_params().items() if name.endswith("random_state") and it is None
        )
        model.set_params(**dict.fromkeys(unseeded, seed)).fit(seen, labels)
        if hasattr(model, "decision_function"):
            found = model.decision_function(held)
            found = np.column_stack([-found, found]) if found.ndim == 1 else found
        elif hasattr(model, "predict_proba"):
            found = np.log(model.predict_proba(held) + 1e-3)
        else:
            found = (model.predict(held)[:, None] == model.classes_).astype(float)
        scores = np.repeat(found.min(axis=1, keepdims=True) - 1e-3, accents, axis=1)
        scores[:, model.classes_] = found
        return scores
    except AccentError:
        raise
    except Exception as error:
        raise AccentError(f"{place_in(file, error) or file}: {type(error).__name__}: {error}") from None
