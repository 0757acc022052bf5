# The baseline recogniser, which recognition and the phonotactic and aligned families share.

BASELINE = "work/asr/baseline"


if settings.asr:
    own_model = settings.asr.baseline.model
    dictionaries = [path for path in (settings.asr.lexicon.path, settings.asr.lexicon.extra) if path]
    pronunciations = {
        "dictionaries": dictionaries,
        "voice": None if settings.asr.lexicon.path else settings.asr.lexicon.voice,
        "files": watched(own_model, own_model and own_model.parent.parent / "conf/mfcc.conf", *dictionaries),
    }

    rule recogniser_features:
        """Compute MFCCs 0 to 12 with their velocity and acceleration, or the features of the user's own model."""
        input:
            waves="work/data/{dataset}/{shard}/wav.ark",
            baseline=BASELINE if own_model else [],
        output:
            features="work/data/{dataset}/{shard}/mfcc.ark",
        log:
            "logs/recogniser_features/{dataset}-{shard}.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            **step("mfcc.compute", rate=plan.rate),
        shell:
            RUN

    if own_model:

        rule take_baseline:
            """Check the user's own Kaldi model, and grow its regression tree."""
            output:
                baseline=directory(BASELINE),
            log:
                "logs/take_baseline.log",
            conda:
                KALDI
            threads: 1
            resources:
                mem_mb=1000,
                runtime=10,
            params:
                **step("baseline.take_baseline", source=own_model, rate=plan.rate, **pronunciations),
            shell:
                RUN

    else:

        rule train_baseline:
            """Train monophones, then tree-tied triphones, on the baseline corpus."""
            input:
                table=table("baseline"),
                features=sharded("baseline", "mfcc.ark"),
            output:
                baseline=directory(BASELINE),
            log:
                "logs/train_baseline.log",
            conda:
                KALDI
            threads: 8
            resources:
                mem_mb=lambda wildcards, threads: 500 + 300 * threads + 20 * hours("baseline"),
                runtime=10 + 2 * hours("baseline"),
            params:
                **step(
                    "baseline.train_baseline",
                    table=columns("baseline", "text"),
                    rate=plan.rate,
                    states=settings.asr.baseline.states,
                    gaussians_per_state=settings.asr.baseline.gaussians_per_state,
                    **pronunciations,
                ),
            shell:
                RUN
