"""Tables as people save them: as text with commas, semicolons or tabs, or as workbooks."""

import csv
import io
import itertools
import re
import warnings
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from accent.corpus.headings import ONLY, OTHER_NAMES, find_columns, header_fit, plain_heading, taken_columns
from accent.corpus.notes import current, note
from accent.corpus.textfiles import read_bytes, read_lines
from accent.errors import AccentError

LINES_ABOVE_HEADER = 50
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
LONGEST_CELL = 2**31 - 1
Records = Iterator[tuple[int, list[str]]]  # the line and the cells of each


class _MisplacedQuote(AccentError):
    pass


def _swallows_rows(cells: Sequence[str], delimiter: str) -> bool:
    """Whether a quoted cell of several lines holds other rows. In prose, a space follows a comma."""
    if delimiter == "\t":
        return any("\t" in cell for cell in cells)
    named_file = re.compile(rf"\w\.[a-z]\w{{2,3}}\s*{delimiter}", re.IGNORECASE)
    bare = re.compile(rf"{delimiter}(?! )")
    return any(
        named_file.search(line) or len(bare.findall(line)) >= max(2, column)
        for column, cell in enumerate(cells)
        for line in cell.split("\n")[1:]
    )


def _records(path: Path, top: int, delimiter: str, quoted: bool) -> Records:
    """Those below the line `top`."""
    csv.field_size_limit(LONGEST_CELL)
    reader = csv.reader(
        itertools.islice(read_lines(path), top, None),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=True,
        skipinitialspace=True,
    )
    line = top + 1
    try:
        for cells in reader:
            if top + reader.line_num > line and _swallows_rows(cells, delimiter):
                raise csv.Error
            yield line, cells
            line = top + reader.line_num + 1
    except csv.Error:
        raise _MisplacedQuote(
            f"{path.name} line {line}: a quotation mark is out of place. Quote the whole cell, "
            "and double the marks inside it."
        ) from None


def _is_quoted(path: Path, top: int) -> bool:
    """Spreadsheets quote cells between tabs, but scripts seldom do."""
    try:
        deque(_records(path, top, "\t", quoted=True), 0)
    except _MisplacedQuote:
        return False
    return True


def _from_text(
    path: Path, required: Sequence[str], names: Mapping[str, str], quoted: bool
) -> tuple[Records, str]:
    """The header and all below it, and the delimiter."""
    candidates = [
        (number, delimiter, cells)
        for number, line in enumerate([*itertools.islice(read_lines(path), LINES_ABOVE_HEADER), ""], 1)
        for delimiter in "\t,;"
        for cells in csv.reader([line[: 1 << 16].rstrip("\n")], delimiter=delimiter, skipinitialspace=True)
    ]
    top, delimiter, header = max(candidates, key=lambda it: header_fit(it[2], required, names))
    below = _records(path, top, delimiter, quoted and (delimiter != "\t" or _is_quoted(path, top)))
    return itertools.chain([(top, header)], below), delimiter


def _sheets(path: Path) -> dict[str, list[list[str]]]:
    """Each sheet's cells, with formulas as their results and 7.0 as 7."""
    import openpyxl

    def text(cell: object) -> str:
        return f"{cell:.15g}" if isinstance(cell, float) else "" if cell is None else str(cell)

    data, sheets = io.BytesIO(read_bytes(path)), {}
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and other things that are not read
            for sheet in openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs understate them
                sheets[sheet.title] = [list(map(text, row)) for row in sheet.values] or [[]]
    except Exception as error:  # of the zip archive, the XML or the workbook
        raise AccentError(
            f"{path} is not an .xlsx workbook ({error}). Save it as one, or as CSV UTF-8."
        ) from None
    return sheets


def _from_workbook(path: Path, required: Sequence[str], names: Mapping[str, str]) -> Records:
    """The header and all below it, from the one sheet that has the required columns."""
    tables = {}
    for name, rows in _sheets(path).items():
        top = max(
            range(min(len(rows), LINES_ABOVE_HEADER)), key=lambda at: header_fit(rows[at], required, names)
        )
        tables[name] = list(enumerate(rows, 1))[top:]
    fits = {name: header_fit(table[0][1], required, names) for name, table in tables.items()}
    if len(best := [name for name, fit in fits.items() if fit[0]]) > 1:
        raise AccentError(
            f'{path.name}: the sheets "{best[0]}" and "{best[1]}" could each be the table. Keep one.'
        )
    return iter(tables[max(fits, key=fits.__getitem__)])


def read_sheet(
    path: Path,
    required: Sequence[str],
    names: Mapping[str, str] = OTHER_NAMES,
    quoted: bool = True,
    headings: list[str] | None = None,
) -> Iterator[dict[str, str]]:
    """Each row's cells under `names`, and its `place`. A note says which column was taken for what.

    The header's cells are added to `headings`.
    """
    if label := plain_heading(current().label or "") * ("accent" in names):
        names = {
            name: it for name, it in names.items() if name != label or name not in ("group", "part", "fold")
        } | {"accent": ONLY + label}
    if path.suffix.lower() in WORKBOOKS:
        records, delimiter = _from_workbook(path, required, names), ""
    else:
        records, delimiter = _from_text(path, required, names, quoted)
    top, header = next(records)
    if headings is not None:
        headings += header
    columns = find_columns(header, names)
    if label and "accent" in columns:
        current().labelled.add(path)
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
    note(f"{path.name}: {taken_columns(header, {at: name for name, (at,) in columns.items()})}.")
    for line, cells in records:
        if not "".join(cells).strip() or cells == header:
            continue
        place = f"{path.name} line {line}"
        if delimiter and "".join(cells[len(header) :]).strip():
            raise AccentError(
                f"{place}: {len(cells)} cells under a header of {len(header)}. "
                f"Put quotation marks round any cell that contains {delimiter!r}."
            )
        cells += [""] * (len(header) - len(cells))
        yield {"place": place} | {name: cells[at].strip() for name, (at,) in columns.items()}
