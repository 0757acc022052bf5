# What every family goes through.


rule fit_family:
    """Fit a family on a fold's training speakers, and score the test rows through the model that it saves."""
    input:
        unpack(plan.family_inputs),
    output:
        scores="work/{plug_in}/{fold}/scores.npz",
        clip_scores="work/{plug_in}/{fold}/clips.npz",
        unknown="work/{plug_in}/{fold}/unknown.npz",
        model=directory("work/{plug_in}/{fold}/model"),
    log:
        "logs/fit_family/{plug_in}-{fold}.log",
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
            table=plan.family_columns(plan.identified),
            clips=plan.family_columns("clips"),
            fitted_table=plan.family_columns(),
            rate=plan.rate,
            inner_folds=plan.settings.inner_folds,
            seed=plan.settings.seed,
        ),
    shell:
        RUN


rule family_vectors:
    """The vector of every row under a fold's model of a family."""
    input:
        unpack(plan.family_inputs),
        model="work/{plug_in}/{fold}/model",
    output:
        vectors="work/{plug_in}/{fold}/vectors.npy",
    log:
        "logs/family_vectors/{plug_in}-{fold}.log",
    conda:
        KALDI
    resources:
        mem_mb=lambda w: plan.of(w).mem_mb,
        runtime=lambda w: plan.of(w).minutes,
    params:
        **plan.step(
            "vectors.of_family",
            plug_in=plan.plug_in,
            table=plan.family_columns(plan.identified),
            rate=plan.rate,
        ),
    shell:
        RUN


rule fit_estimator:
    """Test the user's own classifier on those vectors, in the fold and in its inner folds."""
    input:
        table=plan.table(),
        vectors="work/{plug_in}/{fold}/vectors.npy",
    output:
        scores="work/{plug_in}/{fold}/estimator-{number}.npz",
    log:
        "logs/fit_estimator/{plug_in}-{fold}-{number}.log",
    conda:
        KALDI
    resources:
        mem_mb=lambda w: 2000 + plan.of(w).mem_mb,
        runtime=120,
    params:
        **plan.step(
            "vectors.fit_estimator",
            table=plan.labels(),
            file=lambda w: plan.settings.backends.estimators[int(w.number)],
            changes=plan.watched(*plan.settings.backends.estimators),
            inner_folds=plan.settings.inner_folds,
            seed=plan.settings.seed,
        ),
    shell:
        RUN


rule fuse:
    """Weigh the families, at each length of speech, on the training speakers' inner scores."""
    input:
        **plan.heard_inputs(),
        families=expand("work/{family}/{{fold}}/scores.npz", family=sorted(plan.families)),
        clip_families=expand("work/{family}/{{fold}}/clips.npz", family=sorted(plan.families)),
    output:
        scores="work/fusion/{fold}/scores.npz",
        clip_scores="work/fusion/{fold}/clips.npz",
        model=directory("work/fusion/{fold}/model"),
    log:
        "logs/fuse/{fold}.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=5,
    params:
        **plan.step("identification.fuse", **plan.heard_columns()),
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
    wildcard_constraints:
        dataset=plan.recognised,
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb + 2800 + 200 * plan.shard_hours,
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
