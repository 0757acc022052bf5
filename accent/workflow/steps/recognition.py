"""What every recogniser goes through: the conditions, its saved form, and the hypothesis table."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import numpy as np

from accent.corpus.stored import StoredSpeech
from accent.corpus.table import ALL, Table, places_of
from accent.identification.fusion.model import probabilities_of
from accent.identification.scores import load_scores
from accent.plugins import Bind, PlugIn, resolve
from accent.recognition.conditions import BEST, NATIVE, Protocol
from accent.recognition.outcomes import Outcome, save_outcomes
from accent.recognition.recogniser import Engine, recogniser
from accent.recognition.trials import Trials, adapting_rows, identify_speakers, subjects_of
from accent.recognition.voices import Voices


def _speech(table: Table, waves: list[Path], rate: int) -> StoredSpeech:
    """Without its text, which a recogniser must find for itself."""
    return StoredSpeech(Table({name: table[name] for name in ("key", "shard")}), waves, rate)


def _engine(plug_in: PlugIn, bind: Bind, speech: Speech) -> Callable[[Table], Engine]:
    return lambda rows: bind(recogniser(plug_in.name).engine)(rows, speech)


Speech = Annotated[StoredSpeech, _speech]
EngineOf = Annotated[Callable[[Table], Engine], _engine]  # of the rows that may adapt


def decode(
    table: Table,
    engine_of: EngineOf,
    plug_in: PlugIn,
    fold: str,
    shard: str,
    protocol: Protocol,
    outcomes: Path,
    decodings: Path | None = None,
    earlier: Path | None = None,
    identified: Table | None = None,
    scores: list[Path] | None = None,
    vectors: Path | None = None,
) -> None:
    """The conditions that need no identification or, given its `scores`, those that do."""
    record, stage = recogniser(plug_in.name), "identified" if scores else "known"
    protocol = protocol.of(record)
    engine = engine_of(adapting_rows(table, fold, protocol.leave_one_out))
    voices = Voices(identified, np.load(vectors), fold) if identified and vectors else None
    trials = Trials(engine, table, fold, protocol, voices)
    if earlier:
        trials.session.load(earlier)
    tables = [load_scores(path)[0] for path in scores or []]
    accents = {one.system: identify_speakers(one, identified) for one in tables if identified}
    conditions = [one for one in protocol.conditions(record.adapts_to_speaker) if one.stage == stage]
    save_outcomes(outcomes, trials.run(conditions, subjects_of(table, fold, shard), accents))
    if decodings:
        trials.session.save(decodings)


def fit(
    table: Table, speech: Speech, plug_in: PlugIn, bind: Bind, fold: str, accents: list[str], model: Path
) -> None:
    model.mkdir(parents=True, exist_ok=True)
    bind(recogniser(plug_in.name).fit)(adapting_rows(table, fold, False), speech, accents, model)


def decode_saved(
    table: Table,
    speech: Speech,
    plug_in: PlugIn,
    fold: str,
    shard: str,
    model: Path,
    scores: Path | None,
    accents: list[str],
    outcomes: Path,
) -> None:
    """Each test row alone, as `accent transcribe` would take it."""
    keys = [key for subject in subjects_of(table, fold, shard) for key in subject.keys]
    fused = np.zeros((len(keys), len(accents)))
    if scores:
        fused = (headline := load_scores(scores)[0]).scores[places_of(headline.keys, keys)]
    transcriber = resolve(recogniser(plug_in.name).load)(model)
    texts = transcriber.transcribe(speech(keys), probabilities_of(fused)) if keys else []
    heard = zip(keys, texts, table.find(keys)["seconds"].tolist(), strict=True)
    found = (
        Outcome(BEST, {key: text}, fold, others_seconds=transcriber.seconds, own_seconds=own)
        for key, text, own in heard
    )
    save_outcomes(outcomes, found)


def decode_native(table: Table, corpus: Table, engine_of: EngineOf, shard: str, outcomes: Path) -> None:
    keys = table["key"][table["shard"] == shard].tolist()
    engine = engine_of(adapting_rows(corpus, ALL, False))
    results = zip(keys, engine.decode([(engine.adapt({}), keys)]), strict=True)
    save_outcomes(outcomes, [Outcome(NATIVE, {key: result and result.text for key, result in results})])
