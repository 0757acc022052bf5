# From audio to i-vectors.

from accent.ivector.grid import SMALLEST_SAVED, choose_grid
from accent.parallel import blocks

grid = (
    refusing(choose_grid, settings.ivector, plan.datasets[plan.identified].rows, plan.folds)
    if "ivector" in plan.systems
    else None
)
GRID = grid.points if grid else []
IVECTORS = [f"work/ivector/{fold}/{size}/{dim}/ivectors.ark" for fold in plan.folds for size, dim in GRID]
FEATS = sharded(plan.identified, "sdc.ark")
LENGTHS = sharded(plan.identified, "sdc-lengths.json")
ON_KALDI = settings.ivector.engine == "kaldi"
BATCHES = dict(enumerate(FEATS[block] for block in blocks(len(FEATS), 8)))


wildcard_constraints:
    size=r"\d+",
    dim=r"\d+",
    batch=r"\d+",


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
    threads: 1
    resources:
        mem_mb=600,
        runtime=15,
    params:
        **step("features.compute", rate=plan.rate),
    shell:
        RUN


rule grow_codebook:
    """Split the codebook of half the size, and settle it by k-means on the fold's training speech."""
    input:
        table=table(plan.identified),
        feats=FEATS,
        lengths=LENGTHS,
        half=lambda w: (
            f"work/ivector/{w.fold}/{int(w.size) // 2}/codebook.npy" if int(w.size) > SMALLEST_SAVED else []
        ),
    output:
        codes="work/ivector/{fold}/{size}/codebook.npy",
    log:
        "logs/grow_codebook/{fold}-{size}.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=lambda w: 200 + int(w.size) // 3,
        runtime=20,
    params:
        **step("ubm.codebook", table=columns(plan.identified, "fold", "train")),
    shell:
        RUN


rule train_ubm:
    """Turn a codebook into a diagonal UBM by EM."""
    input:
        table=table(plan.identified),
        feats=FEATS,
        lengths=LENGTHS,
        codes="work/ivector/{fold}/{size}/codebook.npy",
    output:
        ubm="work/ivector/{fold}/{size}/final.dubm",
    log:
        "logs/train_ubm/{fold}-{size}.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=lambda w: 300 + int(w.size) // 3,
        runtime=20,
    params:
        **step(
            "ubm.train",
            table=columns(plan.identified, "fold", "train"),
            engine=settings.ivector.engine,
            passes=settings.ivector.ubm_passes,
        ),
    shell:
        RUN


rule ubm_statistics:
    """Occupancies and frame sums of a batch of shards, which serve every dimension on this UBM."""
    input:
        table=table(plan.identified),
        ubm="work/ivector/{fold}/{size}/final.dubm",
        feats=lambda w: BATCHES[int(w.batch)],
    output:
        statistics="work/ivector/{fold}/{size}/statistics/{batch}.ark",
        posteriors="work/ivector/{fold}/{size}/posteriors/{batch}.scp" if ON_KALDI else [],
        frames="work/ivector/{fold}/{size}/posteriors/{batch}.ark" if ON_KALDI else [],
    log:
        "logs/ubm_statistics/{fold}-{size}-{batch}.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=lambda w: 300 + int(w.size) // 8,
        runtime=30,
    params:
        **step("ubm.statistics", table=columns(plan.identified, "fold", "train")),
    shell:
        RUN


rule train_extractor:
    """Learn the total-variability matrix from one fold's training speakers, and extract every i-vector."""
    input:
        table=table(plan.identified),
        ubm="work/ivector/{fold}/{size}/final.dubm",
        statistics=expand("work/ivector/{{fold}}/{{size}}/statistics/{batch}.ark", batch=list(BATCHES)),
        feats=FEATS,
        posteriors=(
            expand("work/ivector/{{fold}}/{{size}}/posteriors/{batch}.scp", batch=list(BATCHES))
            if ON_KALDI
            else []
        ),
        frames=(
            expand("work/ivector/{{fold}}/{{size}}/posteriors/{batch}.ark", batch=list(BATCHES))
            if ON_KALDI
            else []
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
    threads: 1
    resources:
        mem_mb=lambda w: grid.memory_mb(int(w.size), int(w.dim)),
        runtime=lambda w: round(10 + 5 * grid.kaldi_minutes(int(w.size), int(w.dim))),
    params:
        **step(
            "extractor.train",
            table=columns(plan.identified, "fold", "train"),
            passes=settings.ivector.passes,
            seed=settings.seed,
        ),
    shell:
        RUN
