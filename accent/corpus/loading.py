"""Run a loader. Those in `local/` are loaded by file, exactly as a user's own is."""

import inspect
import re
import runpy
import traceback
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from accent.config.corpus import CorpusSettings
from accent.corpus.rows import Row, make_row, plain, stop
from accent.corpus.sheets import read_sheet
from accent.errors import AccentError
from accent.paths import WORKFLOW

LOADER_OPTIONS = (
    *("pattern", "mlf", "qualify_speakers", "root", "allow_commands"),
    *("tier", "interviewer", "speakers", "sentences", "native"),
)
SPEAKER_FACTS = ("accent", "gender", "group", "fold")
MAX_LISTED = 5_000_000


def _described(records: Iterable[dict[str, object]], metadata: Path) -> Iterator[dict[str, object]]:
    """Fill in what a table of speakers knows and the loader does not."""
    people: dict[str, dict[str, str]] = {}
    for person in read_sheet(metadata, ["speaker"]):
        facts = {name: person[name] for name in SPEAKER_FACTS if person.get(name)}
        if people.setdefault(plain(person["speaker"]), facts) != facts:
            raise AccentError(
                f'{person["place"]}: speaker "{person["speaker"]}" has another line above. Keep one.'
            )
    for record in records:
        known = people.get(plain(str(record.get("speaker"))), {})
        yield record | {name: fact for name, fact in known.items() if record.get(name) in (None, "")}


def _records(corpus: CorpusSettings) -> Iterator[Mapping[str, object]]:
    """What the loader's `load` yields. Its parameters are filled by name from the corpus's settings."""
    own = corpus.loader.endswith(".py")
    file = Path(corpus.loader) if own else WORKFLOW / "local" / f"{corpus.loader}.py"
    if not file.is_file():
        raise AccentError(f"There is no loader {file}.")
    try:
        load = runpy.run_path(str(file)).get("load")
        if not callable(load):
            raise AccentError(f"{file} must define load(path), which yields a dict a row.")
        wanted = [name for name in inspect.signature(load).parameters if name in CorpusSettings.model_fields]
        for name in LOADER_OPTIONS:
            if getattr(corpus, name) and name not in wanted:
                raise AccentError(
                    f"The {file.stem} loader has no use for `{name}`. Remove it, or change `loader`."
                )
        options = {name: getattr(corpus, name) for name in wanted if getattr(corpus, name) is not None}
        options.pop("path", None)
        records = map(dict, load(corpus.path, **options))
        yield from (
            _described(records, corpus.metadata) if corpus.metadata and "metadata" not in wanted else records
        )
    except AccentError:
        raise
    except Exception as error:
        lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(file)]
        where = f"{file} line {lines[-1]}" if own and lines else f"The {file.stem} loader, on {corpus.path}"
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


def load_rows(corpus: CorpusSettings) -> list[Row]:
    path = corpus.path or Path()
    if missing := corpus.missing_downloads():
        raise AccentError(f"{missing[0][0]} is not downloaded yet. Fetch it with: accent download CONFIG")
    if not path.exists():
        raise AccentError(
            f"There is no corpus at {path}. A relative path starts at the config file's folder."
        )
    folder = str(path if path.is_dir() else path.parent)
    rows, problems, times = [], [], {}
    for number, record in enumerate(_records(corpus), 1):
        place = str(record.get("place") or record.get("path") or f"row {number}").removeprefix(f"{folder}/")
        try:
            rows.append(make_row(record, folder, place))
        except ValueError as problem:
            problems.append(f"{place}: {problem}")
        times.update({time: place for name in ("start", "end") if isinstance(time := record.get(name), str)})
        if number > MAX_LISTED:
            raise AccentError(f"{path} lists more than {MAX_LISTED:,} rows, which is the limit.")
    stop(problems or _doubtful(times))
    if not rows:
        raise AccentError(f"The {Path(corpus.loader).stem} loader found no recordings in {path}.")
    for row in rows:
        row.channel = row.channel or corpus.channel or 0
        row.skippable = corpus.skip_bad_rows
    return rows
