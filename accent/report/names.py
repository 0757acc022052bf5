"""Plain names for systems and conditions. Their names in the result files follow in brackets."""

import contextlib

from accent.errors import AccentError
from accent.recognition.conditions import TITLES
from accent.recognition.recogniser import recogniser

SYSTEMS = {
    "fused": "All together",
    "fused-with-text": "With transcripts",
    "fused-with-vectors": "With your vectors",
    "fused/ivector+phonotactic": "The papers' two",
    "control-silence": "Silence alone",
}


def system_title(name: str) -> str:
    from accent.identification.families import family  # which `accent score` can do without

    title = SYSTEMS.get(name, "Your estimator" * ("/own/" in name))
    if not title and "/" not in name:
        with contextlib.suppress(AccentError):  # it may not be installed where the results are read
            title = family(name).title
    return f"{title} ({name})" if title else name


def condition_title(name: str) -> str:
    owner, _, condition = name.rpartition("/")
    if not (title := TITLES.get(condition.partition("-")[0])):
        return name
    if not owner:
        return f"{title.capitalize()} ({name})"
    with contextlib.suppress(AccentError):
        owner = recogniser(owner).title or owner
    return f"{owner}, {title} ({name})"
