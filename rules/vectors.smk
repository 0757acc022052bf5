# The user's own vectors.

from accent.identification.vectors import SUPPLIED


rule read_vectors:
    """Give each row its vector. Rows that are joined get their mean."""
    input:
        table=plan.table(),
        corpus=plan.table("corpus"),
    output:
        supplied=SUPPLIED,
    log:
        "logs/read_vectors.log",
    priority: 1
    conda:
        KALDI
    resources:
        mem_mb=1000 + plan.size // 20,
        runtime=10,
    params:
        **plan.step(
            "vectors.read",
            table=plan.columns(plan.identified, "parents"),
            corpus=plan.columns("corpus", "id", "path"),
            files=plan.settings.vectors,
            changes=plan.watched(*plan.settings.vectors),
        ),
    shell:
        RUN
