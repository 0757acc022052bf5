# From i-vectors to the scores of single systems.

from accent.identification.ivector.grid import grid_of

grid = grid_of(plan)
BACKENDS = plan.settings.backends.model_dump(exclude={"estimators"})


rule fit_backends:
    """Project and classify the i-vectors of one UBM, in the fold and in each of its inner folds."""
    input:
        table=plan.table(),
        ubm="work/ivector/{fold}/{size}/final.dubm",
        extractors=expand("work/ivector/{{fold}}/{{size}}/{dim}/final.ie", dim=grid.dims),
        ivectors=expand("work/ivector/{{fold}}/{{size}}/{dim}/ivectors.ark", dim=grid.dims),
    output:
        fitted=expand("work/ivector/{{fold}}/{{size}}/{dim}/backends.npz", dim=grid.dims),
        scores="work/ivector/{fold}/{size}/systems.npz",
        paper_scores="work/ivector/{fold}/{size}/paper.npz",
    log:
        "logs/fit_backends/{fold}-{size}.log",
    conda:
        KALDI
    resources:
        mem_mb=lambda w: 800 + (plan.size * 70 + int(w.size) * 1100) * grid.dims[-1] // 10**6,
        runtime=10 + plan.size * len(grid.dims) // 10_000,
    params:
        **plan.step(
            "backends.classify",
            table=plan.labels(),
            backends=BACKENDS,
            inner_folds=plan.settings.inner_folds,
            seed=plan.settings.seed,
        ),
    shell:
        RUN


rule hear_clips:
    """Extract the clips' i-vectors under one UBM, and score the training speakers' clips out of sample."""
    input:
        **plan.heard_inputs(),
        feats=plan.files("clips", "sdc.ark"),
        statistics=expand("work/ivector/{{fold}}/{{size}}/statistics/{batch}.ark", batch=list(grid.batches)),
        ubm="work/ivector/{fold}/{size}/final.dubm",
        extractors=expand("work/ivector/{{fold}}/{{size}}/{dim}/final.ie", dim=grid.dims),
    output:
        ivectors=expand("work/ivector/{{fold}}/{{size}}/{dim}/clips.ark", dim=grid.dims),
        scores="work/ivector/{fold}/{size}/clip-systems.npz",
    log:
        "logs/hear_clips/{fold}-{size}.log",
    conda:
        KALDI
    resources:
        mem_mb=lambda w: plan.table_mb + 2 * int(w.size) + grid.memory_mb(int(w.size), grid.dims[-1]),
        runtime=20,
    params:
        **plan.step("backends.hear_clips", backends=BACKENDS, **plan.heard_columns()),
    shell:
        RUN


rule vote_on_test:
    """The paper's protocols that see test data. They reach the result tables and nothing else."""
    input:
        table=plan.table(),
        systems=expand("work/ivector/{fold}/{size}/paper.npz", fold=plan.folds, size=grid.sizes),
    output:
        scores="work/ivector/paper.npz",
    log:
        "logs/vote_on_test.log",
    conda:
        KALDI
    resources:
        mem_mb=grid.scores_mb,
        runtime=10,
    params:
        **plan.step("backends.elect_on_test", table=plan.labels(), seed=plan.settings.seed),
    shell:
        RUN


rule project_ivectors:
    """The first fold's test rows under each projection of the largest extractor, for the report to plot."""
    input:
        table=plan.table(),
        ivectors=grid.files(plan.folds[:1], "ivectors.ark")[-1],
        backends=grid.files(plan.folds[:1], "backends.npz")[-1],
    output:
        points="work/ivector/points.npz",
    log:
        "logs/project_ivectors.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=5,
    params:
        **plan.step("ivector.project", table=plan.labels("speaker"), fold=plan.folds[0]),
    shell:
        RUN
