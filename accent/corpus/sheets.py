"""Text files and tables as people save them."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from accent.errors import AccentError

OTHER_NAMES = {
    "path": "file filename filepath audio audiofile audiopath audiofilepath wav wavfile wavpath recording",
    "speaker": "speakerid speakername spk spkid talker participant participantid subject subjectid clientid",
    "accent": "accents accentlabel dialect variety label l1",
    "id": "utterance utteranceid utt uttid",
    "gender": "sex",
    "text": "transcript transcription sentence prompt",
    "start": "starttime begin onset starts startsec startseconds",
    "end": "endtime stop ends endsec endseconds",
    "channel": "",
    "fold": "",
    "part": "passage task",
    "group": "",
    "tier": "",
}
LINES_ABOVE_HEADER = 50


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise AccentError(
            f"{path} line {line}: this is not UTF-8 text. Save it as UTF-8 (CSV UTF-8)."
        ) from None
    except OSError as error:
        raise AccentError(f"Cannot read {path}: {error.strerror}.") from None


def read_pairs(path: Path) -> dict[str, str]:
    """Lines of a name and, after white space, its value."""
    pairs: dict[str, str] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if words := line.split(maxsplit=1):
            if words[0] in pairs:
                raise AccentError(f'{path} line {number}: "{words[0]}" is repeated. Give each name one line.')
            pairs[words[0]] = "".join(words[1:]).strip()
    return pairs


def _columns(header: Sequence[str], names: Mapping[str, str]) -> dict[str, list[int]]:
    """Where each known column is. Its own name wins over its other names."""
    plain = [re.sub(r"[\W_]", "", cell.lower()) for cell in header]
    found = {}
    for name, others in names.items():
        for spellings in ([name], others.split()):
            if places := [place for place, cell in enumerate(plain) if cell in spellings]:
                found[name] = places
                break
    return found


def _records(path: Path, text: str, delimiter: str, quoted: bool) -> list[tuple[int, list[str]]]:
    """Each record and its line. Spreadsheets quote cells between tabs, but scripts seldom do."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=True,
        skipinitialspace=True,
    )
    records, line = [], 1
    try:
        for cells in reader:
            if reader.line_num > line and delimiter == "\t" and any("\t" in cell for cell in cells):
                raise csv.Error
            records.append((line, cells))
            line = reader.line_num + 1
    except csv.Error:
        if delimiter == "\t" and quoted:
            return _records(path, text, delimiter, quoted=False)
        raise AccentError(
            f"{path.name} line {line}: a quotation mark is out of place. Quote the whole cell, "
            "and double the marks inside it."
        ) from None
    return records


def read_sheet(
    path: Path, required: Sequence[str], names: Mapping[str, str] = OTHER_NAMES, quoted: bool = True
) -> Iterator[dict[str, str]]:
    """The rows of a comma-, semicolon- or tab-separated table: the cells under `names`, and `place`."""
    text = read_text(path)
    candidates = [
        (number, delimiter, cells, _columns(cells, names))
        for number, line in enumerate(text.split("\n", LINES_ABOVE_HEADER)[:LINES_ABOVE_HEADER], 1)
        for delimiter in "\t,;"
        for cells in csv.reader([line[: 1 << 16]], delimiter=delimiter, skipinitialspace=True)
    ]
    top, delimiter, header, columns = max(
        candidates,
        key=lambda it: (set(required) <= set(it[3]), len(it[3]), len(it[2]) > 1),
        default=(1, "", [], {}),
    )
    if missing := [name for name in required if name not in columns]:
        raise AccentError(
            f"{path.name} line {top}: found no column called {' or '.join(missing)}. "
            "The table needs a header with "
            f"{', '.join(required)}, between tabs, commas or semicolons."
        )
    for name, places in columns.items():
        if len(places) > 1:
            both = " and ".join(f'"{header[place]}"' for place in places)
            raise AccentError(
                f'{path.name} line {top}: {both} could each be the {name}. Call only one "{name}".'
            )
    below = "\n" * top + "".join(text.split("\n", top)[top:])
    for line, cells in _records(path, below, delimiter, quoted):
        if not "".join(cells).strip() or cells == header:
            continue
        place = f"{path.name} line {line}"
        if "".join(cells[len(header) :]).strip():
            raise AccentError(
                f"{place}: {len(cells)} cells under a header of {len(header)}. "
                f"Put quotation marks round any cell that contains {delimiter!r}."
            )
        cells += [""] * (len(header) - len(cells))
        yield {"place": place} | {name: cells[at].strip() for name, (at,) in columns.items()}
