"""Interviews transcribed in Praat: a row for each interval in which the speaker alone says something."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from accent.corpus.headings import names_of
from accent.corpus.layouts import AUDIO, find, find_audio
from accent.corpus.notes import put_off
from accent.corpus.places import composed
from accent.corpus.praat import Intervals, read_textgrid
from accent.corpus.rows import plain
from accent.corpus.sheets import read_sheet
from accent.errors import AccentError

MARKUP = re.compile(r"\(\(.*?\)\)|\[.*?\]|<.*?>|\{.*?\}|\(.*?\)|\b(?:xxx+|sil|sp)\b|[*#@+=]", re.IGNORECASE)
NOT_A_VOICE = re.compile(r"(?<![a-z])(phon|word|syll|segment|note|comment|transl|topic|style|noise)", re.I)
LEAST_SECONDS = 0.5
OVERLAP_SECONDS = 0.1  # boundaries on two tiers seldom agree exactly
COLUMNS = names_of("path", "speaker", "accent", "tier", "channel", "gender", "part", "group", "fold")


def _spoken(label: str) -> str:
    text = " ".join(MARKUP.sub(" ", label).split())
    return text if re.search(r"\w", text) else ""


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
    grids = list(find(path, ".textgrid"))
    sounds = {composed(key): file for file in find_audio(path) for key in (file.stem, file.with_suffix(""))}
    people: dict[Path, list[dict[str, str]]] = {file: [] for file in grids}
    namesakes = defaultdict[str, list[Path]](list)
    for file in grids:
        namesakes[plain(file.stem)].append(file)
    for person in read_sheet(metadata, ["speaker"], COLUMNS):
        name = (person.get("path") or person["speaker"]).replace("\\", "/")
        if name.lower().endswith((".textgrid", *AUDIO)):
            name = name.rpartition(".")[0]
        near = namesakes[plain(name.rpartition("/")[2])]
        if (
            len(found := [it for it in near if plain(f"/{it.with_suffix('')}").endswith(plain(f"/{name}"))])
            != 1
        ):
            raise AccentError(
                f"{person['place']}: {len(found)} files are called {name}.TextGrid. Name one as `file`."
            )
        people[found[0]].append(person)
    for file, present in people.items():
        if not present:
            yield {"path": file, "left_out": "the TextGrid is not in the metadata"}
            continue
        beside, named_so = (sounds.get(composed(key)) for key in (file.with_suffix(""), file.stem))
        sound, tiers = beside or named_so or file.with_suffix(".wav"), None
        with put_off():
            tiers = read_textgrid(file)
        if tiers is None:
            continue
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
            labels = {field: it for field, it in person.items() if field != "tier"}
            others = [interval for other in own + asking if other != name for interval in tiers[other]]
            for turn in _turns(tiers[name], others):
                yield {**labels, **turn, "path": sound, "place": f"{file.name} at {turn['start']} s"}
