# The tables of accent-identification results.

ACCURACY_TABLES = {
    name: f"results/{name}.tsv" for name in ("accuracy", "predictions", "comparisons", "confusions", "gender")
}
DESCRIBED = ["results/corpus.tsv", "results/about.json"]
IDENTIFIED = [*DESCRIBED, *ACCURACY_TABLES.values(), "results/checks.tsv", "results/duplicates.tsv"]
IDENTIFIED += ["results/seconds.tsv"] if NEED_NO_TEXT else []
IDENTIFIED += DISTINCTIONS


rule describe_run:
    """Count the corpus, and record the settings and versions."""
    input:
        table=table("corpus"),
    output:
        corpus="results/corpus.tsv",
        about="results/about.json",
    log:
        "logs/describe_run/all.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=SCORES_MB,
        runtime=5,
    params:
        **step(
            "about.describe",
            table=columns("corpus", "speaker_key", "accent", "gender", "seconds"),
            config=settings.model_dump(mode="json", exclude_none=True),
            synthetic=plan.datasets["corpus"].synthetic,
            rate=plan.rate,
        ),
    shell:
        RUN


rule tabulate_accuracy:
    """Pool the folds' test rows: accuracy with intervals, paired tests and confusions."""
    input:
        table=table(plan.identified),
        fused=expand("work/fusion/{fold}/scores.npz", fold=plan.folds),
        families=expand("work/{family}/{fold}/scores.npz", family=sorted(plan.systems), fold=plan.folds),
        others=["work/controls/silence.npz", *(["work/ivector/paper.npz"] if GRID else [])],
    output:
        **ACCURACY_TABLES,
    log:
        "logs/tabulate_accuracy/all.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=SCORES_MB,
        runtime=5 + LABELLED_ROWS // 10_000,
    params:
        **step(
            "results.tabulate",
            table=columns(
                plan.identified,
                "id",
                "speaker",
                "speaker_key",
                "accent",
                "gender",
                "fold",
                "fold_name",
                "test",
            ),
            seed=settings.seed,
        ),
    shell:
        RUN
