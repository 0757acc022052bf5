# Calibrated probabilities from the families' scores.


rule fuse:
    """Weigh the families on the training speakers' inner scores."""
    input:
        table=table(plan.identified),
        families=expand("work/{family}/{{fold}}/scores.npz", family=sorted(plan.systems)),
    output:
        scores="work/fusion/{fold}/scores.npz",
        model=directory("work/fusion/{fold}/model"),
    log:
        "logs/fuse/{fold}.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=SCORES_MB,
        runtime=5,
    params:
        **step("fusion.fuse", table=columns(plan.identified, "speaker_key", "accent")),
    shell:
        RUN
