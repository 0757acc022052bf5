# From audio to i-vectors.

from accent.identification.ivector.grid import grid_of, half_codebook

grid = grid_of(plan)


rule ivector_features:
    """Warped MFCCs and shifted delta cepstra of the speech frames, once for all folds."""
    input:
        waves="work/data/{dataset}/{shard}/wav.ark",
    output:
        feats="work/data/{dataset}/{shard}/sdc.ark",
        lengths="work/data/{dataset}/{shard}/sdc-lengths.json",
    log:
        "logs/ivector_features/{dataset}-{shard}.log",
    conda:
        KALDI
    resources:
        mem_mb=1000,
        runtime=15 * plan.shard_hours,
    params:
        **plan.step("ivector.compute_features", rate=plan.rate),
    shell:
        RUN


rule grow_codebook:
    """Split the codebook of half the size, and settle it by k-means on the fold's training speech."""
    input:
        table=plan.table(),
        feats=plan.files(plan.identified, "sdc.ark"),
        lengths=plan.files(plan.identified, "sdc-lengths.json"),
        half=half_codebook,
    output:
        codes="work/ivector/{fold}/{size}/codebook.npy",
    log:
        "logs/grow_codebook/{fold}-{size}.log",
    conda:
        KALDI
    resources:
        mem_mb=lambda w: 600 + int(w.size) // 3,
        runtime=20,
    params:
        **plan.step("ivector.codebook", table=plan.columns(plan.identified, "fold", "train")),
    shell:
        RUN


rule train_ubm:
    """Turn a codebook into a diagonal UBM by EM."""
    input:
        table=plan.table(),
        feats=plan.files(plan.identified, "sdc.ark"),
        lengths=plan.files(plan.identified, "sdc-lengths.json"),
        codes="work/ivector/{fold}/{size}/codebook.npy",
    output:
        ubm="work/ivector/{fold}/{size}/final.dubm",
    log:
        "logs/train_ubm/{fold}-{size}.log",
    conda:
        KALDI
    resources:
        mem_mb=lambda w: 700 + int(w.size) // 3,
        runtime=20,
    params:
        **plan.step(
            "ivector.ubm",
            table=plan.columns(plan.identified, "fold", "train"),
            engine=grid.engine,
            passes=plan.settings.ivector.ubm_passes,
        ),
    shell:
        RUN


rule ubm_statistics:
    """Occupancies and frame sums of a batch of shards, which serve every dimension on this UBM."""
    input:
        table=plan.table(),
        ubm="work/ivector/{fold}/{size}/final.dubm",
        feats=lambda w: grid.batches[w.batch],
    output:
        statistics="work/ivector/{fold}/{size}/statistics/{batch}.ark",
        posteriors=grid.for_kaldi("work/ivector/{fold}/{size}/posteriors/{batch}.scp"),
        frames=grid.for_kaldi("work/ivector/{fold}/{size}/posteriors/{batch}.ark"),
    log:
        "logs/ubm_statistics/{fold}-{size}-{batch}.log",
    conda:
        KALDI
    resources:
        mem_mb=lambda w: 700 + int(w.size) // 8,
        runtime=30 * plan.shard_hours,
    params:
        **plan.step("ivector.statistics", table=plan.columns(plan.identified, "fold", "train")),
    shell:
        RUN


rule train_extractor:
    """Learn the total-variability matrix from one fold's training speakers, and extract every i-vector."""
    input:
        table=plan.table(),
        ubm="work/ivector/{fold}/{size}/final.dubm",
        statistics=expand("work/ivector/{{fold}}/{{size}}/statistics/{batch}.ark", batch=list(grid.batches)),
        feats=plan.files(plan.identified, "sdc.ark"),
        posteriors=grid.for_kaldi(
            expand("work/ivector/{{fold}}/{{size}}/posteriors/{batch}.scp", batch=list(grid.batches))
        ),
        frames=grid.for_kaldi(
            expand("work/ivector/{{fold}}/{{size}}/posteriors/{batch}.ark", batch=list(grid.batches))
        ),
    output:
        extractor="work/ivector/{fold}/{size}/{dim}/final.ie",
        ivectors="work/ivector/{fold}/{size}/{dim}/ivectors.ark",
    log:
        "logs/train_extractor/{fold}-{size}-{dim}.log",
    # Largest first, and after every UBM, so that no core is left with a long job at the end.
    priority: lambda wildcards: -1 / (int(wildcards.size) * int(wildcards.dim))
    conda:
        KALDI
    resources:
        mem_mb=lambda w: grid.memory_mb(int(w.size), int(w.dim)),
        runtime=lambda w: round(10 + 5 * grid.kaldi_minutes(int(w.size), int(w.dim))),
    params:
        **plan.step(
            "ivector.extractor",
            table=plan.columns(plan.identified, "fold", "train"),
            passes=grid.passes,
            seed=plan.settings.seed,
        ),
    shell:
        RUN
