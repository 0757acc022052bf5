"""A table that people read, as text cells."""

import re
from dataclasses import dataclass

NUMERIC = re.compile(r"[-+\d.,e ()to*]*")


@dataclass(frozen=True)
class Sheet:
    caption: str
    header: list[str]
    rows: list[list[str]]

    @property
    def numeric(self) -> list[bool]:
        """Which columns are set flush right."""
        return [all(NUMERIC.fullmatch(row[at]) for row in self.rows) for at in range(len(self.header))]

    def text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        layout = "  ".join(
            f"{{:{'<>'[right]}{width}}}" for right, width in zip(self.numeric, widths, strict=True)
        )
        return "".join(f"  {layout.format(*line).rstrip()}\n" for line in lines)
