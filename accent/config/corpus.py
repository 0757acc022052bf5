"""Settings that say where a corpus is, what to take from it and what its parts are for."""

import difflib
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    HttpUrl,
    PositiveFloat,
    PositiveInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from accent.config.base import ConfigPath, Section
from accent.paths import WORKFLOW

Names = Annotated[
    list[str], BeforeValidator(lambda given: [given] if isinstance(given, str | int) else given)
]
ARCHIVE = r"\.(zip|tgz|tar(\.gz|\.bz2|\.xz)?)$"


def loaders() -> list[str]:
    return sorted(file.stem for file in (WORKFLOW / "local").glob("*.py"))


def _download_name(path: str | None) -> str:
    return re.sub(ARCHIVE, "", Path(path or "").name).lstrip(".") or "download"


class CorpusSettings(Section):
    loader: str = "manifest"
    """The corpus's layout: `manifest`, `folders`, `kaldi`, `textgrid`, `librispeech`, `openslr83`, `vctk`,
    `speech_accent_archive`, `common_voice`, `l2_arctic`, `demo`, or a Python file of your own."""
    path: ConfigPath | None = None
    """The file or folder that the loader reads."""
    download: list[HttpUrl] = Field(default=[])
    """Addresses of files that `accent run` first fetches into `path`. Zip and tar archives are unpacked."""

    pattern: str | None = None
    """`folders`: where the audio is under `path`, such as `{accent}/{gender}/{speaker}/{part}.wav`."""
    mlf: ConfigPath | None = None
    """`folders`: an HTK master label file of transcripts. Default: a .txt or .lab beside each recording."""
    qualify_speakers: bool = False
    """`folders`: name speakers by their whole path, where each accent numbers its own from 1."""
    metadata: ConfigPath | None = None
    """A table that gives each `speaker` an `accent`, `gender`, `group` or `fold` that the loader lacks."""
    root: ConfigPath | None = None
    """`kaldi`: where relative paths in `wav.scp` start. Default: the nearest folder above that fits."""
    allow_commands: bool = False
    """`kaldi`: run the shell commands in `wav.scp`. Allow this only for a folder that you trust."""
    tier: str | None = None
    """`textgrid`: the speaker's tier, if `metadata` names none. Default: their name, or the only voice."""
    interviewer: Names | None = None
    """`textgrid`: the tiers of other voices. Default: all but those named as words, phones, notes or such."""
    channel: PositiveInt | None = None
    """The channel to take, from 1, of rows that name none. Default: the mean of those that carry sound."""
    speakers: int | None = Field(default=None, ge=1, le=500)
    """`demo`: speakers an accent. Default: 12."""
    sentences: int | None = Field(default=None, ge=1, le=100)
    """`demo`: sentences in each of a speaker's three parts, A, B and C. Default: 3."""
    native: bool | Literal["test"] = False
    """`demo`: make other speakers and sentences, to train the baseline (`true`) or test it (`test`)."""

    label: str | None = Field(default=None, min_length=1)
    """A column of the manifest or of `metadata` to take in place of the accent, such as `age_group`."""
    rename: dict[str, str] = Field(default={})
    """New names of accents, by old name or by one of its comma-joined parts. Equal new names merge."""
    accents: Names | None = Field(default=None, min_length=1)
    """The accents to keep, by their new names. Default: all."""
    drop_unlabelled: bool = False
    """Leave out rows with no accent, which otherwise stop the run."""
    drop_conflicting: bool = False
    """Leave out speakers with two accents or genders, who otherwise stop the run."""
    min_speakers: PositiveInt = 1
    """Leave out accents with fewer speakers than this."""
    max_minutes_per_speaker: PositiveFloat | None = None
    """Keep about this much of each speaker's speech at most."""
    skip_bad_rows: bool = False
    """List rows with unusable audio in `rejected.tsv` and go on. By default they stop the run."""

    def missing_downloads(self) -> list[tuple[str, Path]]:
        """Each address whose file, or whose archive's own folder, is not yet under `path`."""
        targets = {str(url): (self.path or Path()) / _download_name(url.path) for url in self.download}
        return [(url, target) for url, target in targets.items() if not target.exists()]

    @model_validator(mode="after")
    def _downloads_apart(self) -> Self:
        owners = dict[str, str]()
        for url in self.download:
            if (other := owners.setdefault(name := _download_name(url.path), str(url))) != str(url):
                raise ValueError(
                    f'download: {other} and {url} would both become "{name}". Fetch one yourself.'
                )
        return self

    @field_validator("loader")
    @classmethod
    def _known_loader(cls, name: str, info: ValidationInfo) -> str:
        if name.endswith(".py"):
            return str(
                Path(info.context["folder"] if info.context else "", Path(name).expanduser()).resolve()
            )
        spelled = {known.replace("_", ""): known for known in loaders()}
        if known := spelled.get("".join(filter(str.isalnum, name.lower()))):
            return known
        near = difflib.get_close_matches(name, loaders(), n=1)
        hint = f'Did you mean "{near[0]}"?' if near else f"Known: {', '.join(loaders())}, or a .py file."
        raise ValueError(f'unknown loader "{name}". {hint}')

    @model_validator(mode="after")
    def _has_path(self) -> Self:
        if self.path is None and self.loader != "demo":
            raise ValueError("give the corpus's `path`.")
        return self

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, given: Any) -> Any:
        return {"path": given} if isinstance(given, str) else given


class PartSettings(Section):
    test: Names | None = Field(default=None, min_length=1)
    """Parts that are scored. Default: every part."""
    train: Names | None = Field(default=None, min_length=1)
    """Parts that train accent identification. Default: every part."""
    adapt: Names | None = Field(default=None, min_length=1)
    """Parts that train accent models and give the language model text. Default: every part."""
    speaker: list[Names] = Field(default=[])
    """Sets of a test speaker's other parts, each tried for unsupervised speaker adaptation."""
