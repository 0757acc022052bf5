# What else could explain an accuracy.


rule measure_recordings:
    """The spectrum of each recording's quietest frames, and a fingerprint of its audio."""
    input:
        waves=lambda w: plan.files(w.dataset, "wav.ark"),
    output:
        measures="work/controls/{dataset}.npz",
    log:
        "logs/measure_recordings/{dataset}.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb + 200,
        runtime=lambda w: 5 + plan.hours(w.dataset) // 10,
    params:
        **plan.step("controls.measure", rate=plan.rate),
    shell:
        RUN


rule control_silence:
    """Identify accents from the quietest frames alone."""
    input:
        table=plan.table(),
        measures=f"work/controls/{plan.identified}.npz",
    output:
        scores="work/controls/silence.npz",
    log:
        "logs/control_silence.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=5,
    params:
        **plan.step("controls.classify_silence", table=plan.labels(), folds=plan.folds),
    shell:
        RUN


rule check_results:
    """Warn of a room, a copied recording or a group that gives the accent away, and of nothing being learnt."""
    input:
        table=plan.table("corpus"),
        identified=plan.table(),
        measures="work/controls/corpus.npz",
        accuracy="results/accuracy.tsv",
        fusions=expand("work/fusion/{fold}/model", fold=plan.folds),
        cleared=plan.cleared,
    output:
        duplicates="results/duplicates.tsv",
        checks="results/checks.tsv",
    log:
        "logs/check_results.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=5,
    params:
        **plan.step(
            "controls.judge",
            table=plan.columns(
                "corpus", "id", "speaker", "speaker_key", "accent", "fold_name", "group", "seconds"
            ),
            identified=plan.labels(),
            seed=plan.settings.seed,
        ),
    shell:
        RUN
