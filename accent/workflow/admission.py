"""What a config asks for, set against its corpus. A run and `accent check` refuse the same things."""

from accent.acoustic.extra import require_extra
from accent.corpus.experiment import Experiment
from accent.corpus.selection import reference_accent
from accent.corpus.views import WHOLE
from accent.errors import AccentError
from accent.identification.families import choose_families
from accent.identification.family import Family
from accent.recognition.conditions import CONDITIONS, NATIVE_CONDITION
from accent.recognition.recogniser import KALDI, NEURAL, Recogniser, recogniser


def plug_ins_of(experiment: Experiment) -> tuple[dict[str, Family], dict[str, Recogniser]]:
    """The families and recognisers that run."""
    settings, asr = experiment.settings, experiment.settings.asr
    families = choose_families(settings, experiment.datasets[experiment.identified].rows, experiment.folds)
    if settings.backends.estimators and not any(record.has_vectors for record in families.values()):
        raise AccentError("backends.estimators: none of the `systems` has vectors. Add ivector or encoder.")
    if not asr:
        return families, {}
    reference_accent(asr.reference_accent, experiment.accents)
    names = [KALDI] * bool(asr.baseline) + [NEURAL] * bool(asr.neural) + asr.recognisers
    recognisers = {name: recogniser(name) for name in names}
    for name in (name for name, record in recognisers.items() if record.needs_extra):
        require_extra(f"The {name} recogniser")
    return families, recognisers


def check_scoring(experiment: Experiment) -> None:
    """Refuse at once what scoring would refuse at the end, and add the columns that it groups by."""
    settings, asr, rows = experiment.settings, experiment.settings.asr, experiment.datasets[WHOLE].rows
    supplied, ours = (
        asr.hypotheses if asr else {},
        [*CONDITIONS, NATIVE_CONDITION] if asr and asr.adapts else [],
    )
    reference_accent(settings.scoring.reference_accent, experiment.accents, "scoring")
    if supplied and not experiment.has_word_error:
        raise AccentError("asr.hypotheses: no test row has a transcript to score them against.")
    if supplied or settings.scoring.by:  # these import pandas
        from accent.scoring.references import with_columns
        from accent.scoring.results import check_names

        check_names([*supplied, *(one.name for one in ours)])
        rows.columns |= with_columns(
            rows, settings.test_corpus or settings.corpus, settings.scoring.by
        ).columns
