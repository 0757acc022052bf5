"""`accent compare`."""

import argparse

from accent.report.comparison import compare, open_run


def main(options: argparse.Namespace) -> None:
    runs = list(map(open_run, options.runs))
    print("A is {}, and B is {}.\n".format(*options.runs))
    print(*compare(*runs), sep="\n", end="")
