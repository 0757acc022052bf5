"""A whole experiment from nothing: its CPU time, disk and headline figures.

python -m benchmarks.whole CONFIG FOLDER [TARGET...] [--python PYTHON] [--cores N]

`--python` names the interpreter of another installed version, to set the two side by side.
"""

import argparse
import csv
import sys
from pathlib import Path

from benchmarks.timing import cpu_by_rule, disk_mb, timed


def figures(table: Path, name: str, value: str) -> str:
    with table.open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row.get("accent", "all") == "all"]
    return ", ".join(f"{row[name]} {row[value]}" for row in rows if row[name].count("/") == 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("targets", nargs="*")
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--cores", default=2, type=int)
    given = parser.parse_args()
    given.folder.mkdir(parents=True)
    command = [given.python, "-m", "accent", "run", given.config.resolve(), "--directory", "."]
    command += [*given.targets, "--cores", given.cores]
    print("From nothing:", timed(*command, folder=given.folder))
    print("With nothing to do:", timed(*command, folder=given.folder))
    print(f"work/ holds {disk_mb(given.folder / 'work'):.0f} MB")
    print("CPU seconds:", cpu_by_rule(given.folder))
    for table, *columns in (("accuracy.tsv", "system", "accuracy"), ("wer.tsv", "condition", "wer")):
        if (path := given.folder / "results" / table).exists():
            print(f"{table}:", figures(path, *columns))


if __name__ == "__main__":
    main()
