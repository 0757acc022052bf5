"""A run's stages in plain words, and the rough seconds that each rule takes for an hour of speech and a fold.

The seconds only weigh progress, which corrects them as jobs end. A rule that is not here is its own stage.
"""

STAGES: dict[str, dict[str, float]] = {
    "Reading the recordings": {
        **dict.fromkeys(("check_rows", "pass_check", "keep_rows", "write_table", "set_aside_results"), 0),
        **dict.fromkeys(("cut_audio", "keep_view", "cut_clips", "measure_recordings", "describe_run"), 0.5),
        **{
            "convert_audio": 8,
            "convert_baseline": 8,
            "synthesise_demo": 15,
            "find_speech": 7,
            "read_hypotheses": 0,
        },
    },
    "Training i-vector extractors": {
        **{"ivector_features": 3, "grow_codebook": 1, "train_ubm": 2, "ubm_statistics": 2},
        **{"train_extractor": 4},
    },
    "Training the baseline recogniser": {
        "recogniser_features": 3,
        "baseline_features": 3,
        "train_baseline": 35,
        "take_baseline": 0,
        "drop_contexts": 0,
    },
    "Aligning the transcripts": {"align_corpus": 12, "part_passages": 1, "measure_segments": 3},
    "Recognising phones": {"adapt_phone_recognisers": 1, "recognise_phones": 80},
    "Running the pretrained encoder": {"fetch_encoder": 2, "fetch_decoder": 3, "embed": 500},
    "Fitting and fusing accent classifiers": {
        **{
            "fit_backends": 2,
            "hear_clips": 5,
            "fit_family": 4,
            "fuse": 0.5,
            "identify_view": 30,
            "vote_on_test": 1,
        },
        **dict.fromkeys(("control_silence", "read_vectors", "family_vectors", "fit_estimator"), 0.3),
    },
    "Adapting Whisper": {
        "fetch_whisper": 3,
        "cache_whisper": 300,
        "train_adapters": 400,
        "choose_adapters": 350,
    },
    "Recognising words": {
        **{
            "build_graph": 8,
            "decode_known": 100,
            "decode_identified": 20,
            "decode_best": 60,
            "decode_native": 40,
        },
        **{"adapt_to_accents": 1, "fit_recogniser": 2, "gather_hypotheses": 0},
    },
    "Writing the results": {
        **dict.fromkeys(
            ("tabulate_accuracy", "tabulate_seconds", "tabulate_unknown", "tabulate_speakers"), 0.5
        ),
        **dict.fromkeys(("check_results", "project_ivectors", "describe_accents", "export_vectors"), 0.5),
        **dict.fromkeys(
            ("word_error", "text_overlap", "diagnose_baseline", "measure_tokens", "save_model"), 1
        ),
        **{"learn_languages": 10, "collect_audio": 3, "write_report": 3},
    },
}
RULES = {rule: (stage, seconds) for stage, rules in STAGES.items() for rule, seconds in rules.items()}


def stage_of(rule: str) -> tuple[str, float]:
    return RULES.get(rule) or (f"Running {rule}", 1)
