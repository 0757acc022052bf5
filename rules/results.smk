# The tables of accent identification, the report, and the saved model.

from accent.files import digest
from accent.paths import PACKAGE


rule describe_run:
    """Count the corpus, and record the settings and versions."""
    input:
        table=plan.table("corpus"),
        cleared=plan.cleared,
    output:
        corpus="results/corpus.tsv",
        about="results/about.json",
    log:
        "logs/describe_run.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=5,
    params:
        **plan.step(
            "results.describe",
            table=plan.columns("corpus", "speaker_key", "accent", "gender", "seconds"),
            config=plan.settings.model_dump(mode="json", exclude_none=True),
            versions=plan.versions,
            notes=plan.notes,
            synthetic=plan.datasets["corpus"].synthetic,
            rate=plan.rate,
        ),
    shell:
        RUN


rule tabulate_accuracy:
    """Pool the folds' test rows: accuracy with intervals, paired tests and confusions."""
    input:
        table=plan.table(),
        fused=expand("work/fusion/{fold}/scores.npz", fold=plan.folds),
        families=expand("work/{family}/{fold}/scores.npz", family=sorted(plan.families), fold=plan.folds),
        estimators=expand(
            "work/{family}/{fold}/estimator-{number}.npz",
            family=plan.with_vectors,
            number=range(len(plan.settings.backends.estimators)),
            fold=plan.folds,
        ),
        others=["work/controls/silence.npz", *plan.offered("scores")],
        cleared=plan.cleared,
    output:
        **targets.ACCURACY,
    log:
        "logs/tabulate_accuracy.log",
    conda:
        KALDI
    resources:
        mem_mb=max(plan.table_mb, *(one.mem_mb for one in plan.plug_ins)),
        runtime=5 + plan.size // 10_000,
    params:
        **plan.step(
            "results.tabulate",
            table=plan.labels("id", "speaker", "gender", "fold_name", "seconds"),
            seed=plan.settings.seed,
        ),
    shell:
        RUN


rule tabulate_seconds:
    """Accuracy and calibration against seconds of speech, over all folds."""
    input:
        **plan.heard_inputs(),
        scores=expand(
            "work/{system}/{fold}/scores.npz", system=["fusion", *plan.without_text], fold=plan.folds
        ),
        clip_scores=expand(
            "work/{system}/{fold}/clips.npz", system=["fusion", *plan.without_text], fold=plan.folds
        ),
        cleared=plan.cleared,
    output:
        seconds="results/seconds.tsv",
    log:
        "logs/tabulate_seconds.log",
    conda:
        KALDI
    resources:
        mem_mb=max(plan.table_mb, *(one.mem_mb for one in plan.plug_ins)),
        runtime=5 + plan.size // 10_000,
    params:
        **plan.step("results.tabulate_seconds", **plan.heard_columns("seconds")),
    shell:
        RUN


rule tabulate_unknown:
    """How well an accent that was left out of training is noticed, over all folds."""
    input:
        table=plan.table(),
        fusions=expand("work/fusion/{fold}/model", fold=plan.folds),
        found=expand("work/{family}/{fold}/unknown.npz", family=plan.without_text, fold=plan.folds),
        cleared=plan.cleared,
    output:
        unknown="results/unknown.tsv",
    log:
        "logs/tabulate_unknown.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=5,
    params:
        **plan.step("results.tabulate_unknown", table=plan.labels()),
    shell:
        RUN


rule tabulate_speakers:
    """Each speaker's answer and word error, with the least likely labels first."""
    input:
        table=plan.table(),
        fused=expand("work/fusion/{fold}/scores.npz", fold=plan.folds),
        wer="results/wer_speakers.tsv" if plan.has_word_error else [],
        cleared=plan.cleared,
    output:
        speakers=targets.SPEAKERS,
    log:
        "logs/tabulate_speakers.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=5,
    params:
        **plan.step(
            "results.tabulate_speakers", table=plan.labels("speaker", "gender", "fold_name", "seconds")
        ),
    shell:
        RUN


rule export_vectors:
    """Hand over the saved model's vectors of every row, under the user's ids."""
    input:
        table=plan.table(),
        found=expand("work/{family}/{fold}/vectors.npy", family=plan.exported, fold=plan.saved_fold),
        cleared=plan.cleared,
    output:
        folder=directory(targets.VECTORS),
    log:
        "logs/export_vectors.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb + plan.size // 20,
        runtime=10,
    params:
        **plan.step("vectors.export", table=plan.columns(plan.identified, "id", "speaker", "accent")),
    shell:
        RUN


rule collect_audio:
    """Cut the report's clips: of each speaker, and of the words that set each accent apart."""
    input:
        table=plan.table("corpus"),
        waves=plan.files("corpus", "wav.ark"),
        found=plan.files("corpus", "found.json"),
        results=targets.reported(plan),
    output:
        sounds="work/report/sounds.json",
    log:
        "logs/collect_audio.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb + 500,
        runtime=10 + plan.hours() // 10,
    params:
        **plan.step(
            "report.collect_audio",
            table=plan.columns("corpus", "id", "speaker", "shard", "seconds"),
            rate=plan.rate,
            seed=plan.settings.seed,
        ),
    shell:
        RUN


rule write_report:
    """One offline page of the results, with its figures as PDF and its tables as LaTeX."""
    input:
        results=targets.reported(plan),
        sounds="work/report/sounds.json" if plan.settings.report.audio else [],
        points=plan.offered("points"),
        cleared=plan.cleared,
    output:
        page="results/report.html",
        figures=directory("results/figures"),
        tables=directory("results/tables"),
    log:
        "logs/write_report.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=10,
    params:
        **plan.step(
            "report.render",
            template=digest(
                [path.read_text(encoding="utf-8") for path in sorted(PACKAGE.glob("report/template/*"))]
            ),
        ),
    shell:
        RUN


rule learn_languages:
    """Find the corpus's languages by Whisper, and a threshold for others that turns no training speaker away."""
    input:
        table=plan.table("clips"),
        waves=plan.files("clips", "wav.ark"),
        spans=plan.files("clips", "spans.json"),
        whisper=plan.whisper.get("folder", []),
    output:
        language=directory("work/language"),
    log:
        "logs/learn_languages.log",
    conda:
        KALDI
    threads: 2
    resources:
        mem_mb=4500,
        runtime=30,
    params:
        **plan.step(
            "model.learn_languages",
            table=plan.columns("clips", "speaker_key", "accent", "shard", "fold", "train", "clip"),
            fold=plan.saved_fold,
            part=plan.whisper.get("part"),
            rate=plan.rate,
        ),
    shell:
        RUN


rule save_model:
    """Gather what the saved model's fold has trained into one folder, with checksums."""
    input:
        table=plan.table(),
        folders=list(plan.saved_parts.values()),
        wer="results/wer.tsv" if plan.ranks_recognisers else [],
        cleared=plan.cleared,
    output:
        model=directory(targets.MODEL),
    log:
        "logs/save_model.log",
    conda:
        KALDI
    resources:
        mem_mb=plan.table_mb,
        runtime=20,
    params:
        **plan.step(
            "model.save",
            table=plan.columns(plan.identified, "fold", "train", "seconds"),
            fold=plan.saved_fold,
            parts=plan.saved_parts,
            recognisers=list(plan.saved_recognisers),
            rate=plan.rate,
            synthetic=plan.datasets["corpus"].synthetic,
            chunk=plan.settings.chunk_seconds,
        ),
    shell:
        RUN
