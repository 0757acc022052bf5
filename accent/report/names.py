"""Plain names for systems and conditions. Their names in the result files follow in brackets."""

from accent.recognition.conditions import TITLES
from accent.recognition.recogniser import RECOGNISERS, recogniser

SYSTEMS = {
    "fused": "All together",
    "fused-with-text": "With transcripts",
    "fused-with-vectors": "With your vectors",
    "fused/ivector+phonotactic": "The papers' two",
    "control-silence": "Silence alone",
}


def system_title(name: str) -> str:
    from accent.identification.families import FAMILIES, family  # which `accent score` can do without

    title = SYSTEMS.get(name) or (
        family(name).title if name in FAMILIES else "Your estimator" * ("/own/" in name)
    )
    return f"{title} ({name})" if title else name


def condition_title(name: str) -> str:
    owner, _, condition = name.rpartition("/")
    if not (title := TITLES.get(condition.partition("-")[0])):
        return name
    title = (
        f"{recogniser(owner).title if owner in RECOGNISERS else owner}, {title}"
        if owner
        else title.capitalize()
    )
    return f"{title} ({name})"
