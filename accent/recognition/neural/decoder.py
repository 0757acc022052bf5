"""Whisper's decoder over rows of unequal length, which share the keys and values of one stored tail."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from accent.acoustic.precision import Int8Linear
from accent.acoustic.whisper import Layer, Weights, WhisperEncoder
from accent.recognition.neural.adapters import Adapter, adapted

BLOCK = 8


@dataclass
class Row:
    """What the decoder knows of one piece of speech."""

    memory: list[tuple[Tensor, Tensor]]  # each layer's keys and values, (heads, frames, size)
    adapter: Adapter
    attention: list[Tensor] = field(default_factory=list)  # of the timing heads, for each layer and step

    @property
    def frames(self) -> int:
        return self.memory[0][0].shape[1]


def _blockwise(rows: Tensor, matrices: Tensor) -> Tensor:
    """(heads, rows, a) @ (heads, a, b). BLAS rounds by shape, so a search always gives it the same shape."""
    if torch.is_grad_enabled() or rows.is_cuda:
        return rows @ matrices
    padded = functional.pad(rows, (0, 0, 0, -rows.shape[1] % BLOCK))
    return torch.cat([block.contiguous() @ matrices for block in padded.split(BLOCK, 1)], 1)[
        :, : rows.shape[1]
    ]


def _int8_logits(words: Tensor) -> Layer:
    """Softmax ignores what all words share. Without it, and with even columns, rounding costs a quarter."""
    centred = words - words.mean(0, dtype=torch.float32)
    spread = centred.square().mean(0).sqrt().clamp(min=1e-9)
    layer = Int8Linear(centred.div_(spread), None)
    return lambda states: layer(states * spread)


class Decoder:
    def __init__(self, path: Path, encoder: WhisperEncoder, timing_heads: Sequence[Sequence[int]]) -> None:
        weights = Weights([path], encoder.precision)
        self.heads, self.device = encoder.config["decoder_attention_heads"], weights.device
        self.layers = [
            weights.block(at)
            | {
                "cross_norm": weights.norm(f"layers.{at}.encoder_attn_layer_norm"),
                "query": weights.linear(f"layers.{at}.encoder_attn.q_proj"),
                "memory": weights.linear(*(f"layers.{at}.encoder_attn.{part}_proj" for part in "kv")),
                "cross_out": weights.linear(f"layers.{at}.encoder_attn.out_proj"),
            }
            for at in range(encoder.config["decoder_layers"])
        ]
        self.weights, self.words = weights, weights.stored["embed_tokens.weight"].to(self.device)
        self.positions, self.norm = weights.floats("embed_positions.weight"), weights.norm("layer_norm")
        by_layer = ([head for at, head in timing_heads if at == n] for n in range(len(self.layers)))
        self.timing = [torch.tensor(heads, dtype=torch.long, device=self.device) for heads in by_layer]
        self.tail = self.row(weights.floats("tail"), {})

    @cached_property
    @torch.inference_mode(False)
    def logits(self) -> Layer:
        return (
            _int8_logits(self.words)
            if self.weights.precision == "int8"
            else self.weights.linear("embed_tokens")
        )

    def _split(self, states: Tensor, parts: int) -> Sequence[Tensor]:
        """(tokens, parts * width) to `parts` of (heads, tokens, size)."""
        return [part.transpose(0, 1) for part in states.unflatten(1, (parts, self.heads, -1)).unbind(1)]

    def row(self, encoded: Tensor, adapter: Adapter) -> Row:
        pairs = (self._split(layer["memory"](encoded), 2) for layer in self.layers)
        return Row([(keys.contiguous(), values.contiguous()) for keys, values in pairs], adapter)

    def __call__(
        self, rows: Sequence[Row], tokens: Sequence[Sequence[int]], past: list[Tensor] | None = None
    ) -> Tensor:
        """(all tokens, width), for `logits`.

        A search gives all rows equally many tokens, and `past`: a list, at first empty, that keeps each
        layer's keys and values as (rows, 2, heads, tokens, size).
        """
        counts, first = [len(own) for own in tokens], past[0].shape[3] if past else 0
        places = torch.tensor([at for count in counts for at in range(count)], device=self.device)
        states = (
            self.words[[token for own in tokens for token in own]].float() + self.positions[first + places]
        )
        for number, layer in enumerate(self.layers):
            if any(f"decoder.{number}.up" in row.adapter for row in rows):
                own = zip(rows, states.split(counts), strict=True)
                states = torch.cat([adapted(row.adapter, f"decoder.{number}", part) for row, part in own])
            projected = layer["self_in"](layer["self_norm"](states))
            if past is None:
                states = states + layer["self_out"](self._read_packed(projected, places))
            else:
                states = states + layer["self_out"](self._read_on(projected, len(rows), past, number))
            queries = self._split(layer["query"](layer["cross_norm"](states)), 1)[0]
            states = states + layer["cross_out"](self._listen(queries, rows, counts, number))
            states = states + layer["narrow"](functional.gelu(layer["widen"](layer["last_norm"](states))))
        return self.norm(states)

    def _read_packed(self, projected: Tensor, places: Tensor) -> Tensor:
        """Self-attention within whole transcripts that lie end to end."""
        order = torch.arange(len(places), device=self.device)
        seen = (order <= order[:, None]) & (order >= (order - places)[:, None])
        queries, keys, values = self._split(projected, 3)
        return functional.scaled_dot_product_attention(queries, keys, values, seen).transpose(0, 1).flatten(1)

    def _read_on(self, projected: Tensor, rows: int, past: list[Tensor], number: int) -> Tensor:
        """Self-attention of the prompt, or of each row's next token."""
        parts = projected.unflatten(0, (rows, -1)).unflatten(2, (3, self.heads, -1)).permute(0, 2, 3, 1, 4)
        if opening := len(past) == number:
            past.append(parts[:, 1:])
        else:
            past[number] = torch.cat([past[number], parts[:, 1:]], 3)
        keys, values = past[number].unbind(1)
        read = functional.scaled_dot_product_attention(parts[:, 0], keys, values, is_causal=opening)
        return read.transpose(1, 2).reshape(len(projected), -1)

    def _listen(self, queries: Tensor, rows: Sequence[Row], counts: list[int], number: int) -> Tensor:
        """Cross-attention to each row's own frames and, beyond them, to the tail."""
        queries = queries * queries.shape[2] ** -0.5
        tail_keys, tail_values = self.tail.memory[number]
        tail_scores = _blockwise(queries, tail_keys.mT).split(counts, 1)
        heard, left, timing = [], [], self.timing[number]
        for row, query, scores in zip(rows, queries.split(counts, 1), tail_scores, strict=True):
            (keys, values), frames = row.memory[number], row.frames
            weights = torch.cat([query.contiguous() @ keys.mT, scores[..., frames:]], 2).softmax(2)
            own, rest = weights.split([frames, weights.shape[2] - frames], 2)
            heard.append(own @ values)
            left.append(functional.pad(rest, (frames, 0)))
            if len(timing) and not torch.is_grad_enabled():
                row.attention.append(own[:, -1].index_select(0, timing).sum(0))
        return (torch.cat(heard, 1) + _blockwise(torch.cat(left, 1), tail_values)).transpose(0, 1).flatten(1)

    def attention(self, row: Row) -> Tensor:
        """(steps, frames): where the timing heads listened during a search."""
        layers = sum(len(heads) > 0 for heads in self.timing)
        return torch.stack(row.attention).unflatten(0, (-1, layers)).sum(1)
