# Accent identification from a pretrained speech encoder.

from accent.files import identity
from accent.parallel import blocks

ENCODER_WAVES = sharded(plan.identified, "wav.ark")
ENCODER_BATCHES = blocks(len(ENCODER_WAVES), 2)


rule fetch_encoder:
    """Copy the pretrained encoder, so that later jobs and the saved model need no network."""
    input:
        table=table(plan.identified),
    output:
        network=directory("work/encoder/network"),
    log:
        "logs/fetch_encoder.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=3000,
        runtime=30,
    params:
        **step(
            "embeddings.fetch", source=settings.encoder.model, files=identity(Path(settings.encoder.model))
        ),
    shell:
        RUN


rule embed:
    """Pool each upper layer of the encoder over the speech of a batch of shards, once for all folds."""
    input:
        network="work/encoder/network",
        waves=lambda w: ENCODER_WAVES[ENCODER_BATCHES[int(w.batch)]],
    output:
        embeddings=r"work/encoder/embeddings/{batch,\d+}.npz",
    log:
        "logs/embed/{batch}.log",
    conda:
        KALDI
    threads: 2
    resources:
        mem_mb=2500,
        runtime=90,
    params:
        **step("embeddings.embed", rate=plan.rate),
    shell:
        RUN


rule classify_embeddings:
    """Train a classifier on each layer, and weigh the layers on the training speakers' inner scores."""
    input:
        table=table(plan.identified),
        network="work/encoder/network",
        embeddings=expand("work/encoder/embeddings/{batch}.npz", batch=range(len(ENCODER_BATCHES))),
    output:
        scores="work/encoder/{fold}/scores.npz",
        model=directory("work/encoder/{fold}/model"),
    log:
        "logs/classify_embeddings/{fold}.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=500 + LABELLED_ROWS // 25,
        runtime=20,
    params:
        **step("encoder.classify", table=LABELS, inner_folds=settings.inner_folds, seed=settings.seed),
    shell:
        RUN
