# From adapted models to word error, and the recogniser of the saved model.

from accent.selection.planning import has_references, reference_accent

RECOGNISED = []


if settings.asr:
    lm, decoding = settings.asr.lm, settings.asr.decoding
    SEARCH = decoding.model_dump(exclude={"word_penalty"})
    LEAVE_ONE_OUT = settings.asr.adaptation.speakers == "others"
    # Where the prompts are known, every fold has the same language model.
    LM_FOLDS = ["all" if lm.corpus_text == "all" else fold for fold in plan.folds]
    GRAPHS = expand("work/asr/{fold}/graph", fold=LM_FOLDS)
    POOLING = columns(plan.identified, "speaker_key", "seconds")
    SELECTORS = [family for family in ("ivector", "phonotactic") if family in plan.systems]
    DECODED = ["known", "best", *(["identified"] if SELECTORS else [])]
    NATIVE = "native" in plan.datasets
    DECODING = {
        "table": columns(
            "corpus", *"shard speaker_key group accent gender fold part test adapt text".split()
        ),
        "folds": plan.folds,
        "search": SEARCH,
        "min_frames": settings.asr.adaptation.min_frames,
        "leave_one_out": LEAVE_ONE_OUT,
    }
    DECODING_MB = 1200 + 60 * hours("corpus") + (20 * lm.arpa.stat().st_size // 2**20 if lm.arpa else 0)

    rule build_graph:
        """Mix the general language model with the corpus's bigram, and compile the decoding graph."""
        input:
            table=table("corpus"),
            baseline=BASELINE,
        output:
            graph=directory("work/asr/{fold}/graph"),
            bigrams="work/asr/{fold}/bigrams.json",
        log:
            "logs/build_graph/{fold}.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=1000
            + 60 * hours("baseline" if "baseline" in plan.datasets else "corpus")
            + 4 * (DECODING_MB - 1200),
            runtime=60 if lm.arpa else 15,
        params:
            **step(
                "graph.build",
                table=columns("corpus", "text", *([] if lm.corpus_text == "all" else ["fold", "adapt"])),
                **lm.model_dump(),
                files=watched(lm.arpa),
                word_penalty=decoding.word_penalty,
            ),
        shell:
            RUN

    rule decode_known:
        """Decode a shard in the conditions that need no accent identification."""
        input:
            table=table("corpus"),
            features="work/data/corpus/{shard}/mfcc.ark",
            baseline=BASELINE,
            counts=asr_shards("counts.npz"),
            graphs=GRAPHS,
        output:
            outcomes="work/asr/corpus/{shard}/known.json",
            decodings="work/asr/corpus/{shard}/decodings.npz",
        log:
            "logs/decode_known/{shard}.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=DECODING_MB,
            runtime=60,
        params:
            **step(
                "decoding.known_accents",
                **DECODING,
                reference_accent=refusing(reference_accent, settings.asr.reference_accent, plan.accents),
                speaker_parts=settings.parts.speaker,
                seed=settings.seed,
            ),
        shell:
            RUN

    rule decode_identified:
        """Decode a shard with the models of the identified accents, where that has not been done yet."""
        input:
            table=table("corpus"),
            features="work/data/corpus/{shard}/mfcc.ark",
            baseline=BASELINE,
            counts=asr_shards("counts.npz"),
            graphs=GRAPHS,
            identified=table(plan.identified),
            decodings=rules.decode_known.output.decodings,
            ivector=score_tables("ivector"),
            phonotactic=score_tables("phonotactic"),
        output:
            outcomes="work/asr/corpus/{shard}/identified.json",
        log:
            "logs/decode_identified/{shard}.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=DECODING_MB,
            runtime=30,
        params:
            **step("selection.identified_accents", **DECODING, identified=POOLING),
        shell:
            RUN

    rule fit_best:
        """Adapt a model to all of the fold's training speakers and to each gender, and weigh what accent adds."""
        input:
            table=table("corpus"),
            baseline=BASELINE,
            counts=asr_shards("counts.npz"),
        output:
            best=directory("work/asr/{fold}/best"),
        log:
            "logs/fit_best/{fold}.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=DECODING_MB,
            runtime=10,
        params:
            **step(
                "selection.fit_best",
                table=columns("corpus", "speaker_key", "accent", "gender", "fold", "adapt"),
                accents=plan.accents,
            ),
        shell:
            RUN

    rule decode_best:
        """Decode a shard with the system that is told neither accent nor gender."""
        input:
            table=table("corpus"),
            identified=table(plan.identified),
            features="work/data/corpus/{shard}/mfcc.ark",
            baseline=BASELINE,
            graphs=GRAPHS,
            fitted=expand("work/asr/{fold}/best", fold=plan.folds),
            fusion=expand("work/fusion/{fold}/scores.npz", fold=plan.folds),
        output:
            outcomes="work/asr/corpus/{shard}/best.json",
        log:
            "logs/decode_best/{shard}.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=DECODING_MB,
            runtime=30,
        params:
            **step(
                "selection.best_system",
                table=DECODING["table"],
                identified=POOLING,
                folds=plan.folds,
                accents=plan.accents,
                search=SEARCH,
            ),
        shell:
            RUN

    rule gather_recogniser:
        """Put together what transcribing new speech takes."""
        input:
            baseline=BASELINE,
            graph="work/asr/all/graph",
            best="work/asr/all/best",
        output:
            model=directory("work/asr/all/model"),
        log:
            "logs/gather_recogniser.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=200,
            runtime=5,
        params:
            **step("selection.gather", search=SEARCH),
        shell:
            RUN

    rule decode_native:
        """Decode a shard of the native test set with the baseline."""
        input:
            table=table("native") if NATIVE else [],
            features="work/data/native/{shard}/mfcc.ark",
            baseline=BASELINE,
            graph="work/asr/all/graph",
        output:
            outcomes="work/asr/native/{shard}/outcomes.json",
        log:
            "logs/decode_native/{shard}.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=DECODING_MB,
            runtime=20,
        params:
            **step("decoding.native", search=SEARCH),
        shell:
            RUN

    rule word_error:
        """Count word errors by condition and accent, compare the conditions, and write out the transcripts."""
        input:
            table=table("corpus"),
            baseline_table=[] if own_model else table("baseline"),
            native_table=table("native") if NATIVE else [],
            outcomes=[path for name in DECODED for path in asr_shards(f"{name}.json")],
            native_outcomes=(
                expand(rules.decode_native.output, shard=plan.datasets["native"].shards) if NATIVE else []
            ),
            baseline=BASELINE,
            alignments=asr_shards("ali.ark"),
        output:
            wer="results/wer.tsv",
            conditions="results/conditions.tsv",
            tests="results/wer_tests.tsv",
            backoffs="results/backoffs.tsv",
            problems="results/asr_problems.tsv",
            missing="results/missing_words.tsv",
            transcripts=directory("results/transcripts"),
        log:
            "logs/word_error.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=600 + 50 * hours("corpus"),
            runtime=10 + hours("corpus") // 4,
        params:
            **step(
                "wer.tables",
                table=columns("corpus", "id", "speaker_key", "accent", "text"),
                baseline_table=None if own_model else columns("baseline", "id", "text"),
                native_table=columns("native", "id", "speaker_key", "text") if NATIVE else None,
                seed=settings.seed,
            ),
        shell:
            RUN

    rule text_overlap:
        """Measure how much of the test text the language model and the adaptation data have seen."""
        input:
            table=table("corpus"),
            graphs=GRAPHS,
            bigrams=expand("work/asr/{fold}/bigrams.json", fold=LM_FOLDS),
        output:
            overlap="results/text_overlap.tsv",
        log:
            "logs/text_overlap.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=DECODING_MB,
            runtime=10,
        params:
            **step(
                "wer.text_overlap",
                table=columns("corpus", "speaker_key", "group", "fold", "test", "adapt", "text"),
                folds=plan.folds,
                lm_has_all_text=lm.corpus_text == "all",
                lm_has_corpus_text=lm.corpus_weight > 0,
                leave_one_out=LEAVE_ONE_OUT,
            ),
        shell:
            RUN

    if has_references(plan.datasets["corpus"].rows):
        RECOGNISED = [*rules.word_error.output, *rules.text_overlap.output]
