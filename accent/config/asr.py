"""Settings of the recogniser and its adaptation."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PositiveFloat, PositiveInt, model_validator

from accent.config.base import ConfigPath, Section
from accent.config.corpus import CorpusSettings
from accent.config.families import WHISPER, Pretrained
from accent.config.scoring import Language


def _existing(path: Path) -> Path:
    if not path.exists():
        raise ValueError(f"there is no file {path}")
    return path


def _file(path: Path) -> Path:
    if path.is_dir():
        raise ValueError(f"{path} is a folder, and a file belongs here")
    return path


ConfigPlace = Annotated[ConfigPath, AfterValidator(_existing)]
ConfigFile = Annotated[ConfigPlace, AfterValidator(_file)]


class BaselineSettings(Section):
    corpus: CorpusSettings | None = None
    """Transcribed native speech on which to train the baseline recogniser."""
    model: ConfigPath | None = None
    """A Kaldi GMM model folder of your own, with delta or LDA features, in place of `corpus`."""
    test_corpus: CorpusSettings | None = None
    """Native test speech that gives the baseline's own word error."""
    states: PositiveInt | None = None
    """Tied states, at most. Default: sized to the corpus, 2,000 for five hours. The paper has 5,500."""
    gaussians_per_state: PositiveInt | None = None
    """Their average number of Gaussians. Default: sized to the corpus, 5 for five hours. The paper has 8."""
    scale_variance: bool = True
    """Give each recording's MFCCs unit variance, which carries over to other rooms. The paper does not."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.corpus is None) == (self.model is None):
            raise ValueError("give either a corpus to train on or a model of your own.")
        if self.model and (self.states or self.gaussians_per_state or not self.scale_variance):
            raise ValueError(
                "states, gaussians_per_state and scale_variance are for a model that is trained here, "
                "not your own."
            )
        return self


class LexiconSettings(Section):
    path: ConfigFile | None = None
    """A dictionary in the format of CMUdict, BEEP, Kaldi, MFA or Britfone. Default: espeak-ng."""
    extra: ConfigFile | None = None
    """A second dictionary, in the same phones, with further words and variants."""
    voice: str = "en-us"
    """The espeak-ng voice that pronounces words when there is no dictionary, best the baseline's accent."""

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.path, self.extra) if path]


class LmSettings(Section):
    arpa: ConfigFile | None = None
    """A general language model of your own. Default: a bigram of the baseline corpus's text."""
    corpus_weight: float = Field(default=0.175, ge=0, le=1)
    """The share of the accent corpus's bigram in the mixture."""
    corpus_text: Literal["training", "all"] = "training"
    """That bigram's text. `training` is the fold's `adapt` rows, and no scored sentence then reaches the
    language model or adapts a model. `all` is the paper's protocol, in which every prompt is known."""


class AdaptationSettings(Section):
    speakers: Literal["training", "others"] = "training"
    """Who adapts a test speaker's models: the fold's training speakers, or as in the paper all others."""
    min_frames: PositiveFloat = 1000
    """The regression-class threshold. A class with fewer frames takes its parent's transform."""


class DecodingSettings(Section):
    lm_weight: PositiveFloat | None = None
    """The weight of the language model against the acoustic log-likelihood. Default: 17, or 24 with
    `corpus_text: all`, when the language model knows what will be said."""
    word_penalty: float = 0
    """A cost for each word, in the language model's natural-log units."""
    beam: PositiveFloat | None = None
    """The search keeps paths within this cost of the best one. Default: 8, or 7 with a weight over 20."""
    max_active: int = Field(default=1000, ge=50)
    """The most paths that it keeps."""
    skip_pauses: bool = True
    """Search only one frame in four inside the longer pauses."""

    def search(self, prompts_known: bool) -> dict[str, Any]:
        weight = self.lm_weight or (24 if prompts_known else 17)
        filled = {"lm_weight": weight, "beam": self.beam or (7 if weight > 20 else 8)}
        return self.model_dump(exclude={"word_penalty"}) | filled


class NeuralSettings(Section):
    model: Pretrained = WHISPER
    """Any Whisper, as a Hugging Face id or a local folder."""
    language: Language = None
    """The language that is spoken, as a code such as `fr`. Default: `scoring.language`, or else English,
    unless the transcripts look otherwise."""


class AsrSettings(Section):
    baseline: BaselineSettings | None = None
    """The Kaldi recogniser, which the `phonotactic` and `aligned` families need too."""
    neural: Annotated[
        NeuralSettings | None, BeforeValidator(lambda given: {} if given is None else given)
    ] = None
    """The [Whisper recogniser](neural.md), which needs the `encoder` extra. `{}` takes its defaults."""
    hypotheses: dict[str, ConfigPlace] = Field(default={})
    """Other recognisers' output, by the name of the condition that it becomes. See [scoring](scoring.md)."""
    recognisers: list[str] = Field(default=[])
    """Further recognisers, which are installed as plug-ins."""
    reference_accent: str | None = None
    """The accent nearest to the baseline's speakers, the paper's `sse`. Without it there is no `B1`."""
    lexicon: LexiconSettings = LexiconSettings()
    """Pronunciations."""
    lm: LmSettings = LmSettings()
    """The language model."""
    adaptation: AdaptationSettings = AdaptationSettings()
    """MLLR."""
    decoding: DecodingSettings = DecodingSettings()
    """The search for words."""

    @property
    def adapts(self) -> bool:
        return bool(self.baseline or self.neural or self.recognisers)

    @model_validator(mode="after")
    def _some_recogniser(self) -> Self:
        if not (self.adapts or self.hypotheses):
            raise ValueError(
                "give a `baseline`, as in {corpus: {path: native/manifest.tsv}}, `neural` or `hypotheses`."
            )
        return self
