"""Settings of word error and its breakdowns."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from accent.config.base import Section
from accent.config.corpus import Names


def _language_code(given: object) -> str | None:
    if given is None:
        return None
    name = "no" if given is False else str(given).strip().lower()  # YAML reads Norwegian's code as false
    if not (found := re.fullmatch(r"([a-z]{2,3}|english)([-_][\w-]+)?", name)):
        raise ValueError(f'"{given}" is not a language code. Give one such as en, en-GB, fr or de.')
    return "en" if found[1] in ("eng", "english") else found[1]


Language = Annotated[str | None, BeforeValidator(_language_code)]


class ScoringSettings(Section):
    normaliser: Literal["standard", "plain"] = "standard"
    """`standard`: in English, numbers, money, contractions and British spellings are not errors, and scripts
    without spaces are scored by character. `plain`: only case, punctuation and [markup] are ignored."""
    language: Language = None
    """The transcripts' language, such as `en` or `fr`. Only English has rules of its own. Default: English if
    the references are full of its commonest words, and otherwise none. The report says which."""
    reference_accent: str | None = None
    """The accent against which the others' word error is tested. Default: each against all the others."""
    by: Names = Field(default=[])
    """More columns of the manifest or `metadata` by which to break word error down, such as `gender`."""
