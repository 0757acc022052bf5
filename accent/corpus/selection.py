"""Take from a corpus what the config asks for. A row that is left out keeps the reason."""

import difflib
from collections.abc import Collection, Iterable, Sequence

from accent.config.corpus import CorpusSettings, PartSettings
from accent.corpus.rows import Row, grouped, plain, tidy, unify_labels
from accent.errors import AccentError


def kept(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if not row.left_out]


def _leave_out(rows: Iterable[Row], reason: str) -> None:
    for row in rows:
        row.left_out = row.left_out or reason


def _known(setting: str, names: Iterable[str], present: Collection[str]) -> set[str]:
    """The corpus's spellings of the names in a setting."""
    spelled = {plain(label): label for label in present if label}
    for name in names:
        if plain(name) not in spelled:
            near = difflib.get_close_matches(plain(name), spelled, n=1)
            listed = ", ".join(sorted(spelled.values())[:30]) or "none"
            hint = f'Did you mean "{spelled[near[0]]}"?' if near else f"It has: {listed}."
            raise AccentError(f'{setting}: the corpus has no "{name}". {hint}')
    return {spelled[plain(name)] for name in names}


def select(rows: Sequence[Row], corpus: CorpusSettings) -> None:
    _known("rename", corpus.rename, {row.accent for row in rows})
    if renamed := {plain(old): tidy(new) for old, new in corpus.rename.items()}:
        for row in rows:
            row.accent = renamed.get(plain(row.accent), row.accent)
    unify_labels(rows)
    if corpus.drop_unlabelled:
        _leave_out((row for row in rows if not row.accent), "no accent label")
    if corpus.drop_conflicting:
        for own in grouped(kept(rows), "speaker").values():
            if any(len({getattr(row, field) for row in own} - {""}) > 1 for field in ("accent", "gender")):
                _leave_out(own, "the speaker has conflicting labels")
    if corpus.accents:
        picked = _known("accents", corpus.accents, {row.accent for row in rows})
        _leave_out((row for row in rows if row.accent not in picked), "the accent is not among `accents`")
    for accent, own in grouped(kept(rows), "accent").items():
        if accent and len({row.speaker for row in own}) < corpus.min_speakers:
            _leave_out(own, f"the accent has fewer than {corpus.min_speakers} speakers")


def roles(rows: Sequence[Row], parts: PartSettings) -> dict[str, set[str]]:
    """The parts in each role. Rows of parts that have no role are left out."""
    present = {row.part for row in kept(rows)}
    chosen = {}
    for role in ("test", "train", "adapt"):
        names = getattr(parts, role)
        chosen[role] = _known(f"parts.{role}", names, present) if names else present
    others = [name for names in parts.speaker for name in names]
    if respelled := _known("parts.speaker", others, present) - set(others):
        raise AccentError(f'parts.speaker: spell "{min(respelled)}" as the corpus does.')
    used = set(others).union(*chosen.values())
    _leave_out((row for row in rows if row.part not in used), "`parts` has no use for its part")
    return chosen


def cap(rows: Sequence[Row], minutes: float) -> None:
    """Keep a speaker's rows up to the cap: from each part in turn, in the arbitrary order of their keys."""
    for own in grouped(kept(rows), "speaker").values():
        parts = grouped(sorted(own, key=lambda row: row.key), "part").values()
        queue = sorted((turn, row.key, row) for part in parts for turn, row in enumerate(part))
        left = 60 * minutes
        for _, _, row in queue:
            if left <= 0:
                row.left_out = "over `max_minutes_per_speaker`"
            elif row.seconds > 2 * 60 * minutes and not row.text:
                row.end, row.seconds = row.start + 60 * minutes, 60 * minutes
            left -= row.seconds
