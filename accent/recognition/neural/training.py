"""Training one adapter on weighted utterances, with the same result after a kill and on any threads."""

import logging
import math
import time
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from accent.errors import AccentError
from accent.files import digest
from accent.parallel import blocks, ordered_map
from accent.recognition.neural.adapters import Adapter, Mix, load_adapter, merge, new_adapter, save_adapter
from accent.recognition.neural.cache import Cached
from accent.recognition.neural.style import Style
from accent.recognition.neural.whisper import Piece, Whisper

SHARD = 4  # pieces that one thread takes through the decoder together
WARM_SHARE = 0.1
MOMENTUM, SCALE_MOMENTUM = 0.9, 0.98
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    decoder: bool = False  # whether it has bottlenecks in the decoder too
    bottleneck: int = 256
    learning_rate: float = 2e-3
    batch: int = 8
    passes: float = 1.0
    most_steps: int = 2000
    seed: int = 0
    save_steps: int = 20  # between checkpoints, and between lines of the log


class _Target(NamedTuple):
    piece: Piece
    tokens: list[int]
    weight: float


def _targets(whisper: Whisper, utterances: Sequence[Cached], weights: Sequence[float]) -> list[_Target]:
    """In an order of their own, so that the caller's does not matter."""
    used = [
        (own, weight) for own, weight in zip(utterances, weights, strict=True) if weight > 0 and own.pieces
    ]
    style, targets = Style(text for own, _ in used for text in own.heard), []
    for own, weight in used:
        for piece, text in zip(own.pieces, style.targets(own.text, own.heard), strict=True):
            tokens = whisper.tokenizer.encode(f" {text}", add_special_tokens=False).ids
            if text and len(whisper.prompt) + len(tokens) <= len(whisper.decoder.positions):
                targets.append(_Target(piece, tokens, float(weight)))
    if not targets:
        raise AccentError("asr.neural: no utterance has both speech and a transcript to adapt on.")
    if unused := sum(len(own.pieces) for own, _ in used) - len(targets):
        log.info("%d pieces are left out: they have no words, or more than Whisper can write", unused)
    return sorted(targets, key=_identity)


def _identity(target: _Target) -> tuple[list[int], int, float]:
    return target.tokens, zlib.crc32(target.piece.states[0].tobytes()), target.weight


def _gradient(whisper: Whisper, adapter: Adapter, under: Mix, shard: list[_Target]) -> list[torch.Tensor]:
    """The weighted sum of the tokens' losses, then its gradient for each of the adapter's tensors."""
    prompt, device = whisper.prompt, whisper.device
    with torch.enable_grad():
        merged = merge([*under, (adapter, 1.0)], device)
        rows = [whisper.row(target.piece, merged) for target in shard]
        given = [prompt + target.tokens for target in shard]
        states = whisper.decoder(rows, given).split([len(tokens) for tokens in given])
        logits = whisper.decoder.logits(torch.cat([own[len(prompt) - 1 :] for own in states]))
        wanted = [(token, own.weight) for own in shard for token in (*own.tokens, whisper.constants.end)]
        tokens, weights = (torch.tensor(column, device=device) for column in zip(*wanted, strict=True))
        loss = torch.nn.functional.cross_entropy(logits, tokens, reduction="none") @ weights
        return [loss.detach(), *torch.autograd.grad(loss, list(adapter.values()))]


def train(
    whisper: Whisper,
    utterances: Sequence[Cached],
    weights: Sequence[float],
    recipe: Recipe,
    under: Mix = (),
    checkpoint: Path | None = None,
    threads: int = 1,
    title: str = "the adapter",
) -> Adapter:
    """An adapter to be mixed with the frozen ones `under` it. Only the ratios of `weights` matter.

    `checkpoint` is a file that is kept up to date. A run with the same inputs goes on from it.
    """
    targets = _targets(whisper, utterances, weights)
    chance = np.random.default_rng(recipe.seed)
    count = min(math.ceil(recipe.passes * len(targets)), recipe.most_steps * recipe.batch)
    order = np.concatenate([chance.permutation(len(targets)) for _ in range(0, count, len(targets))])
    batches = [[targets[at] for at in order[block]] for block in blocks(count, recipe.batch)]
    mean_weight = float(np.mean([target.weight * (len(target.tokens) + 1) for target in targets]))

    sites = [f"encoder.{place}" for place in (*whisper.upper, "out")]
    sites += [f"decoder.{number}" for number in range(len(whisper.decoder.layers)) if recipe.decoder]
    first = new_adapter(sites, whisper.encoder.width, recipe.bottleneck, recipe.seed)
    below = [float(values.double().sum()) for values in merge(under, "cpu").values()]
    run = digest(
        [asdict(recipe), whisper.prompt, whisper.encoder.precision, below, [*map(_identity, targets)]]
    )
    state = {name: torch.stack([values, 0 * values, 0 * values]) for name, values in first.items()}
    done = 0
    if checkpoint and checkpoint.exists() and run in (saved := load_adapter(checkpoint)):
        done, state = int(saved[run]), {name: saved[name] for name in state}
        log.info("%s: resuming after step %d of %d", title, done, len(batches))
    state = {name: values.to(whisper.device) for name, values in state.items()}

    started, losses = time.monotonic(), []
    for step, batch in enumerate(batches[done:], done + 1):
        adapter = {name: values[0].clone().requires_grad_() for name, values in state.items()}
        shards = [batch[block] for block in blocks(len(batch), SHARD)]
        parts = zip(*ordered_map(partial(_gradient, whisper, adapter, under), shards, threads), strict=True)
        loss, *gradients = (torch.stack(own).sum(0) / (mean_weight * recipe.batch) for own in parts)
        share = min(step / math.ceil(WARM_SHARE * len(batches)), 1 - (step - 1) / len(batches))
        _adam(list(state.values()), gradients, step, recipe.learning_rate * share)
        losses.append(float(loss))
        if step % recipe.save_steps == 0 or step == len(batches):
            if checkpoint:
                save_adapter(state | {run: torch.tensor(step)}, checkpoint)
            left = (time.monotonic() - started) * (len(batches) - step) / (step - done)
            recent = np.mean(losses[-recipe.save_steps :])
            log.info(
                "%s: step %d of %d, loss %.3f, about %.0f s left", title, step, len(batches), recent, left
            )
    return {name: values[0].cpu().clone() for name, values in state.items()}


def _adam(state: list[torch.Tensor], gradients: list[torch.Tensor], step: int, rate: float) -> None:
    """One clipped step. Each tensor of `state` stacks the weights and both moments, so it is a checkpoint."""
    norm = torch.stack([gradient.norm() for gradient in gradients]).norm().clamp(min=1)
    for (values, mean, square), gradient in zip(state, gradients, strict=True):
        mean.lerp_(gradient / norm, 1 - MOMENTUM)
        square.lerp_((gradient / norm).square(), 1 - SCALE_MOMENTUM)
        spread = (square / (1 - SCALE_MOMENTUM**step)).sqrt() + 1e-8
        values.addcdiv_(mean, spread, value=-rate / (1 - MOMENTUM**step))
