"""What must be settled about recognition before any job runs."""

from collections.abc import Sequence

from accent.asr.text import normalise
from accent.corpus.table import Table
from accent.errors import AccentError


def reference_accent(named: str | None, accents: Sequence[str]) -> str | None:
    """The corpus's own spelling of the accent that the config names."""
    if named is None:
        return None
    for accent in accents:
        if accent.casefold().split() == named.casefold().split():
            return accent
    raise AccentError(
        f'asr.reference_accent: the corpus has no accent "{named}". It has {", ".join(accents)}.'
    )


def has_references(rows: Table) -> bool:
    """Whether any test row has words against which errors can be counted."""
    return any(normalise(text) for text in rows["text"][rows["test"] & (rows["fold"] >= 0)])
