"""The files that each target asks for."""

from accent.corpus.clips import CLIPS
from accent.scoring import FILES, TRANSCRIPTS
from accent.workflow.plan import Plan

ACCURACY = {
    name: f"results/{name}.tsv" for name in ("accuracy", "predictions", "comparisons", "confusions", "gender")
}
WORD_ERROR = [f"results/{name}" for name in FILES if name != TRANSCRIPTS]
DESCRIBED = ["results/corpus.tsv", "results/about.json"]
REPORTED = ["results/report.html", "results/figures", "results/tables"]
REJECTED, MODEL = "results/rejected.tsv", "results/model"
SPEAKERS, VECTORS = "results/speakers.tsv", "results/vectors"


def checked(plan: Plan) -> list[str]:
    return [
        plan.cleared(None),
        REJECTED,
        *(f"work/data/{dataset}/utterances.json" for dataset in plan.datasets if dataset != CLIPS),
    ]


def identified(plan: Plan) -> list[str]:
    checks = [
        "results/checks.tsv",
        "results/duplicates.tsv",
        *["results/seconds.tsv", "results/unknown.tsv"] * bool(plan.without_text),
    ]
    checks += [SPEAKERS] * (not plan.has_word_error)  # or else it waits for that
    return [*DESCRIBED, *ACCURACY.values(), *checks, *plan.offered("results", plan.families)]


def recognised(plan: Plan) -> list[str]:
    tables = [
        *WORD_ERROR,
        "results/backoffs.tsv",
        "results/transcripts",
        *plan.offered("results", plan.recognisers),
    ]
    return tables if plan.has_word_error else []


def reported(plan: Plan) -> list[str]:
    return list(
        dict.fromkeys([REJECTED, *identified(plan), *recognised(plan), SPEAKERS, *plan.offered("phonetics")])
    )


def results(plan: Plan) -> list[str]:
    return [*reported(plan), *REPORTED, MODEL, *[VECTORS] * bool(plan.exported)]
