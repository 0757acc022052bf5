# The pooled layers of a pretrained speech encoder.

from pathlib import Path

from accent.identification import encoder

embedded = {name: plan.batches(name, encoder.SHARDS_A_JOB) for name in ("wav.ark", "spans.json")}


rule fetch_encoder:
    """Copy the pretrained encoder, so that later jobs and the saved model need no network."""
    input:
        passed=plan.passed("corpus"),
    output:
        network=directory("work/encoder/network"),
    log:
        "logs/fetch_encoder.log",
    conda:
        KALDI
    resources:
        mem_mb=3000,
        runtime=30,
    params:
        **plan.step(
            "encoder.fetch",
            source=plan.settings.encoder.model,
            files=plan.watched(Path(plan.settings.encoder.model)),
        ),
    shell:
        RUN


use rule fetch_encoder as fetch_decoder with:
    output:
        whisper=directory("work/encoder/whisper"),
    log:
        "logs/fetch_decoder.log",
    params:
        **plan.step(
            "encoder.fetch_whole",
            source=plan.settings.encoder.model,
            files=plan.watched(Path(plan.settings.encoder.model)),
        ),


rule embed:
    """Pool the encoder's layers over a batch of shards' rows, clips and noisy copies, once for all folds."""
    input:
        network="work/encoder/network",
        waves=lambda w: embedded["wav.ark"][w.batch],
        spans=lambda w: embedded["spans.json"][w.batch],
    output:
        embeddings="work/encoder/embeddings/{batch}.npz",
    log:
        "logs/embed/{batch}.log",
    conda:
        KALDI
    threads: 2
    resources:
        mem_mb=2100 + 400 * plan.shard_hours,
        runtime=90 * plan.shard_hours,
    params:
        **plan.step("encoder.embed", rate=plan.rate, every=encoder.thinning(plan), seed=plan.settings.seed),
    shell:
        RUN
