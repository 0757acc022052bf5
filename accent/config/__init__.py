"""The typed config. Every default lives here or in a section's module."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, NonNegativeInt, ValidationError

from accent.config.asr import AsrSettings
from accent.config.backends import BackendSettings
from accent.config.base import ConfigPath, ConfigPaths, Section
from accent.config.corpus import CorpusSettings, PartSettings
from accent.config.families import EncoderSettings, PhonotacticSettings
from accent.config.ivector import IvectorSettings
from accent.config.report import ReportSettings
from accent.config.scoring import ScoringSettings
from accent.errors import AccentError


class Settings(Section):
    corpus: CorpusSettings
    """The accented speech."""
    test_corpus: CorpusSettings | None = None
    """Other speakers to test on, in place of folds. All of `corpus` then trains."""
    folds: int = Field(default=3, ge=2)
    """Speaker-disjoint folds, balanced by accent and gender. A corpus's own `fold` column replaces them."""
    rate: Literal[8000, 16000] | None = None
    """The sample rate of the experiment. Default: 16000, or 8000 if any recording is below 16 kHz."""
    chunk_seconds: float | None = Field(default=None, ge=3, le=600)
    """Identify accents on pieces of about this length: long rows are cut at pauses, and a speaker's short
    ones are joined. Default: only rows over two minutes are cut, into 30 s pieces."""
    parts: PartSettings = PartSettings()
    """What each passage or task is for."""
    systems: list[str] | None = Field(default=None, min_length=1)
    """Families that identify accents: `ivector`, `phonotactic`, `aligned`, `encoder`, or an installed
    plug-in. Default: those of the four that need no extra install and that the data allows."""
    inner_folds: int = Field(default=5, ge=2)
    """Folds of the training speakers, on which everything is chosen and fusion is trained."""
    seed: NonNegativeInt = 0
    """Seeds every random choice."""
    kaldi_root: ConfigPath | None = None
    """A Kaldi of your own. Default: `KALDI_ROOT`, or else one installed from conda-forge."""
    ivector: IvectorSettings = IvectorSettings()
    """UBMs and extractors."""
    backends: BackendSettings = BackendSettings()
    """What turns i-vectors into accents."""
    phonotactic: PhonotacticSettings = PhonotacticSettings()
    """Phone n-grams and SVMs."""
    encoder: EncoderSettings = EncoderSettings()
    """The pretrained speech encoder."""
    vectors: ConfigPaths = Field(default=[])
    """Files of your own vectors, such as x-vectors, which become the family `vectors`: `.npz` with the arrays
    `id` and `vectors`, or Kaldi archives."""
    asr: AsrSettings | None = None
    """The recognisers. Without it, only accents are identified."""
    scoring: ScoringSettings = ScoringSettings()
    """How word error is counted and broken down."""
    report: ReportSettings = ReportSettings()
    """What the report holds."""

    @property
    def named_paths(self) -> list[Path]:
        """All the files and folders that the config names, which may be those of an earlier run."""
        neural = self.asr and self.asr.neural
        models = [Path(one.model) for one in (self.encoder, neural) if one and Path(one.model).is_dir()]
        return [*_paths(self.model_dump()), *models]


def _paths(value: object) -> list[Path]:
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [value] if isinstance(value, Path) else [path for it in inside for path in _paths(it)]


def validate(config: Mapping[str, Any], source: Path) -> Settings:
    """Check the content of the config file `source`, at whose folder relative paths start."""
    try:
        return Settings.model_validate(dict(config), context={"folder": source.parent})
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            place = ".".join(str(name) for name in problem["loc"] if isinstance(name, str))
            explained = problem["type"] in ("value_error", "missing")
            given = "" if explained else f", not {problem['input']!r}"
            message = problem["msg"].removeprefix("Value error, ").replace("Field required", "is missing")
            problems.append(f"{source.name}: {place}{': ' if place else ''}{message}{given}")
        raise AccentError("\n".join(problems)) from None
