# The Kaldi recogniser's graphs and accent models, and its reports on them and on the transcripts.

from accent.acoustic import BASELINE
from accent.recognition import gmm

asr = plan.settings.asr


rule build_graph:
    """Mix the general language model with the corpus's bigram, and compile the decoding graph."""
    input:
        table=plan.table(plan.recognised),
        native=plan.table("native"),
        baseline=BASELINE,
    output:
        graph=directory("work/asr/{fold}/graph"),
        bigrams="work/asr/{fold}/bigrams.json",
    log:
        "logs/build_graph/{fold}.log",
    conda:
        KALDI
    resources:
        mem_mb=1000 + 240 * plan.hours() + 4 * gmm.arpa_mb(plan) + 60 * plan.hours("baseline"),
        runtime=60,
    params:
        **plan.step(
            "gmm.build",
            table=plan.columns(plan.recognised, "text", "fold", "adapt", "test"),
            native=plan.columns("native", "text"),
            lm=asr.lm,
            files=plan.watched(asr.lm.arpa),
            word_penalty=asr.decoding.word_penalty,
        ),
    shell:
        RUN


rule adapt_to_accents:
    """Estimate the MLLR transforms of each accent and gender, once for all of a fold's decoding jobs."""
    input:
        table=plan.table(plan.recognised),
        baseline=BASELINE,
        counts=plan.files(plan.recognised, "counts.npz", "asr"),
    output:
        models="work/asr/{fold}/models.npz",
    log:
        "logs/adapt_to_accents/{fold}.log",
    conda:
        KALDI
    resources:
        mem_mb=gmm.prepared(plan).mem_mb,
        runtime=10 + plan.hours() // 10,
    params:
        **plan.step(
            "gmm.adapt",
            table=plan.columns(plan.recognised, "speaker_key", "accent", "gender", "fold", "adapt", "test"),
            min_frames=asr.adaptation.min_frames,
            seed=plan.settings.seed,
        ),
    shell:
        RUN


rule text_overlap:
    """Measure how much of the test text the language model and the adaptation data have seen."""
    input:
        table=plan.table(plan.recognised),
        baseline=BASELINE,
        graphs=[gmm.graph_folder(plan, fold) for fold in plan.folds],
        cleared=plan.cleared,
    output:
        overlap="results/text_overlap.tsv",
    log:
        "logs/text_overlap.log",
    conda:
        KALDI
    resources:
        mem_mb=gmm.prepared(plan).mem_mb,
        runtime=10,
    params:
        **plan.step(
            "gmm.text_overlap",
            table=plan.columns(plan.recognised, "speaker_key", "group", "fold", "test", "adapt", "text"),
            folds=plan.folds,
            lm=asr.lm,
            leave_one_out=plan.protocol.leave_one_out,
        ),
    shell:
        RUN


rule diagnose_baseline:
    """List the rows and words that the baseline could not use, and write out its forced alignment."""
    input:
        table=plan.table("corpus"),
        recognised=plan.table(plan.recognised),
        baseline_table=plan.table("baseline"),
        native_table=plan.table("native"),
        baseline=BASELINE,
        alignments=plan.files("corpus", "ali.ark", "asr"),
        hypotheses="work/recognition/hypotheses.json",
        native="work/recognition/native.json",
        cleared=plan.cleared,
    output:
        problems="results/asr_problems.tsv",
        missing="results/missing_words.tsv",
        ctm="work/asr/forced.ctm",
        mlf="work/asr/forced.mlf",
    log:
        "logs/diagnose_baseline.log",
    conda:
        KALDI
    resources:
        mem_mb=1000 + 50 * plan.hours(),
        runtime=10 + plan.hours() // 4,
    params:
        **plan.step(
            "gmm.diagnose",
            table=plan.columns("corpus", "id", "text"),
            recognised=plan.columns(plan.recognised, "id", "parents"),
            baseline_table=plan.columns("baseline", "id", "text"),
            native_table=plan.columns("native", "id", "text"),
        ),
    shell:
        RUN


rule measure_tokens:
    """List every aligned phone with its times and formants, and write the alignments as TextGrids."""
    input:
        table=plan.table("corpus"),
        waves=plan.files("corpus", "wav.ark"),
        found=plan.files("corpus", "found.json"),
        baseline=BASELINE,
        alignments=plan.files("corpus", "ali.ark", "asr"),
        cleared=plan.cleared,
    output:
        tokens="results/tokens.tsv",
        vowels="results/vowels.tsv",
        textgrids=directory("results/textgrids"),
    log:
        "logs/measure_tokens.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb + 300 + 10 * plan.hours(),
        runtime=10 + plan.hours() // 2,
    params:
        **plan.step(
            "report.measure_tokens",
            table=plan.columns("corpus", *"id path recipe speaker accent gender text shard".split()),
            rate=plan.rate,
        ),
    shell:
        RUN
