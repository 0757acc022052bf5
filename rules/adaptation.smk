# Supervised statistics, from which a model of any set of speakers is one sum and one small solve.


if settings.asr:

    rule align_corpus:
        """Align every transcribed row with the baseline, and sum each speaker's statistics on the adapt rows."""
        input:
            table=table("corpus"),
            features="work/data/corpus/{shard}/mfcc.ark",
            baseline=BASELINE,
        output:
            alignments="work/asr/corpus/{shard}/ali.ark",
            counts="work/asr/corpus/{shard}/counts.npz",
        log:
            "logs/align_corpus/{shard}.log",
        conda:
            KALDI
        threads: 1
        resources:
            mem_mb=1500,
            runtime=20,
        params:
            **step("adaptation.align_shard", table=columns("corpus", "shard", "speaker_key", "text", "adapt")),
        shell:
            RUN
