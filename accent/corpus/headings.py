"""What people call the columns of their tables."""

import re
from collections.abc import Mapping, Sequence

OTHER_NAMES = {
    "path": "file filename filepath audio audiofile audiopath audiofilepath wav wavfile wavpath recording",
    "speaker": "speakerid speakername spk spkid talker participant participantid subject subjectid clientid",
    "accent": "accents accentlabel dialect variety label l1",
    "id": "utterance utteranceid utt uttid",
    "gender": "sex",
    "text": "transcript transcription sentence prompt",
    "start": "starttime begin onset starts startsec startseconds",
    "end": "endtime stop offset ends endsec endseconds",
    "channel": "",
    "fold": "",
    "part": "passage task",
    "group": "",
    "tier": "",
}
PAIRED = {"onset": "end", "offset": "start"}  # alone, these are an age of onset and a shift in time
ONLY = "="  # before the one heading that will do


def names_of(*names: str) -> dict[str, str]:
    return {name: OTHER_NAMES[name] for name in names}


def plain_heading(heading: str) -> str:
    """A column's name as `OTHER_NAMES` spells them."""
    return re.sub(r"[\W_]", "", heading.lower())


def find_columns(header: Sequence[str], names: Mapping[str, str]) -> dict[str, list[int]]:
    """Where each known column is. Its own name wins over its other names."""
    plain = list(map(plain_heading, header))
    found = {}
    for name, others in names.items():
        for spellings in [[others[1:]]] if others.startswith(ONLY) else ([name], others.split()):
            if places := [place for place, cell in enumerate(plain) if cell in spellings]:
                found[name] = places
                break
    return {
        name: wanted
        for name, places in found.items()
        if (wanted := [at for at in places if PAIRED.get(plain[at], name) in found])
    }


def header_fit(
    header: Sequence[str], required: Sequence[str], names: Mapping[str, str]
) -> tuple[bool, int, bool]:
    """How much a line looks like the header."""
    columns = find_columns(header, names)
    return set(required) <= set(columns), len(columns), len(header) > 1


def taken_columns(header: Sequence[str], columns: Mapping[int, str]) -> str:
    cells = [(cell.strip(), columns.get(at)) for at, cell in enumerate(header) if cell.strip()]
    used = ", ".join(cell if cell == name else f'"{cell}" as {name}' for cell, name in cells if name)
    unused = ", ".join(f'"{cell}"' for cell, name in cells if not name)
    return f"took the columns {used}" + (f", and not {unused}" if unused else "")
