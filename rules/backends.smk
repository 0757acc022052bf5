# From i-vectors to scores.

LABELS = columns(plan.identified, "speaker_key", "accent", "fold", "train", "test")
LABELLED_ROWS = len(plan.datasets[plan.identified].rows)
DIMS = grid.dims if grid else [0]
SIZES = grid.sizes if grid else []
# Every single system's scores, a few times over.
SCORES_MB = (
    400 + LABELLED_ROWS * len(plan.accents) * (len(GRID) * len(settings.backends.pairings) + 20) // 40_000
)


rule fit_backends:
    """Project and classify the i-vectors of one UBM, in the fold and in each of its inner folds."""
    input:
        table=table(plan.identified),
        ubm="work/ivector/{fold}/{size}/final.dubm",
        extractors=expand("work/ivector/{{fold}}/{{size}}/{dim}/final.ie", dim=DIMS),
        ivectors=expand("work/ivector/{{fold}}/{{size}}/{dim}/ivectors.ark", dim=DIMS),
    output:
        fitted=expand("work/ivector/{{fold}}/{{size}}/{dim}/backends.npz", dim=DIMS),
        scores="work/ivector/{fold}/{size}/systems.npz",
        paper_scores="work/ivector/{fold}/{size}/paper.npz",
    log:
        "logs/fit_backends/{fold}-{size}.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=lambda w: 400 + (LABELLED_ROWS * 70 + int(w.size) * 1100) * DIMS[-1] // 10**6,
        runtime=10 + LABELLED_ROWS * len(DIMS) // 10_000,
    params:
        **step(
            "backends.classify",
            table=LABELS,
            dims=DIMS,
            backends=settings.backends,
            inner_folds=settings.inner_folds,
            seed=settings.seed,
        ),
    shell:
        RUN


rule vote:
    """Majority votes of the systems that a genetic algorithm picks on the training speakers."""
    input:
        table=table(plan.identified),
        systems=expand("work/ivector/{{fold}}/{size}/systems.npz", size=SIZES),
        fitted=expand("work/ivector/{{fold}}/{size}/{dim}/backends.npz", size=SIZES, dim=DIMS),
    output:
        scores="work/ivector/{fold}/scores.npz",
        model=directory("work/ivector/{fold}/model"),
    log:
        "logs/vote/{fold}.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=SCORES_MB,
        runtime=10,
    params:
        **step("voting.elect", table=LABELS, inner_folds=settings.inner_folds, seed=settings.seed),
    shell:
        RUN


rule vote_on_test:
    """The paper's protocols that see test data. They reach the result tables and nothing else."""
    input:
        table=table(plan.identified),
        systems=expand("work/ivector/{fold}/{size}/paper.npz", fold=plan.folds, size=SIZES),
    output:
        scores="work/ivector/paper.npz",
    log:
        "logs/vote_on_test/all.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=SCORES_MB,
        runtime=10,
    params:
        **step("voting.elect_on_test", table=LABELS, seed=settings.seed),
    shell:
        RUN
