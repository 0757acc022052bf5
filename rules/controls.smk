# What else could explain an accuracy, and how much speech it takes.

NEED_NO_TEXT = sorted(set(plan.systems) - {"aligned"})
SHORTENED_SPEAKERS = 400


rule measure_recordings:
    """The spectrum of each recording's quietest frames, and a fingerprint of its audio."""
    input:
        waves=lambda w: sharded(w.dataset, "wav.ark"),
    output:
        measures="work/controls/{dataset}.npz",
    log:
        "logs/measure_recordings/{dataset}.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=600 + LABELLED_ROWS // 200,
        runtime=lambda w: 5 + hours(w.dataset) // 10,
    params:
        **step("listening.measure", rate=plan.rate),
    shell:
        RUN


rule control_silence:
    """Identify accents from the quietest frames alone."""
    input:
        table=table(plan.identified),
        measures=f"work/controls/{plan.identified}.npz",
    output:
        scores="work/controls/silence.npz",
    log:
        "logs/control_silence/all.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=SCORES_MB,
        runtime=5,
    params:
        **step("silence.classify", table=LABELS, folds=plan.folds),
    shell:
        RUN


rule check_results:
    """Warn of a room, a copied recording or a group that gives the accent away."""
    input:
        table=table("corpus"),
        identified=table(plan.identified),
        measures="work/controls/corpus.npz",
        accuracy="results/accuracy.tsv",
    output:
        duplicates="results/duplicates.tsv",
        checks="results/checks.tsv",
    log:
        "logs/check_results/all.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=SCORES_MB,
        runtime=5,
    params:
        **step(
            "checks.judge",
            table=columns(
                "corpus", "id", "speaker", "speaker_key", "accent", "fold_name", "group", "seconds"
            ),
            identified=LABELS,
            seed=settings.seed,
        ),
    shell:
        RUN


rule shorten_speech:
    """Identify a fold's test speakers from the first 3, 10 and 30 seconds of their speech."""
    input:
        table=table(plan.identified),
        waves=sharded(plan.identified, "wav.ark"),
        models=expand("work/{family}/{{fold}}/model", family=NEED_NO_TEXT),
        scores=expand("work/{family}/{{fold}}/scores.npz", family=NEED_NO_TEXT),
        fusion="work/fusion/{fold}/model",
    output:
        answers="work/controls/{fold}/seconds.json",
    log:
        "logs/shorten_speech/{fold}.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=SCORES_MB + 1500 + 1500 * ("encoder" in plan.systems),
        runtime=60,
    params:
        **step(
            "seconds.shorten",
            table=columns(plan.identified, "speaker_key", "accent", "fold", "test", "shard"),
            rate=plan.rate,
            speakers=max(SHORTENED_SPEAKERS // len(plan.folds), 1),
        ),
    shell:
        RUN


rule tabulate_seconds:
    """Accuracy against seconds of speech, over all folds."""
    input:
        answers=expand("work/controls/{fold}/seconds.json", fold=plan.folds),
    output:
        seconds="results/seconds.tsv",
    log:
        "logs/tabulate_seconds/all.log",
    conda:
        KALDI
    threads: 1
    resources:
        mem_mb=300,
        runtime=5,
    params:
        **step("seconds.tabulate", seed=settings.seed),
    shell:
        RUN
