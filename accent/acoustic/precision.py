"""The arithmetic in which a network runs, and linear layers in 8-bit integers."""

import functools
import platform
import warnings
from typing import Any, Literal

import torch

WEIGHT_LEVELS, INPUT_LEVELS = 63, 127  # with 8 bits for both, AVX2 overflows when it adds two products
Precision = Literal["float32", "bfloat16", "int8"]


def _packed(levels: torch.Tensor) -> Any:
    # PyTorch means to retire these kernels, but their successors take four times as long over a few rows.
    with warnings.catch_warnings(action="ignore"):
        whole = torch.quantize_per_tensor(levels.float().contiguous(), 1.0, 0, torch.qint8)
        return torch.ops.quantized.linear_prepack(whole, None)


def _product(rows: torch.Tensor, packed: Any) -> torch.Tensor:
    """Each row has its own scale and the sums are of integers, so no row's result depends on another."""
    step = rows.abs().amax(-1, keepdim=True).clamp_(min=1e-20).div_(INPUT_LEVELS)
    multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32
    return multiply(rows / step, 1.0, INPUT_LEVELS + 1, packed).mul_(step)


class _Int8Pass(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: torch.Tensor, layer: Int8Linear) -> torch.Tensor:
        context.layer = layer
        result = _product(rows, layer.packed)
        return torch.addcmul(layer.bias, result, layer.step, out=result)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None]:
        return _product(gradient * context.layer.step, context.layer.transposed), None


class Int8Linear(torch.nn.Module):
    """A frozen linear layer that runs twice as fast as float32, and passes gradients back as fast."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        self.step = weight.abs().amax(1).clamp(min=1e-20) / WEIGHT_LEVELS
        self.bias = torch.zeros(len(weight)) if bias is None else bias.detach().clone()
        self.levels = (weight / self.step[:, None]).round_().to(torch.int8)
        self.packed = _packed(self.levels)

    @functools.cached_property
    def transposed(self) -> Any:
        return _packed(self.levels.T)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return _Int8Pass.apply(rows, self)


def fastest_float() -> Precision:
    """Half precision is twice as fast where the processor has it, and far slower where it is emulated."""
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return "bfloat16" if native and not torch.cuda.is_available() else "float32"


@functools.cache
def fastest_precision() -> Precision:
    if torch.cuda.is_available() or fastest_float() == "bfloat16" or platform.machine() != "x86_64":
        return fastest_float()
    try:
        Int8Linear(torch.ones(1, 1), None)(torch.ones(1, 1))
    except AttributeError, RuntimeError:  # this PyTorch has no such kernels
        return "float32"
    return "int8"


def device_for(precision: Precision) -> str:
    return "cuda" if torch.cuda.is_available() and precision != "int8" else "cpu"
