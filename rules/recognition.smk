# What every recogniser goes through, from adapted models to word error.

from accent.recognition.conditions import VOICES
from accent.workflow.plan import RECOGNITION

REFERENCES = "id path speaker speaker_key accent gender text fold group test".split()


rule decode_known:
    """Decode a shard's test speakers in the conditions that need no accent identification."""
    input:
        unpack(lambda w: plan.of(w).files),
        table=plan.table(plan.recognised),
        waves=plan.files(plan.recognised, "wav.ark"),
    output:
        outcomes="work/recognition/{plug_in}/{fold}/{shard}/known.json",
        decodings="work/recognition/{plug_in}/{fold}/{shard}/decodings.npz",
    log:
        "logs/decode_known/{plug_in}-{fold}-{shard}.log",
    conda:
        KALDI
    resources:
        mem_mb=lambda w: plan.of(w).mem_mb,
        runtime=lambda w: plan.of(w).minutes,
    params:
        **plan.step(
            "recognition.decode",
            plug_in=plan.plug_in,
            table=plan.columns(plan.recognised, *RECOGNITION),
            rate=plan.rate,
            protocol=plan.protocol.without_identifiers(),
        ),
    shell:
        RUN


rule decode_identified:
    """Decode them with the models of the identified accents, where that has not been done yet."""
    input:
        unpack(lambda w: plan.of(w).files),
        table=plan.table(plan.recognised),
        waves=plan.files(plan.recognised, "wav.ark"),
        earlier="work/recognition/{plug_in}/{fold}/{shard}/decodings.npz",
        identified=plan.table(),
        scores=lambda w: expand(
            "work/{system}/{fold}/scores.npz", system=plan.identifiers(w.plug_in), fold=w.fold
        ),
        vectors=lambda w: (
            f"work/{VOICES}/{w.fold}/vectors.npy" if VOICES in plan.identifiers(w.plug_in) else []
        ),
    output:
        outcomes="work/recognition/{plug_in}/{fold}/{shard}/identified.json",
    log:
        "logs/decode_identified/{plug_in}-{fold}-{shard}.log",
    conda:
        KALDI
    resources:
        mem_mb=lambda w: plan.of(w).mem_mb,
        runtime=lambda w: plan.of(w).minutes,
    params:
        **plan.step(
            "recognition.decode",
            plug_in=plan.plug_in,
            table=plan.columns(plan.recognised, *RECOGNITION),
            rate=plan.rate,
            protocol=plan.protocol,
            identified=plan.columns(plan.identified, "speaker_key", "seconds", "fold", "test"),
        ),
    shell:
        RUN


rule fit_recogniser:
    """Make what transcribing new speech takes, from the fold's training speakers."""
    input:
        unpack(lambda w: {**plan.of(w).files, **plan.of(w).fit_files}),
        table=plan.table(plan.recognised),
        waves=plan.files(plan.recognised, "wav.ark"),
    output:
        model=directory("work/recognition/{plug_in}/{fold}/model"),
    log:
        "logs/fit_recogniser/{plug_in}-{fold}.log",
    conda:
        KALDI
    resources:
        mem_mb=lambda w: plan.of(w).mem_mb,
        runtime=lambda w: plan.of(w).minutes,
    params:
        **plan.step(
            "recognition.fit",
            plug_in=plan.plug_in,
            table=plan.columns(plan.recognised, *RECOGNITION),
            rate=plan.rate,
            accents=plan.accents,
        ),
    shell:
        RUN


rule decode_best:
    """Transcribe a shard's test rows with that, which is told neither accent nor gender."""
    input:
        table=plan.table(plan.recognised),
        waves=[f"work/data/{plan.recognised}/{{shard}}/wav.ark"],
        model="work/recognition/{plug_in}/{fold}/model",
        scores=plan.fused_scores(plan.recognised),
    output:
        outcomes="work/recognition/{plug_in}/{fold}/{shard}/saved.json",
    log:
        "logs/decode_best/{plug_in}-{fold}-{shard}.log",
    conda:
        KALDI
    resources:
        mem_mb=lambda w: plan.of(w).mem_mb,
        runtime=lambda w: plan.of(w).minutes,
    params:
        **plan.step(
            "recognition.decode_saved",
            plug_in=plan.plug_in,
            table=plan.columns(plan.recognised, *RECOGNITION),
            rate=plan.rate,
            accents=plan.accents,
        ),
    shell:
        RUN


rule decode_native:
    """Decode a shard of the native test set with the baseline."""
    input:
        unpack(lambda w: plan.of(w).files),
        table=plan.table("native"),
        corpus=plan.table(plan.recognised),
        waves=["work/data/native/{shard}/wav.ark"],
    output:
        outcomes="work/recognition/{plug_in}/native/{shard}/known.json",
    log:
        "logs/decode_native/{plug_in}-{shard}.log",
    conda:
        KALDI
    resources:
        mem_mb=lambda w: plan.of(w).mem_mb,
        runtime=lambda w: plan.of(w).minutes,
    params:
        **plan.step(
            "recognition.decode_native",
            plug_in=plan.plug_in,
            table=plan.columns("native", "shard"),
            corpus=plan.columns(plan.recognised, *RECOGNITION),
            rate=plan.rate,
        ),
    shell:
        RUN


rule gather_hypotheses:
    """Put every recogniser's words under every condition into the hypothesis table."""
    input:
        outcomes=plan.outcomes,
        cleared=plan.cleared,
    output:
        hypotheses="work/recognition/hypotheses.json",
        native="work/recognition/native.json",
        backoffs="results/backoffs.tsv",
    log:
        "logs/gather_hypotheses.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb + 20 * plan.hours(),
        runtime=10,
    params:
        **plan.step(
            "word_error.gather_hypotheses", recognisers=list(plan.recognisers), protocol=plan.protocol
        ),
    shell:
        RUN


rule read_hypotheses:
    """Put the output of the user's own recognisers into the hypothesis table."""
    input:
        table=plan.table("corpus"),
        view=plan.table(plan.recognised),
    output:
        hypotheses="work/recognition/supplied.json",
    log:
        "logs/read_hypotheses.log",
    priority: 1
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb + 20 * plan.hours(),
        runtime=10,
    params:
        **plan.step(
            "word_error.read_supplied",
            table=plan.columns("corpus", *REFERENCES),
            view=plan.columns(plan.recognised, "parents", "text", "fold", "test"),
            files=plan.supplied,
            changes=plan.watched(*plan.supplied.values()),
            language=plan.language,
        ),
    shell:
        RUN


rule word_error:
    """Count word errors by condition and accent, compare the conditions, and write out the transcripts."""
    input:
        table=plan.table(plan.recognised),
        native_table=plan.table("native"),
        hypotheses=[
            "work/recognition/hypotheses.json",
            *["work/recognition/supplied.json"] * bool(plan.supplied),
        ],
        native="work/recognition/native.json",
        further=plan.offered("transcripts"),
        cleared=plan.cleared,
    output:
        *targets.WORD_ERROR,
        transcripts=directory("results/transcripts"),
    log:
        "logs/word_error.log",
    conda:
        KALDI
    resources:
        mem_mb=1000 + 50 * plan.hours(),
        runtime=10 + plan.hours() // 4,
    params:
        **plan.step(
            "word_error.tables",
            table=plan.columns(plan.recognised, *REFERENCES, *plan.settings.scoring.by),
            scoring=plan.settings.scoring,
            native_table=plan.columns("native", "id", "speaker_key", "text"),
            seed=plan.settings.seed,
        ),
    shell:
        RUN
