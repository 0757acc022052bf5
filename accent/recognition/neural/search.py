"""Greedy search over a batch. It drops finished rows, stops loops, and refuses words that it doubts."""

from collections.abc import Sequence

import torch

from accent.recognition.neural.constants import Constants
from accent.recognition.neural.decoder import Decoder, Row


def repeated(tokens: Sequence[int], repeats: int, least: int) -> int:
    """How many tokens at the end only repeat a phrase, if it comes `repeats` times and fills `least`."""
    for period in range(1, len(tokens) // repeats + 1):
        run = 0
        while run + period < len(tokens) and tokens[-1 - run] == tokens[-1 - run - period]:
            run += 1
        if run + period >= max(repeats * period, least):
            return run
    return 0


def search(
    decoder: Decoder, rows: Sequence[Row], seconds: Sequence[float], prompt: list[int], constants: Constants
) -> list[list[int]]:
    """Each row's text tokens. Call it without gradients."""
    room = len(decoder.positions) - len(prompt)
    limits = [min(room, constants.spare_tokens + constants.tokens_a_second * length) for length in seconds]
    barred = torch.zeros(len(decoder.words), device=decoder.device)
    barred[constants.suppressed] = barred[constants.end + 1 :] = -torch.inf
    past: list[torch.Tensor] = []
    opening = decoder(rows, [prompt] * len(rows), past).unflatten(0, (len(rows), -1))
    silent = decoder.logits(opening[:, 0]).softmax(1)[:, constants.no_speech].tolist()
    logits = decoder.logits(opening[:, -1])
    logits[:, constants.suppressed_first] = -torch.inf

    found: list[list[int]] = [[] for _ in rows]
    scores: list[list[float]] = [[] for _ in rows]
    active = list(range(len(rows)))
    while True:
        best, going = logits.add_(barred).log_softmax(1).max(1), []
        for at, (row, token, score) in enumerate(
            zip(active, best[1].tolist(), best[0].tolist(), strict=True)
        ):
            scores[row].append(score)
            if token == constants.end:
                continue
            tokens = found[row]
            tokens.append(token)
            full = len(tokens) >= limits[row]  # nobody speaks so fast, so a single repeat is a loop
            surplus = repeated(tokens, *((2, 2) if full else (constants.loop_repeats, constants.loop_tokens)))
            del tokens[len(tokens) - surplus :]
            if not (surplus or full):
                going.append(at)
        if not going:
            break
        if len(going) < len(active):
            active, past = [active[at] for at in going], [layer[going] for layer in past]
        logits = decoder.logits(
            decoder([rows[row] for row in active], [found[row][-1:] for row in active], past)
        )
    return [
        []
        if silence > constants.no_speech_probability
        and sum(own) / len(own) < constants.unsure_log_probability
        else tokens
        for tokens, own, silence in zip(found, scores, silent, strict=True)
    ]
