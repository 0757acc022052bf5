# Accent identification from the n-grams of several phone recognisers.

from accent.parallel import blocks

COMPACT = "work/phonotactic/compact.npz"
PHONE_FEATURES = sharded(plan.identified, "mfcc.ark")
PHONE_BATCHES = blocks(len(PHONE_FEATURES), 4)
# A fold decodes each hour of speech once for every accent.
PHONE_HOURS = round((1 + hours(plan.identified)) * (1 + len(plan.accents)))


if settings.asr:

    rule compact_baseline:
        """Merge the baseline's Gaussians over contexts, into a few for each state of each phone."""
        input:
            baseline=BASELINE,
        output:
            compact=COMPACT,
        log:
            "logs/compact_baseline.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=1000,
            runtime=5,
        params:
            **step("compact.merge"),
        shell:
            RUN

    rule adapt_phone_recognisers:
        """Estimate a fold's phone bigram, and adapt a recogniser to each accent, also without each inner fold."""
        input:
            table=table(plan.identified),
            corpus=table("corpus"),
            baseline=BASELINE,
            compact=COMPACT,
            counts=asr_shards("counts.npz"),
            alignments=asr_shards("ali.ark"),
        output:
            recognisers=directory("work/phonotactic/{fold}/recognisers"),
        log:
            "logs/adapt_phone_recognisers/{fold}.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=500 + round(120 * hours("corpus")),
            runtime=5 + len(plan.accents) // 5,
        params:
            **step(
                "phones.adapt",
                table=LABELS,
                corpus=columns("corpus", "speaker_key", "accent", "fold", "adapt"),
                inner_folds=settings.inner_folds,
                seed=settings.seed,
                min_frames=settings.asr.adaptation.min_frames,
            ),
        shell:
            RUN

    rule recognise_phones:
        """Decode a batch of shards with every recogniser that never heard the speaker."""
        input:
            compact=COMPACT,
            recognisers="work/phonotactic/{fold}/recognisers",
            features=lambda w: PHONE_FEATURES[PHONE_BATCHES[int(w.batch)]],
        output:
            phones=r"work/phonotactic/{fold}/phones/{batch,\d+}.npz",
        log:
            "logs/recognise_phones/{fold}-{batch}.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=500 + 10 * len(plan.accents),
            runtime=5 + len(plan.accents),
        params:
            **step("phones.decode"),
        shell:
            RUN

    rule classify_phones:
        """Train SVMs on each recogniser's n-grams, and fuse them on the training speakers' inner scores."""
        input:
            table=table(plan.identified),
            baseline=BASELINE,
            compact=COMPACT,
            recognisers="work/phonotactic/{fold}/recognisers",
            phones=expand("work/phonotactic/{{fold}}/phones/{batch}.npz", batch=range(len(PHONE_BATCHES))),
        output:
            scores="work/phonotactic/{fold}/scores.npz",
            model=directory("work/phonotactic/{fold}/model"),
        log:
            "logs/classify_phones/{fold}.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=600 + 8 * PHONE_HOURS,
            runtime=5 + PHONE_HOURS // 10,
        params:
            **step(
                "phonotactic.classify",
                table=LABELS,
                inner_folds=settings.inner_folds,
                seed=settings.seed,
                order=settings.phonotactic.order,
            ),
        shell:
            RUN
