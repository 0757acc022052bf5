# What every family goes through.


rule fit_family:
    """Fit a family on a fold's training speakers, and score the test rows through the model that it saves."""
    input:
        unpack(plan.family_inputs),
    output:
        scores="work/{plug_in}/{fold}/scores.npz",
        model=directory("work/{plug_in}/{fold}/model"),
    log:
        "logs/fit_family/{plug_in}-{fold}.log",
    benchmark:
        "work/times/fit_family/{plug_in}-{fold}.tsv"
    wildcard_constraints:
        plug_in="|".join(plan.families),
    conda:
        KALDI
    resources:
        mem_mb=lambda w: plan.of(w).mem_mb,
        runtime=lambda w: plan.of(w).minutes,
    params:
        **plan.step(
            "identification.fit_family",
            plug_in=plan.plug_in,
            table=lambda w: plan.family_columns(w, plan.identified),
            fitted_table=lambda w: plan.family_columns(w, plan.fitted_view(w)),
            rate=plan.rate,
            inner_folds=plan.settings.inner_folds,
            seed=plan.settings.seed,
        ),
    shell:
        RUN


rule fuse:
    """Weigh the families on the training speakers' inner scores."""
    input:
        table=plan.table(),
        families=expand("work/{family}/{{fold}}/scores.npz", family=sorted(plan.families)),
    output:
        scores="work/fusion/{fold}/scores.npz",
        model=directory("work/fusion/{fold}/model"),
    log:
        "logs/fuse/{fold}.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=5,
    params:
        **plan.step(
            "identification.fuse",
            table=plan.labels(),
            inner_folds=plan.settings.inner_folds,
            seed=plan.settings.seed,
        ),
    shell:
        RUN


rule identify_view:
    """Score the test rows of another view with a fold's models."""
    input:
        table=lambda w: plan.table(w.dataset),
        waves=lambda w: plan.files(w.dataset, "wav.ark"),
        models=expand("work/{family}/{{fold}}/model", family=plan.without_text),
        fusion="work/fusion/{fold}/model",
    output:
        scores="work/fusion/{fold}/{dataset}.npz",
    log:
        "logs/identify_view/{fold}-{dataset}.log",
    benchmark:
        "work/times/identify_view/{fold}-{dataset}.tsv"
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb + 3000,
        runtime=60 + plan.hours(),
    params:
        **plan.step(
            "identification.identify_view",
            table=lambda w: plan.columns(w.dataset, "fold", "test", "shard"),
            rate=plan.rate,
            chunk=plan.settings.chunk_seconds,
            families=plan.code_of(*plan.without_text),
        ),
    shell:
        RUN


rule shorten_speech:
    """Identify a fold's test speakers from the first 3, 10 and 30 seconds of their speech."""
    input:
        table=plan.table(),
        waves=plan.files(plan.identified, "wav.ark"),
        models=expand("work/{family}/{{fold}}/model", family=plan.without_text),
        fusion="work/fusion/{fold}/model",
        scores=expand("work/{system}/{{fold}}/scores.npz", system=["fusion", *plan.without_text]),
    output:
        answers="work/controls/{fold}/seconds.json",
    log:
        "logs/shorten_speech/{fold}.log",
    benchmark:
        "work/times/shorten_speech/{fold}.tsv"
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb + 3000,
        runtime=60,
    params:
        **plan.step(
            "identification.shorten",
            table=plan.labels("shard"),
            speakers=max(400 // len(plan.folds), 1),
            rate=plan.rate,
            chunk=plan.settings.chunk_seconds,
            families=plan.code_of(*plan.without_text),
        ),
    shell:
        RUN
