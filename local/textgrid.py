"""Interviews transcribed in Praat: a row for each interval in which the speaker alone says something."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from praatio import textgrid

from accent.corpus.layouts import AUDIO, find
from accent.corpus.rows import plain
from accent.corpus.sheets import read_sheet
from accent.errors import AccentError

MARKUP = re.compile(r"\(\(.*?\)\)|\[.*?\]|<.*?>|\{.*?\}|\(.*?\)|\b(?:xxx+|sil|sp)\b|[*#@+=]", re.IGNORECASE)
NOT_A_VOICE = re.compile(r"(?<![a-z])(phon|word|syll|segment|note|comment|transl|topic|style|noise)", re.I)
LEAST_SECONDS = 0.5
OVERLAP_SECONDS = 0.1  # boundaries on two tiers seldom agree exactly
Intervals = list[tuple[float, float, str]]


def _spoken(label: str) -> str:
    text = " ".join(MARKUP.sub(" ", label).split())
    return text if re.search(r"\w", text) else ""


def _tiers(file: Path) -> dict[str, Intervals]:
    try:
        grid = textgrid.openTextgrid(str(file), False, reportingMode="silence", duplicateNamesMode="rename")
    except Exception as error:
        raise AccentError(
            f"{file} is not a text TextGrid in UTF-8 or UTF-16 ({error}). Save it again."
        ) from None
    return {
        it.name: list(map(tuple, it.entries)) for it in grid.tiers if isinstance(it, textgrid.IntervalTier)
    }


def _tier_of(person: dict[str, str], tier: str | None, tiers: dict[str, Intervals], file: Path) -> str:
    named, voices = person.get("tier") or tier, [name for name in tiers if not NOT_A_VOICE.search(name)]
    for name in tiers:
        if plain(name) == plain(named or person["speaker"]):
            return name
    if not named and len(voices) == 1:
        return voices[0]
    raise AccentError(
        f'{file.name} has no tier "{named or person["speaker"]}". Set `tier`, '
        "or a tier column in the metadata, "
        f"to the speaker's: {', '.join(tiers)}."
    )


def _turns(own: Intervals, others: Intervals) -> Iterator[dict[str, object]]:
    starts, ends = np.array([it[:2] for it in others if _spoken(it[2])]).reshape(-1, 2).T
    for start, end, label in own:
        reasons = {
            "the interval has only markup": not _spoken(label),
            "the interval overlaps another voice": (
                ends.clip(max=end) - starts.clip(start) > OVERLAP_SECONDS
            ).any(),
            f"the interval is under {LEAST_SECONDS} s": end - start < LEAST_SECONDS,
        }
        reason = next((reason for reason, applies in reasons.items() if applies), "")
        yield {"start": start, "end": end, "text": _spoken(label), "left_out": reason}


def load(
    path: Path, metadata: Path | None = None, tier: str | None = None, interviewer: list[str] | None = None
) -> Iterator[dict[str, object]]:
    if not metadata:
        raise AccentError(
            "The textgrid loader needs `metadata`: a table with the columns file, speaker and accent."
        )
    grids, audio = list(find(path, ".textgrid")), list(find(path, *AUDIO))
    sounds = {key: file for file in audio for key in (file.stem, file.with_suffix(""))}
    people: dict[Path, list[dict[str, str]]] = {file: [] for file in grids}
    endings = {file: plain(f"/{file.with_suffix('')}") for file in grids}
    for person in read_sheet(metadata, ["speaker"]):
        name = re.sub(
            r"(?i)\.(textgrid|wav|flac|mp3|ogg|opus|aiff?)$", "", person.get("path") or person["speaker"]
        )
        if len(found := [file for file in grids if endings[file].endswith(plain(f"/{name}"))]) != 1:
            raise AccentError(
                f"{person['place']}: {len(found)} files are called {name}.TextGrid. Name one as `file`."
            )
        people[found[0]].append(person)
    for file, present in people.items():
        if not present:
            yield {"path": file, "left_out": "the TextGrid is not in the metadata"}
            continue
        sound = sounds.get(file.with_suffix("")) or sounds.get(file.stem, file.with_suffix(".wav"))
        tiers = _tiers(file)
        own = [_tier_of(person, tier, tiers, file) for person in present]
        named = {plain(name) for name in interviewer or []}
        asking = [
            it
            for it in tiers
            if it not in own and (plain(it) in named if named else not NOT_A_VOICE.search(it))
        ]
        if named and not asking and len(tiers) > len(set(own)):
            raise AccentError(f"interviewer: {file.name} has no such tier. It has: {', '.join(tiers)}.")
        for start, end, _ in (interval for name in asking for interval in tiers[name]):
            yield {"path": sound, "start": start, "end": end, "left_out": "the interviewer speaks"}
        for person, name in zip(present, own, strict=True):
            labels = {field: it for field, it in person.items() if field not in ("tier", "id")}
            others = [interval for other in own + asking if other != name for interval in tiers[other]]
            for turn in _turns(tiers[name], others):
                yield {**labels, **turn, "path": sound, "place": f"{file.name} at {turn['start']} s"}
