"""Run a loader. Those in `local/` are loaded by file, exactly as a user's own is."""

import functools
import inspect
import os
import re
import runpy
from annotationlib import Format
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from accent.config.corpus import CorpusSettings
from accent.corpus.headings import names_of
from accent.corpus.layouts import AUDIO, passed_over, walk
from accent.corpus.notes import Reading, current, reading
from accent.corpus.places import in_archive
from accent.corpus.probing import named_files
from accent.corpus.rows import GENDERS, Row, make_row, plain
from accent.corpus.sheets import read_sheet
from accent.errors import AccentError, place_in, stop
from accent.paths import WORKFLOW
from accent.spool import Spool

LOADER_OPTIONS = (
    *("pattern", "mlf", "qualify_speakers", "root", "allow_commands"),
    *("tier", "interviewer", "speakers", "sentences", "native"),
)
SPEAKER_FACTS = ("accent", "gender", "group", "fold")
MAX_LISTED = 5_000_000


def _described(records: Iterable[dict[str, object]], metadata: Path) -> Iterator[dict[str, object]]:
    """Fill in what a table of speakers knows and the loader does not."""
    people: dict[str, dict[str, str]] = {}
    for person in read_sheet(metadata, ["speaker"], names_of("speaker", *SPEAKER_FACTS)):
        facts = {name: person[name] for name in SPEAKER_FACTS if person.get(name)}
        if people.setdefault(plain(person["speaker"]), facts) != facts:
            raise AccentError(
                f'{person["place"]}: speaker "{person["speaker"]}" has another line above. Keep one.'
            )
    for record in records:
        known = people.get(plain(str(record.get("speaker"))), {})
        yield record | {name: fact for name, fact in known.items() if record.get(name) in (None, "")}


def _without_accent(metadata: Path | None, record: dict[str, object]) -> dict[str, object]:
    """Unless it came from the label's column in one of the loader's own tables."""
    return record if current().labelled - {metadata} else record | {"accent": ""}


def _records(corpus: CorpusSettings, needs_audio: bool) -> Iterator[Mapping[str, object]]:
    """What the loader's `load` yields. Its parameters are filled by name from the corpus's settings."""
    own = corpus.loader.endswith(".py")
    file = Path(corpus.loader) if own else WORKFLOW / "local" / f"{corpus.loader}.py"
    if not file.is_file():
        raise AccentError(f"There is no loader {file}.")
    try:
        load = runpy.run_path(str(file)).get("load")
        if not callable(load):
            raise AccentError(f"{file} must define load(path), which yields a dict a row.")
        parameters = inspect.signature(load, annotation_format=Format.STRING).parameters
        wanted = [name for name in parameters if name in CorpusSettings.model_fields]
        for name in LOADER_OPTIONS:
            if getattr(corpus, name) and name not in wanted:
                raise AccentError(
                    f"The {file.stem} loader has no use for `{name}`. Remove it, or change `loader`."
                )
        options = {name: getattr(corpus, name) for name in wanted if getattr(corpus, name) is not None}
        options.pop("path", None)
        options |= {"needs_audio": needs_audio} if "needs_audio" in parameters else {}
        records = map(dict, load(corpus.path, **options))
        if corpus.label and "metadata" not in wanted:
            records = map(functools.partial(_without_accent, corpus.metadata), records)
        yield from (
            _described(records, corpus.metadata) if corpus.metadata and "metadata" not in wanted else records
        )
    except AccentError:
        raise
    except Exception as error:
        where = (own and place_in(file, error)) or f"The {file.stem} loader, on {corpus.path}"
        raise AccentError(f"{where}: {type(error).__name__}: {error}") from None


def _doubtful(times: Mapping[str, str]) -> list[str]:
    """Where times have both points and commas, 1,200 may be a thousand times what it seems."""
    if not all(any(mark in time for time in times) for mark in ".,"):
        return []
    return [
        f'{place}: "{time}" is unclear among times with both points and commas. Use one, for decimals only.'
        for time, place in times.items()
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", time)
    ]


def _hashes(paths: Iterable[str]) -> Iterator[int]:
    """A set of millions of paths would take most of the memory that planning needs."""
    return (hash(os.path.normpath(in_archive(path)[0])) for path in paths)


def _unlisted(folder: Path, rows: Iterable[Row], read: Reading, own_loader: bool) -> Iterator[Row]:
    """A row that is left out for each recording that the loader did not give, and a note of other files.

    The others get no row because they may be an experiment's own files, which must not change its plan.
    """

    def listed() -> Iterator[str]:
        yield from read.files
        for row in rows:
            yield from named_files(row.recipe, row.path) if row.recipe else [row.path]

    used = np.unique(np.fromiter(_hashes(listed()), np.int64))
    # What a user's loader reads is not known, but a recording's namesake is most likely its transcript.
    stems = {os.path.normpath(path).rpartition(".")[0] for path in listed()} if own_loader else set()
    others = {}
    for path, barred in walk(folder):
        code = hash(path := os.path.normpath(path))
        if (at := used.searchsorted(code)) < len(used) and used[at] == code:
            continue
        if not barred and path.lower().endswith(AUDIO):
            record = {"path": Path(path), "left_out": "the corpus does not list this recording"}
            yield make_row(record, str(folder), os.path.relpath(path, folder))
        elif path.rpartition(".")[0] not in stems:
            others[path] = barred
    if others:
        read.notes.append(passed_over(folder, others))


def load_rows(corpus: CorpusSettings, notes: list[str] | None = None, needs_audio: bool = True) -> Spool[Row]:
    """What the user should know of how the corpus was read is added to `notes`."""
    path = corpus.path or Path()
    if missing := corpus.missing_downloads():
        raise AccentError(f"{missing[0][0]} is not downloaded yet. Fetch it with: accent download CONFIG")
    if not path.exists():
        raise AccentError(
            f"There is no corpus at {path}. A relative path starts at the config file's folder."
        )
    folder = str(path if path.is_dir() else path.parent)
    rows, problems, times, genders = Spool[Row](), [], {}, set[str]()

    def configured(row: Row) -> Row:
        row.channel, row.skippable = row.channel or corpus.channel or 0, corpus.skip_bad_rows
        return row

    with reading() as read:
        read.label = corpus.label
        for number, record in enumerate(_records(corpus, needs_audio), 1):
            place = str(record.get("place") or record.get("path") or f"row {number}").removeprefix(
                f"{folder}/"
            )
            try:
                rows.extend([configured(make_row(record, folder, place))])
            except ValueError as problem:
                problems.append(f"{place}: {problem}")
            times.update(
                {time: place for name in ("start", "end") if isinstance(time := record.get(name), str)}
            )
            if isinstance(gender := record.get("gender"), str):
                genders.add(gender)
            if number > MAX_LISTED:
                raise AccentError(f"{path} lists more than {MAX_LISTED:,} rows, which is the limit.")
    if corpus.label and not read.labelled:
        stop(
            [*read.notes, f'label: neither {path.name} nor a `metadata` table has a column "{corpus.label}".']
        )
    if problems := problems or _doubtful(times):
        stop([*read.notes, *problems])  # the cause may be a column that was taken for another
    if unknown := sorted(it for it in genders if plain(it) not in ("", *GENDERS)):
        read.notes.append(f"Took these genders for unknown: {', '.join(unknown[:5])}. Known are f and m.")
    searched = corpus.loader != "demo" and path.is_dir()
    unlisted = Spool(_unlisted(path, rows, read, corpus.loader.endswith(".py")) if searched else [])
    if not rows:
        nothing = f"The {Path(corpus.loader).stem} loader found no recordings in {path}."
        raise AccentError("\n".join([nothing, *read.notes]))
    rows.extend(unlisted)
    if notes is not None:
        notes += read.notes
    return rows
