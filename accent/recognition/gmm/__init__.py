"""The papers' recogniser: a GMM-HMM that is adapted by MLLR."""

from typing import TYPE_CHECKING

from accent.acoustic import BASELINE
from accent.corpus.views import WHOLE
from accent.plugins import Prepared
from accent.recognition.recogniser import Recogniser

if TYPE_CHECKING:
    from accent.corpus.experiment import Experiment

TABLES = ("asr_problems", "missing_words", "text_overlap")
PHONETICS = ["results/tokens.tsv", "results/vowels.tsv", "results/textgrids"]


def graph_folder(experiment: "Experiment", fold: str) -> str:
    """Where the prompts are known, every fold has the same language model."""
    assert experiment.settings.asr
    return f"work/asr/{'all' if experiment.settings.asr.lm.corpus_text == 'all' else fold}/graph"


def prepared(experiment: "Experiment", fold: str = "all") -> Prepared:
    asr = experiment.settings.asr
    assert asr
    counts = experiment.files(experiment.recognised, "counts.npz", "asr")
    return Prepared(
        {"baseline": BASELINE, "graph": graph_folder(experiment, fold), "counts": counts},
        {"search": asr.decoding.search(asr.lm.corpus_text == "all"), "min_frames": asr.adaptation.min_frames},
        mem_mb=1200
        + 60 * experiment.hours()
        + (20 * asr.lm.arpa.stat().st_size // 2**20 if asr.lm.arpa else 0),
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
