"""The papers' recogniser: a GMM-HMM that is adapted by MLLR."""

from typing import TYPE_CHECKING

from accent.acoustic import BASELINE
from accent.acoustic.size import model_size
from accent.corpus.table import ALL
from accent.corpus.views import WHOLE
from accent.plugins import Prepared
from accent.recognition.recogniser import Recogniser

if TYPE_CHECKING:
    from accent.corpus.experiment import Experiment

TABLES = ("asr_problems", "missing_words", "text_overlap")
PHONETICS = ["results/tokens.tsv", "results/vowels.tsv", "results/textgrids"]


def graph_folder(experiment: Experiment, fold: str) -> str:
    """Where the prompts are known, every fold has the same language model."""
    assert experiment.settings.asr
    return f"work/asr/{'all' if experiment.settings.asr.lm.corpus_text == 'all' else fold}/graph"


def arpa_mb(experiment: Experiment) -> int:
    """Memory for the graph of the user's own language model."""
    arpa = experiment.settings.asr and experiment.settings.asr.lm.arpa
    return 20 * arpa.stat().st_size // 2**20 if arpa else 0


def _gaussians(experiment: Experiment) -> int:
    """About how many the baseline has, or will have."""
    given = experiment.settings.asr and experiment.settings.asr.baseline
    assert given
    if given.model:
        return sum(path.stat().st_size for path in given.model.glob("final.mdl")) // 320
    frames = 360_000 * (1 + experiment.hours("baseline"))
    return model_size(frames, given.states, given.gaussians_per_state)[1]


def prepared(experiment: Experiment, fold: str = ALL) -> Prepared:
    asr = experiment.settings.asr
    assert asr
    counts = experiment.files(experiment.recognised, "counts.npz", "asr")
    models = [] if fold == ALL else f"work/asr/{fold}/models.npz"
    return Prepared(
        {"baseline": BASELINE, "graph": graph_folder(experiment, fold), "counts": counts, "models": models},
        {"search": asr.decoding.search(asr.lm.corpus_text == "all"), "min_frames": asr.adaptation.min_frames},
        mem_mb=1300
        + _gaussians(experiment) // 25  # some tens of adapted models
        + 60 * min(experiment.hours(), 10)  # the speakers' statistics that are kept
        + 200 * experiment.shard_hours
        + experiment.size // 100
        + arpa_mb(experiment),
        minutes=60 * experiment.shard_hours + experiment.hours() // 10,
        offers={
            "results": [f"results/{name}.tsv" for name in TABLES],
            "phonetics": PHONETICS * any(experiment.datasets[WHOLE].rows["text"]),
            "transcripts": ["work/asr/forced.ctm", "work/asr/forced.mlf"],
        },
    )


RECOGNISER = Recogniser(
    engine=f"{__name__}.engine:GmmEngine",
    fit=f"{__name__}.model:fit",
    load=f"{__name__}.model:GmmTranscriber",
    adapts_to_speaker=True,
    selects_by=("ivector", "phonotactic"),
    prefix="",
    part="asr",
    rules=("rules/baseline.smk", "rules/gmm.smk"),
    prepared=prepared,
)
