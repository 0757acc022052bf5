"""A run's stages in plain words, and the rough seconds that each rule takes for an hour of speech and a fold.

The seconds only weigh progress, which corrects them as jobs end. A rule that is not here is its own stage.
"""

STAGES: dict[str, dict[float, str]] = {
    "Reading the recordings": {
        0: "check_rows pass_check keep_rows write_table set_aside_results read_hypotheses",
        0.5: "cut_audio keep_view cut_clips measure_recordings describe_run",
        7: "convert_audio convert_baseline find_speech",
        15: "synthesise_demo",
    },
    "Training i-vector extractors": {
        1: "grow_codebook",
        2: "ivector_features train_ubm ubm_statistics",
        4: "train_extractor",
    },
    "Training the baseline recogniser": {
        0: "take_baseline drop_contexts",
        2: "recogniser_features baseline_features",
        30: "train_baseline",
    },
    "Aligning the transcripts": {1: "part_passages", 3: "measure_segments", 10: "align_corpus"},
    "Recognising phones": {1: "adapt_phone_recognisers", 15: "recognise_phones"},
    "Running the pretrained encoder": {2: "fetch_encoder fetch_decoder", 500: "embed"},
    "Fitting and fusing accent classifiers": {
        0.3: "fuse vote_on_test control_silence read_vectors family_vectors fit_estimator",
        2: "fit_backends hear_clips fit_family",
        30: "identify_view",
    },
    "Adapting Whisper": {
        3: "fetch_whisper",
        300: "cache_whisper",
        350: "choose_adapters",
        400: "train_adapters",
    },
    "Recognising words": {
        0: "gather_hypotheses",
        2: "build_graph adapt_to_accents fit_recogniser",
        7: "decode_identified",
        20: "decode_best decode_native",
        45: "decode_known",
    },
    "Writing the results": {
        0.3: "check_results project_ivectors describe_accents export_vectors text_overlap diagnose_baseline",
        0.5: "tabulate_accuracy tabulate_seconds tabulate_unknown tabulate_speakers",
        1: "word_error save_model",
        2: "measure_tokens collect_audio write_report",
        10: "learn_languages",
    },
}
RULES = {
    rule: (stage, seconds)
    for stage, weighed in STAGES.items()
    for seconds, rules in weighed.items()
    for rule in rules.split()
}


def stage_of(rule: str) -> tuple[str, float]:
    return RULES.get(rule) or (f"Running {rule}", 1)
