"""Residual bottlenecks before a frozen network's layers (Houlsby et al., 2019), and mixes of them."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch.nn import functional

Adapter = dict[str, torch.Tensor]  # `SITE.down` and `SITE.up`, (bottleneck, width), and `SITE.bias`
Mix = Sequence[tuple[Adapter, float]]  # adapters side by side, each with its weight; empty for none


def new_adapter(sites: Sequence[str], width: int, bottleneck: int, seed: int) -> Adapter:
    """One that changes nothing yet."""
    chance, adapter = torch.Generator().manual_seed(seed), {}
    for site in sites:
        adapter[f"{site}.down"] = torch.randn(bottleneck, width, generator=chance) / width**0.5
        adapter[f"{site}.bias"] = torch.zeros(bottleneck)
        adapter[f"{site}.up"] = torch.zeros(bottleneck, width)
    return adapter


def merge(mix: Mix, device: str) -> Adapter:
    """The one wide adapter that adds what the mix's adapters add."""
    parts: dict[str, list[torch.Tensor]] = {}
    for adapter, weight in mix:
        for name, values in adapter.items() if weight else ():
            parts.setdefault(name, []).append(
                (values * weight if name.endswith(".up") else values).to(device)
            )
    return {name: torch.cat(values) for name, values in parts.items()}


def adapted(adapter: Adapter, site: str, states: torch.Tensor) -> torch.Tensor:
    """`states`, (..., width), as the layer at `site` gets them."""
    if f"{site}.up" not in adapter:
        return states
    normal = functional.layer_norm(states.float(), states.shape[-1:])
    hidden = functional.gelu(functional.linear(normal, adapter[f"{site}.down"], adapter[f"{site}.bias"]))
    return states + (hidden @ adapter[f"{site}.up"]).to(states.dtype)


def save_adapter(adapter: Adapter, path: Path) -> None:
    """A kill leaves the old file or the new one."""
    partial = path.with_name(f"{path.name}.partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file({name: values.detach().cpu() for name, values in adapter.items()}, partial)
    partial.replace(path)


def load_adapter(path: Path) -> Adapter:
    return {name: values.clone() for name, values in load_file(path).items()}  # not tied to the file
