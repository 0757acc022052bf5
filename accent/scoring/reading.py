"""A user's hypotheses, in whichever form their recogniser wrote them."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from accent.corpus.headings import OTHER_NAMES, plain_heading
from accent.corpus.labels import MasterLabels, htk_words
from accent.corpus.layouts import find
from accent.corpus.sheets import LINES_ABOVE_HEADER, read_sheet
from accent.corpus.table import Table
from accent.corpus.text import normalise
from accent.corpus.textfiles import read_text
from accent.errors import AccentError, stop
from accent.scoring.hypotheses import Hypotheses
from accent.scoring.matching import Matcher

NAMES = {"id": f"{OTHER_NAMES['id']} key", "path": OTHER_NAMES["path"]}
# A file that has both holds the reference under `text`, as NeMo's do.
TEXTS = {
    "hypothesis": "hyp hypotheses prediction predicted pred predtext predictedtext output asr",
    "text": "",
    "transcript": "transcription",
}
FIELDS = {other: name for name, others in (NAMES | TEXTS).items() for other in [*others.split(), name]}
TRN = re.compile(r"(.*)\(([^()\s]+)(?:\s+[-+.\deE]+)?\)\s*")
NULLS = {"null", "nan", "na", "n/a", "none"}  # what programs write for no output
SAMPLE = 2000  # lines on which the form of a file without a header is decided


class Entry(NamedTuple):
    place: str
    names: Sequence[str]
    text: str


def _field(name: str) -> str:
    return FIELDS.get(plain_heading(name), "")


def _entry(place: str, record: Mapping[str, object]) -> Entry:
    names = [str(record[name]).strip() for name in NAMES if record.get(name) not in (None, "")]
    texts = [record[name] for name in TEXTS if name in record]
    if not names or not texts or isinstance(texts[0], list | dict):
        raise AccentError(f"{place}: an id (or path) and a hypothesis (or text) belong here.")
    if len(texts) > 1 and "hypothesis" not in record:
        raise AccentError(
            f'{place}: the text or the transcript could be the hypothesis. Call one "hypothesis".'
        )
    return Entry(place, names, "" if texts[0] is None else str(texts[0]))


def _json(path: Path, text: str, headings: list[str]) -> Iterator[Entry]:
    """Records one after another, as in JSON Lines, or in a list; or one mapping from ids to texts."""
    decoder, blank, at, line = json.JSONDecoder(), re.compile(r"\s*"), 0, 1
    while (start := next(blank.finditer(text, at)).end()) < len(text):
        line += text.count("\n", at, start)
        try:
            value, at = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise AccentError(f"{path.name} line {error.lineno}: this is not JSON: {error.msg}.") from None
        if isinstance(value, dict) and not any(map(_field, value)):
            value = [{"id": name, "text": words} for name, words in value.items()]
        for number, record in enumerate(value if isinstance(value, list) else [value], 1):
            place = f"{path.name} entry {number}" if isinstance(value, list) else f"{path.name} line {line}"
            fields = record.items() if isinstance(record, dict) else ()
            headings += [name for name, _ in fields if name not in headings]
            yield _entry(place, {_field(name): it for name, it in fields})
        line += text.count("\n", start, at)


def _trn(line: str, matcher: Matcher) -> list[str]:
    """sclite's ids start with the speaker, as the references' may not."""
    if not (found := TRN.fullmatch(line)):
        return [line, ""]
    name = found[2]
    rests = (
        name[mark.end() :] for mark in re.finditer("[-_]", name) if name[: mark.start()] in matcher.speakers
    )
    return [next((it for it in [name, *rests] if matcher.find(it)[1]), name), found[1]]


def _records(lines: Sequence[str], form: str, matcher: Matcher) -> Iterator[tuple[int, list[str]]]:
    if form in ",;":
        reader = csv.reader(lines, delimiter=form, skipinitialspace=True)
        return ((reader.line_num, cells) for cells in reader)
    if form == "trn":
        return enumerate((_trn(line.strip(), matcher) for line in lines), 1)
    return enumerate((line.split("\t") if form == "\t" else line.split(maxsplit=1) for line in lines), 1)


def _headless(path: Path, text: str, matcher: Matcher) -> Iterator[Entry]:
    """A name and a text a line, in the form that makes most names those of references."""
    lines = io.StringIO(text).readlines()
    sample = lines[:: len(lines) // SAMPLE + 1]
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))

    def name(cells: list[str]) -> str:
        return cells[0].strip().strip('"') if cells else ""

    def fit(form: str) -> tuple[int, int]:
        names = [(name(cells), len(cells) > 1) for _, cells in _records(sample, form, matcher)]
        return sum(bool(matcher.find(it)[1]) for it, _ in names), form != "kaldi" and sum(
            two for _, two in names
        )

    form = max(["\t", "kaldi", ",", ";", *["trn"] * any(map(TRN.fullmatch, sample))], key=fit)
    for line, cells in _records(lines, form, matcher):
        place = f"{path.name} line {line}"
        if "".join(cells[2:]).strip():
            raise AccentError(
                f"{place}: {len(cells)} cells, where an id and a hypothesis belong. "
                "Give the table a header with id (or path) and hypothesis."
            )
        if "".join(cells).strip() and _field(name(cells)) not in NAMES:
            yield Entry(place, [name(cells)], "".join(cells[1:2]).strip())


def _has_header(text: str) -> bool:
    for line in text.split("\n", LINES_ABOVE_HEADER)[:LINES_ABOVE_HEADER]:
        fields = set(map(_field, re.split("[\t,;]", line)))
        if fields & NAMES.keys() and fields & TEXTS.keys():
            return True
    return False


def _entries(path: Path, matcher: Matcher, headings: list[str]) -> Iterable[Entry]:
    if path.is_dir():
        files = {file.relative_to(path).as_posix(): file for file in find(path, ".txt", ".lab", ".rec")}
        return (
            Entry(str(file), [name], (str if file.suffix.lower() == ".txt" else htk_words)(read_text(file)))
            for name, file in files.items()
        )
    if not path.suffix.lower().startswith((".xls", ".ods")):
        text = read_text(path)
        if re.match(r"\s*#!MLF!#", text):
            labels = MasterLabels(path).exact.items()
            return (Entry(path.name, ["/".join(parts)], words) for parts, words in labels)
        if re.match(r'\s*(\[\s*)?\{\s*"', text) or path.suffix.lower() in (".json", ".jsonl"):
            return _json(path, text, headings)
        if not _has_header(text):
            return _headless(path, text, matcher)
    return (_entry(row["place"], row) for row in read_sheet(path, [], NAMES | TEXTS, headings=headings))


def _refuse_references(path: Path, headings: Sequence[str], pairs: Iterable[tuple[str, str]]) -> None:
    """A column called `text` may hold the references, with the output beside it under a name of its own."""
    known = {word for name, others in OTHER_NAMES.items() for word in (name, *others.split())}
    unknown = [it for it in headings if it.strip() and not _field(it) and plain_heading(it) not in known]
    if (
        unknown
        and "hypothesis" not in map(_field, headings)
        and all(normalise(a) == normalise(b) for a, b in pairs)
    ):
        raise AccentError(
            f'{path.name}: its text is the references themselves, and "{unknown[-1]}" was not read. '
            'Call the recogniser\'s output "hypothesis".'
        )


def read_hypotheses(system: str, path: Path, references: Table) -> Hypotheses:
    """A file or folder as a user's system. `references` needs `key`, `id`, `path`, `text` and speakers."""
    matcher, ids = Matcher(references), references["id"]
    best: dict[int, tuple[int, Entry]] = {}
    extra, problems, clashes, headings = [], [], [], list[str]()
    for entry in _entries(path, matcher, headings):
        fit, rows = max(map(matcher.find, entry.names), key=lambda found: (len(found[1]) == 1, found[0]))
        if len(rows) > 1:
            problems.append(
                f'{entry.place}: "{entry.names[0]}" could be "{ids[rows[0]]}" or "{ids[rows[1]]}". '
                "Give its whole id or more of its path."
            )
        elif not rows:
            extra.append(entry.names[0])
        elif (held := best.setdefault(rows[0], (fit, entry)))[0] != fit:
            looser, best[rows[0]] = sorted([held, (fit, entry)])
            extra.append(looser[1].names[0])
        elif held[1].text != entry.text:
            clashes.append((rows[0], fit, entry))
    problems += [
        f'{entry.place}: "{entry.names[0]}" is a second hypothesis for "{ids[row]}", after '
        f"{best[row][1].place}. Keep one."
        for row, fit, entry in clashes
        if best[row][0] == fit
    ]
    stop(problems)
    if not any(entry.text for _, entry in best.values()):
        raise AccentError(
            f'{path}: no hypothesis fits a reference. It has "{extra[0][:80]}", and ids are like '
            f'"{ids[0]}". Start each line with an id or path, or add a header.'
            if extra
            else f"{path} has no hypotheses with words."
        )
    _refuse_references(path, headings, ((references["text"][row], it.text) for row, (_, it) in best.items()))
    extra += [entry.names[0] for _, _, entry in clashes]
    keys = references["key"].tolist()
    texts: dict[str, str | None] = {keys[row]: entry.text for row, (_, entry) in best.items()}
    for row, (_, entry) in best.items():
        if entry.text.lower() in NULLS and entry.text.lower() not in normalise(references["text"][row]):
            texts[keys[row]] = ""
    return Hypotheses(system, f"from {path.name}", texts, supplied=True, extra=sorted(extra))
