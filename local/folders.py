"""Recordings whose paths give their labels, with transcripts beside them or in an HTK master label file."""

import re
from collections.abc import Iterator
from pathlib import Path

from accent.corpus.labels import MasterLabels, htk_words, untimed
from accent.corpus.layouts import AUDIO, find, text_if_any
from accent.corpus.notes import note
from accent.corpus.places import composed
from accent.errors import AccentError

FIELDS = ("accent", "gender", "speaker", "part", "fold", "group")
STARS = {"**/": "(?:[^/]+/)*", "*": "[^/]*"}


def _expression(pattern: str) -> re.Pattern[str]:
    expression = ""
    for at, piece in enumerate(re.split(r"(\{[^{}]*\}|\*\*/|\*)", pattern.removeprefix("./"))):
        if not at % 2 or piece in STARS:
            expression += STARS.get(piece, re.escape(piece))
        elif (name := piece[1:-1]) in FIELDS:
            expression += f"(?P={name})" if f"<{name}>" in expression else f"(?P<{name}>[^/]+?)"
        else:
            raise AccentError(f"pattern: unknown field {piece}. Use * for any text, or: {', '.join(FIELDS)}.")
    if "<speaker>" not in expression:
        raise AccentError("pattern: say where the {speaker} is, as in {accent}/{speaker}/*.wav.")
    return re.compile(expression, re.IGNORECASE)


def load(
    path: Path,
    pattern: str = "{accent}/{speaker}/**/*",
    mlf: Path | None = None,
    qualify_speakers: bool = False,
    needs_audio: bool = True,
) -> Iterator[dict[str, object]]:
    expression, labels = _expression(composed(pattern)), MasterLabels(mlf) if mlf else None
    beside = {
        composed(file.with_suffix("")): file for ending in (".lab", ".txt") for file in find(path, ending)
    }
    taken, twins = set(), []
    endings = re.findall(r"\.\w+$", pattern.lower())
    files = list(find(path, *AUDIO, *endings))
    if not needs_audio:
        recorded = {composed(file.with_suffix("")) for file in files}
        files += [
            it.with_suffix([*endings, ".wav"][0]) for name, it in beside.items() if name not in recorded
        ]
    for file in files:
        relative, name = file.relative_to(path), composed(file.with_suffix(""))
        if not (match := expression.fullmatch(composed(relative.as_posix()))):
            yield {"path": file, "left_out": f"the path does not match {pattern}"}
            continue
        twins += [relative] * (name in taken)
        taken.add(name)
        row = match.groupdict()
        if qualify_speakers:
            row["speaker"] = match.string[: match.end("speaker")]
        if labels:
            row["text"] = labels.text(relative)
        elif transcript := beside.get(name):
            text = text_if_any(transcript)
            row["text"] = htk_words(text) if transcript.suffix.lower() == ".lab" else untimed(text)
        yield {"path": file, **row}
    if twins:
        note(
            f"Took {len(twins)} recordings, such as {twins[0]}, with a namesake in another format. "
            "If they are copies, end `pattern` with one format's ending."
        )
