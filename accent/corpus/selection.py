"""Take from a corpus what the config asks for. A row that is left out keeps the reason."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from accent.config.corpus import CorpusSettings, PartSettings
from accent.corpus.rows import Row, grouped, plain, share, tidy, unify_labels
from accent.errors import AccentError, stop

# Common Voice joins a speaker's choices, and some choices have commas between brackets.
JOINT = re.compile(r"[,|](?![^()]*\))")
CONFLICTING = "the speaker has conflicting labels"


def kept(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if not row.left_out]


def _leave_out(rows: Iterable[Row], reason: str) -> None:
    for row in rows:
        row.left_out = row.left_out or reason


def spellings(setting: str, names: Iterable[str], present: Collection[str]) -> set[str]:
    """The corpus's spellings of the names in a setting."""
    spelled = {plain(label): label for label in present if label}
    for name in names:
        if plain(name) not in spelled:
            near = difflib.get_close_matches(plain(name), spelled, n=1)
            listed = ", ".join(sorted(spelled.values())[:30]) or "none"
            hint = f'Did you mean "{spelled[near[0]]}"?' if near else f"It has: {listed}."
            raise AccentError(f'{setting}: the corpus has no "{name}". {hint}')
    return {spelled[plain(name)] for name in names}


def reference_accent(named: str | None, accents: Sequence[str], section: str = "asr") -> str | None:
    """The corpus's own spelling of the accent that the config names."""
    return None if named is None else spellings(f"{section}.reference_accent", [named], accents).pop()


def _components(label: str) -> dict[str, range]:
    """Each run of a label's joined pieces, since one choice may have a comma too, and the pieces in it."""
    edges = [-1, *(joint.start() for joint in JOINT.finditer(label)), len(label)]
    spans = [range(first, last) for last in range(len(edges)) for first in range(last)]
    return {label[edges[span.start] + 1 : edges[span.stop]].strip(): span for span in spans}


def _new_names(label: str, renamed: Mapping[str, str]) -> list[str]:
    """What `rename` makes of a label's components. A match hides the shorter ones within it."""
    found = [
        (set(span), renamed[plain(it)]) for it, span in _components(label).items() if plain(it) in renamed
    ]
    names = {plain(name): name for span, name in found if not any(span < other for other, _ in found)}
    return sorted(names.values())


def _rename(rows: Sequence[Row], corpus: CorpusSettings) -> list[str]:
    labels = grouped(rows, "accent")
    spellings("rename", corpus.rename, {component for label in labels for component in _components(label)})
    renamed = {plain(old): tidy(new) for old, new in corpus.rename.items()}
    problems, torn, partly = [], set(), Counter[str]()
    for label, own in labels.items():
        if len(names := _new_names(label, renamed)) == 1:
            if plain(label) not in renamed:
                partly[f'"{label}" as {names[0]}'] = sum(row.count for row in own)
            for row in own:
                row.accent = names[0]
        elif names and kept(own):
            torn |= {plain(row.speaker) for row in own}
            problems.append(
                f'{own[0].place}: `rename` makes "{label}" both {names[0]} and {names[1]}. '
                "Rename the whole label, or set `drop_conflicting: true`."
            )
    stop([] if corpus.drop_conflicting else problems)
    _leave_out((row for row in rows if plain(row.speaker) in torn), CONFLICTING)
    return [f"Renamed {partly.total()} rows by a part of their label, such as {it}." for it in partly][:1]


def select(rows: Sequence[Row], corpus: CorpusSettings) -> list[str]:
    """Returns notes for the user."""
    notes = _rename(rows, corpus) if corpus.rename else []
    unify_labels(rows)
    share(kept(rows), "speaker", "accent")
    if corpus.drop_unlabelled:
        _leave_out((row for row in rows if not row.accent), "no accent label")
    if corpus.drop_conflicting:
        for own in grouped(kept(rows), "speaker").values():
            if any(len({getattr(row, field) for row in own} - {""}) > 1 for field in ("accent", "gender")):
                _leave_out(own, CONFLICTING)
    if corpus.accents:
        picked = spellings("accents", corpus.accents, {row.accent for row in rows})
        _leave_out((row for row in rows if row.accent not in picked), "the accent is not among `accents`")
    for accent, own in grouped(kept(rows), "accent").items():
        if accent and len({row.speaker for row in own}) < corpus.min_speakers:
            _leave_out(own, f"the accent has fewer than {corpus.min_speakers} speakers")
    return notes


def _used_parts(rows: Iterable[Row], parts: PartSettings) -> set[str]:
    named, present = [parts.test, parts.train, parts.adapt, *parts.speaker], {row.part for row in rows}
    wanted = {plain(name) for names in named for name in names or ()}
    return {part for part in present if None in named or plain(part) in wanted}


def roles(rows: Sequence[Row], parts: PartSettings) -> dict[str, set[str]]:
    """The parts in each role. Rows of parts that have no role are left out."""
    present = {row.part for row in kept(rows)}
    chosen = {}
    for role in ("test", "train", "adapt"):
        names = getattr(parts, role)
        chosen[role] = spellings(f"parts.{role}", names, present) if names else present
    others = [name for names in parts.speaker for name in names]
    if respelled := spellings("parts.speaker", others, present) - set(others):
        raise AccentError(f'parts.speaker: spell "{min(respelled)}" as the corpus does.')
    used = _used_parts(rows, parts)
    _leave_out((row for row in rows if row.part not in used), "`parts` has no use for its part")
    return chosen


def cap(rows: Sequence[Row], minutes: float, settings: PartSettings) -> int:
    """Keep a speaker's rows up to the cap: from each part in turn, in the arbitrary order of their keys.

    Parts that have no use take nothing from the others. Returns how many long rows were shortened to it.
    """
    shortened, used, speakers = 0, _used_parts(rows, settings), defaultdict(list)
    for row in kept(rows):
        speakers[row.speaker, row.part in used].append(row)
    for own in speakers.values():
        parts = grouped(sorted(own, key=lambda row: row.key), "part").values()
        queue = sorted((turn, row.key, row) for part in parts for turn, row in enumerate(part))
        left = 60 * minutes
        for _, _, row in queue:
            if left <= 0:
                row.left_out = "over `max_minutes_per_speaker`"
            elif row.seconds > 2 * 60 * minutes and not row.text:
                row.end, row.seconds = row.start + 60 * minutes, 60 * minutes
                shortened += 1
            left -= row.seconds
    return shortened
