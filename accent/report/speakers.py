"""Each speaker's answer, and whose label may be wrong."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from accent.corpus.table import Table, tested_rows
from accent.identification.fusion.model import log_softmax
from accent.identification.scores import ScoreTable, answers, by_speaker

SPEAKERS = [
    "speaker",
    "accent",
    "predicted",
    "probability",
    "wer",
    "doubtful",
    "predicted_probability",
    "gender",
    "fold",
    "seconds",
]
DOUBT = 50  # times as likely as a label, another accent must be


def speaker_rows(
    table: Table, fused: Sequence[ScoreTable], wer: Sequence[Mapping[str, str]]
) -> Iterator[tuple[object, ...]]:
    """Under `SPEAKERS`, the least likely label first. One who is never tested has their inner scores."""
    scores = {key: row for one in fused for key, row in zip(one.keys.tolist(), one.scores, strict=True)}
    for one in fused:
        scores |= dict(zip(one.keys[one.is_test].tolist(), one.scores[one.is_test], strict=True))
    tested = np.isin(table["speaker_key"], table["speaker_key"][tested_rows(table)])
    rows = table.where(np.isin(table["key"], list(scores)) & (table["test"] | ~tested))
    found = np.array([scores[key] for key in rows["key"].tolist()])
    shares = np.exp(log_softmax(by_speaker(found, rows["speaker_key"], rows["seconds"])))
    grouped, accents = pd.DataFrame(rows.columns).groupby("speaker_key"), fused[0].accents
    people = grouped.first().assign(seconds=grouped["seconds"].sum().round(1), top=shares.max(axis=1))
    people["predicted"] = np.append(accents, "")[answers(shares)]
    people["own"] = shares[np.arange(len(people)), np.searchsorted(accents, people["accent"])]
    errors = {row["speaker"]: row["wer"] for row in wer if row["condition"] == wer[0]["condition"]}
    for it in people.sort_values(["own", "speaker"]).to_dict("records"):
        doubtful = "yes" * bool(it["top"] > DOUBT * it["own"])
        figures = float(f"{it['own']:.3g}"), errors.get(it["speaker"], ""), doubtful, round(it["top"], 4)
        yield (
            it["speaker"],
            it["accent"],
            it["predicted"],
            *figures,
            it["gender"],
            it["fold_name"],
            it["seconds"],
        )
