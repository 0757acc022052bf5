"""Alignments as Praat's TextGrids, one a recording, with tiers of words and phones for each speaker."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from accent.files import digest
from accent.report.phonetics.tokens import Token
from accent.scoring.formats import plain_id, write_lines

Interval = tuple[float, float, str]
LONGEST_NAME = 200  # bytes


def file_names(recordings: Mapping[str, bool]) -> dict[str, Path]:
    """For each recording, by whether it is a file. Files keep the subfolders in which they differ."""
    files = {name: Path(os.path.normpath(name)) for name, is_file in recordings.items() if is_file}
    top = os.path.commonpath([path.parent for path in files.values()]) if files else ""
    stems = {
        name: files[name].relative_to(top).with_suffix("") if name in files else Path(plain_id(name))
        for name in recordings
    }
    taken = Counter(str(stem).casefold() for stem in stems.values())
    return {
        name: stem.with_name(f"{stem.name}.TextGrid")
        if taken[str(stem).casefold()] == 1 and 0 < len(os.fsencode(stem.name.strip("."))) < LONGEST_NAME
        else stem.parent / f"{stem.name[:40]}-{digest(name)}.TextGrid"
        for name, stem in stems.items()
    }


def _tiers(rows: Sequence[tuple[str, Sequence[Token]]]) -> Iterator[tuple[str, list[Interval]]]:
    """A row that overlaps its speaker's earlier ones gets tiers of its own."""
    layers: dict[tuple[str, int], list[Token]] = {}
    for speaker, tokens in sorted((row for row in rows if row[1]), key=lambda row: row[1][0].start):
        depth = 0
        while (own := layers.setdefault((speaker, depth), [])) and own[-1].end > tokens[0].start:
            depth += 1
        own += tokens
    for (speaker, depth), own in sorted(layers.items()):
        prefix = f"{speaker}{f' ({depth + 1})' * bool(depth)} - " * (len(layers) > 1)
        yield f"{prefix}words", list(dict.fromkeys((it.word_start, it.word_end, it.word) for it in own))
        yield f"{prefix}phones", [(it.start, it.end, it.phone) for it in own]


def _filled(intervals: Sequence[Interval], length: float) -> Iterator[Interval]:
    reached = 0.0
    for start, end, text in [*intervals, (length, length, "")]:
        yield from (it for it in ((reached, start, ""), (start, end, text)) if it[0] < it[1])
        reached = end


def _quoted(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""'))


def write_textgrid(path: Path, rows: Sequence[tuple[str, Sequence[Token]]], length: float) -> None:
    """From each row's speaker and tokens, in the long text form."""
    tiers, length = list(_tiers(rows)), round(length, 3)
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "xmin = 0", f"xmax = {length}"]
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, (name, intervals) in enumerate(tiers, 1):
        filled = list(_filled(intervals, length))
        fields = ['class = "IntervalTier"', f"name = {_quoted(name)}", "xmin = 0", f"xmax = {length}"]
        fields.append(f"intervals: size = {len(filled)}")
        for at, (start, end, text) in enumerate(filled, 1):
            fields += [
                f"intervals [{at}]:",
                f"    xmin = {start}",
                f"    xmax = {end}",
                f"    text = {_quoted(text)}",
            ]
        lines += [f"    item [{number}]:", *(f"        {field}" for field in fields)]
    path.parent.mkdir(parents=True, exist_ok=True)
    write_lines(path, lines)
