# Accent identification from speech that is aligned with its transcript.

DISTINCTIONS = ["results/distinctive.tsv"] if "aligned" in plan.systems else []
SEGMENTS = expand("work/aligned/segments/{shard}.npz", shard=plan.datasets[plan.identified].shards)
SEGMENTS_MB = 500 + min(LABELLED_ROWS, 2500) + LABELLED_ROWS // 20 + round(10 * hours(plan.identified))


if settings.asr:

    rule measure_segments:
        """Measure the spectrum and duration of every aligned phone, and which phones it sounds like."""
        input:
            table=table(plan.identified),
            baseline=BASELINE,
            compact=COMPACT,
            features=f"work/data/{plan.identified}/{{shard}}/mfcc.ark",
            alignments="work/asr/corpus/{shard}/ali.ark" if plan.identified == "corpus" else [],
        output:
            segments="work/aligned/segments/{shard}.npz",
        log:
            "logs/measure_segments/{shard}.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=1000,
            runtime=20,
        params:
            **step("segments.measure", table=columns(plan.identified, "text")),
        shell:
            RUN

    rule classify_segments:
        """Train a classifier on each supervector and ACCDIST table, and fuse them on inner scores."""
        input:
            table=table(plan.identified),
            baseline=BASELINE,
            compact=COMPACT,
            segments=SEGMENTS,
        output:
            scores="work/aligned/{fold}/scores.npz",
            model=directory("work/aligned/{fold}/model"),
        log:
            "logs/classify_segments/{fold}.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=SEGMENTS_MB,
            runtime=10 + LABELLED_ROWS // 2000,
        params:
            **step("aligned.classify", table=LABELS, inner_folds=settings.inner_folds, seed=settings.seed),
        shell:
            RUN

    rule describe_accents:
        """List the phones and words that set each accent apart."""
        input:
            table=table(plan.identified),
            compact=COMPACT,
            segments=SEGMENTS,
        output:
            distinctive="results/distinctive.tsv",
        log:
            "logs/describe_accents.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=SEGMENTS_MB,
            runtime=10,
        params:
            **step("aligned.describe", table=columns(plan.identified, "speaker_key", "accent")),
        shell:
            RUN
