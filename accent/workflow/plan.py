"""Everything that shapes the workflow, fixed before any job runs. It is all that rule files stand on."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from accent import __version__
from accent.acoustic import BASELINE
from accent.config import Settings
from accent.corpus.clips import CLIPS
from accent.corpus.selection import reference_accent
from accent.corpus.table import ALL, tested_rows
from accent.corpus.text import language_of
from accent.corpus.views import WHOLE
from accent.files import digest, identity
from accent.identification.family import Family
from accent.identification.scores import FUSED
from accent.kaldi.install import version as kaldi_version
from accent.paths import WORKFLOW
from accent.plugins import Prepared
from accent.recognition.conditions import Protocol
from accent.recognition.recogniser import KALDI, Recogniser
from accent.workflow.admission import check_scoring, plug_ins_of
from accent.workflow.calls import Calls
from accent.workflow.code import LIBRARIES, Code, library_version
from accent.workflow.lock import STATE
from accent.workflow.ownership import ResultsFolder
from accent.workflow.planned_rows import LABELS, PlannedRows

RECOGNITION = (
    "shard",
    "speaker_key",
    "group",
    "accent",
    "gender",
    "fold",
    "part",
    "test",
    "adapt",
    "text",
    "seconds",
)
Wildcards = Any


class Plan(PlannedRows):
    def __init__(self, settings: Settings, in_job: bool = False) -> None:
        super().__init__(settings, in_job)
        asr = settings.asr
        self.families, self.recognisers = plug_ins_of(self)
        self.records: dict[str, Family | Recogniser] = {**self.families, **self.recognisers}
        self.prepared = cache(lambda name, fold: self.records[name].prepared(self, fold))
        self.plug_ins: list[Prepared] = [self.prepared(name, ALL) for name in self.records]
        self.protocol = asr and Protocol(
            reference_accent(asr.reference_accent, self.accents),
            [*sorted(self.families), *[FUSED] * bool(self.without_text)],
            settings.parts.speaker,
            asr.adaptation.speakers == "others",
            settings.seed,
        )
        self.supplied = asr.hypotheses if asr else {}
        if not self.listed:
            check_scoring(self)
        self.kaldi = kaldi_version(settings.kaldi_root)
        self.code = Code(STATE / "accent-code.json", self.kaldi)
        self.step = Calls(self.code, {"kaldi_root": settings.kaldi_root, "listing": self.listing})

    @cached_property
    def run(self) -> str:
        """A digest of all that decides the results. It is known once every rule has been read."""
        config = self.settings.model_dump(mode="json")
        return digest([config, self.listing.name, sorted(self.step.versions), self.versions, __version__])

    def cleared(self, wildcards: Wildcards) -> str:
        """An input of every rule that writes a result: the folder then holds none of another run."""
        return str(ResultsFolder().marker(self.run))

    def watched(self, *paths: Path | None) -> str:
        """A setting that reruns a step when these files of the user's change."""
        self.step.versions.add(version := digest([identity(path) for path in paths if path]))
        return version

    @property
    def versions(self) -> dict[str, str]:
        used = {name: library_version(name) for name in ("snakemake", *LIBRARIES.values())}
        return {"kaldi": self.kaldi} | {name: version for name, version in used.items() if version}

    # Families and recognisers

    @property
    def rule_files(self) -> list[str]:
        """Those of the families and recognisers that run."""
        own = [path for record in self.records.values() for path in record.rules]
        return [str(WORKFLOW / path) for path in own + ["rules/recognition.smk"] * bool(self.settings.asr)]

    def offered(self, use: str, among: Mapping[str, object] | None = None) -> list[str]:
        """The files of one use that plug-ins' own rules make."""
        names = self.records if among is None else among
        return [path for name in names for path in self.prepared(name, ALL).offers.get(use, [])]

    def of(self, wildcards: Wildcards) -> Prepared:
        """What the job's family or recogniser needs."""
        return self.prepared(wildcards.plug_in, wildcards.get("fold", ALL))

    def code_of(self, *names: str) -> str:
        """The version of all that these plug-ins' records name."""
        fields = [value for name in names for value in vars(self.records[name]).values()]
        self.step.versions.add(
            version := self.code.version(*(it for it in fields if isinstance(it, str) and ":" in it))
        )
        return version

    def plug_in(self, wildcards: Wildcards) -> dict[str, object]:
        """The setting by which a step knows its family or recogniser."""
        name, prepared = wildcards.plug_in, self.of(wildcards)
        return {
            "name": name,
            "files": [*prepared.files, *prepared.fit_files],
            "settings": prepared.settings,
            "code": self.code_of(name),
        }

    def fitted_view(self, wildcards: Wildcards) -> str:
        """If the family is fitted on another view than it is tested on."""
        view = self.families[wildcards.plug_in].fits_on
        return view if view and view in self.datasets and view != self.identified else "none"

    def family_inputs(self, wildcards: Wildcards) -> dict[str, object]:
        record, other = self.families[wildcards.plug_in], self.fitted_view(wildcards)
        waves = {"waves": self.heard("wav.ark"), "fitted_waves": self.files(other, "wav.ark")}
        inputs = self.heard_inputs(clips=record.hears_any_speech) | {"fitted_table": self.table(other)}
        return {
            **inputs,
            **{name: [] if record.stored else it for name, it in waves.items()},
            **self.of(wildcards).files,
        }

    def family_columns(self, view: str | None = None) -> Callable[[Wildcards], object]:
        """Of a view, or else of the one that the job's family is fitted on."""

        def columns(wildcards: Wildcards) -> object:
            further = ["text"] * self.families[wildcards.plug_in].needs_text + ["clip"] * (view == CLIPS)
            return self.columns(view or self.fitted_view(wildcards), *LABELS, "shard", *further)

        return columns

    @property
    def without_text(self) -> list[str]:
        return sorted(name for name, record in self.families.items() if record.hears_any_speech)

    @property
    def with_vectors(self) -> list[str]:
        return sorted(name for name, record in self.families.items() if record.has_vectors)

    @property
    def exported(self) -> list[str]:
        """The families whose vectors the user does not have already."""
        return [name for name in self.with_vectors if not self.families[name].supplied_by]

    def alignment(self, shard: str) -> dict[str, Sequence[str]]:
        """The inputs that tell where a shard's words are, if there is a baseline to align them."""
        files = {"baseline": BASELINE, "alignments": f"work/asr/{WHOLE}/{shard}/ali.ark"}
        return {name: path if KALDI in self.recognisers else [] for name, path in files.items()}

    def fused_scores(self, view: str) -> list[str] | str:
        """A fold's file of what `fused` makes of the test rows of a view, if there is such a system."""
        name = "scores" if view == self.identified else view
        return f"work/fusion/{{fold}}/{name}.npz" if self.without_text else []

    @cached_property
    def language(self) -> str:
        """That of the references, as scoring will find it, or without any that of the baseline's corpus."""
        rows, native = self.datasets[self.recognised].rows, self.datasets.get("baseline")
        texts = native.rows["text"] if native and not self.has_word_error else rows["text"][tested_rows(rows)]
        return language_of(texts, self.settings.scoring)

    @property
    def outcomes(self) -> list[str]:
        """The files of decoded speakers: one for each recogniser, stage, fold and shard with test rows."""
        rows = self.datasets[self.recognised].rows
        places = sorted(
            set(zip(*(rows[name][tested_rows(rows)].tolist() for name in ("fold", "shard")), strict=True))
        )
        files = [f"{fold}/{shard}/{stage}" for fold, shard in places for stage in ("known", "saved")]
        files += [f"native/{shard}/known" for shard in self.shards("native")]
        identified = [f"{fold}/{shard}/identified" for fold, shard in places]
        return [
            f"work/recognition/{name}/{file}.json"
            for name in self.recognisers
            for file in files + identified * bool(self.identifiers(name))
        ]

    def identifiers(self, name: str) -> list[str]:
        """The folders of the systems that choose a model of that recogniser in some condition."""
        assert self.protocol
        systems = self.protocol.of(self.recognisers[name]).identifiers
        return ["fusion" if system == FUSED else system for system in systems]

    @property
    def saved_recognisers(self) -> dict[str, Recogniser]:
        return {name: it for name, it in self.recognisers.items() if self.has_word_error or not it.needs_text}

    @property
    def ranks_recognisers(self) -> bool:
        """Whether word error can tell which is the better. With the prompts known, it cannot."""
        asr = self.settings.asr
        return bool(asr and asr.lm.corpus_text != "all" and self.has_word_error and len(self.recognisers) > 1)

    @property
    def whisper(self) -> dict[str, str]:
        """The `folder` of a Whisper to tell languages apart, and the saved model's `part` that holds it."""
        for name in reversed(self.records):
            for folder in self.offered("whisper", {name: None}):
                return {"folder": folder, "part": name if name in self.recognisers else "language"}
        return {}

    @property
    def saved_parts(self) -> dict[str, str]:
        """The saved model's folders, and where each is made."""
        parts = {
            name: f"work/{name}/{self.saved_fold}/model"
            for name in ["fusion", *self.families]
            if name == "fusion" or not self.families[name].supplied_by
        }
        parts |= {"language": "work/language"} if self.whisper else {}
        return parts | {
            it.part or name: f"work/recognition/{name}/{self.saved_fold}/model"
            for name, it in self.saved_recognisers.items()
        }
