# The saved model.

SAVED_PARTS = [*plan.systems, "fusion", *(["asr"] if RECOGNISED else [])]


rule save_model:
    """Gather what the fold of all speakers has trained into one folder, with checksums."""
    input:
        table=table(plan.identified),
        folders=expand("work/{part}/all/model", part=SAVED_PARTS),
    output:
        model=directory("results/model"),
    log:
        "logs/save_model/all.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=LISTING_MB,
        runtime=20,
    params:
        **step(
            "model.save",
            table=columns(plan.identified, "train", "seconds"),
            rate=plan.rate,
            synthetic=plan.datasets["corpus"].synthetic,
            chunk_seconds=settings.chunk_seconds,
        ),
    shell:
        RUN
