"""Whisper, with small adapters that are kept only where they help."""

import functools
from typing import TYPE_CHECKING

from accent.config.scoring import ScoringSettings
from accent.corpus.table import ALL, tested_rows
from accent.corpus.text import language_of
from accent.corpus.views import WHOLE
from accent.errors import AccentError
from accent.plugins import Prepared
from accent.recognition.recogniser import Recogniser

if TYPE_CHECKING:
    from accent.corpus.experiment import Experiment

WHISPER = "work/neural/whisper"
MEM_MB = 4500


@functools.lru_cache(1)
def language(experiment: Experiment) -> str:
    asr = experiment.settings.asr
    if not (asr and asr.neural):
        raise AccentError("asr.recognisers: ask for the neural recogniser with `neural: {}` under asr.")
    if named := asr.neural.language or experiment.settings.scoring.language:
        return named
    # Told that other speech is English, Whisper would translate it.
    texts = set(experiment.datasets[WHOLE].rows["text"]) - {""}
    if texts and not language_of(texts, ScoringSettings()):
        raise AccentError(
            "asr.neural.language: the transcripts may not be English. Name their language, as in en or fr."
        )
    return "en"


@functools.lru_cache(1)
def cached_keys(experiment: Experiment) -> dict[str, list[str]]:
    """By shard, the rows that adapt or are scored."""
    rows = experiment.datasets[experiment.recognised].rows
    rows = rows.where((rows["text"] != "") & (rows["adapt"] | tested_rows(rows)))
    return {
        shard: rows["key"][rows["shard"] == shard].tolist() for shard in sorted(set(rows["shard"].tolist()))
    }


def caches(experiment: Experiment) -> list[str]:
    return [f"work/neural/cache/{shard}" for shard in cached_keys(experiment)]


def _prepared(experiment: Experiment, fold: str) -> Prepared:
    adapters = [] if fold == ALL else [f"work/neural/{fold}/{whose}" for whose in ("everyone", "accents")]
    return Prepared(
        {"whisper": WHISPER, "caches": caches(experiment), "adapters": adapters},
        {"language": language(experiment), "rate": experiment.rate},
        MEM_MB + 200 * experiment.shard_hours + experiment.size // 100,
        minutes=120 * experiment.shard_hours,
        offers={"whisper": [WHISPER]},
        fit_files={"best": f"work/neural/{fold}/best"},
    )


RECOGNISER = Recogniser(
    engine=f"{__name__}.engine:WhisperEngine",
    fit=f"{__name__}.model:fit",
    load=f"{__name__}.model:WhisperTranscriber",
    trains_ahead=True,
    needs_text=False,
    needs_extra=True,
    timed=True,
    rate=16000,
    title="Whisper",
    rules=("rules/neural.smk",),
    prepared=_prepared,
)
