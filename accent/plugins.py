"""What the two plug-in points, families and recognisers, have in common."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from accent.errors import AccentError

# From `module:function` to that function, with the parameters that it names of `Prepared` filled.
Bind = Callable[[str], Callable[..., Any]]


@dataclass(frozen=True)
class PlugIn:
    """What a step is told of its family or recogniser."""

    name: str


@dataclass(frozen=True)
class Prepared:
    """What a plug-in's functions get in one fold, by the names of their parameters, and what they cost."""

    files: Mapping[str, Sequence[str]] = field(default_factory=dict)  # made by the plug-in's own rules
    settings: Mapping[str, object] = field(default_factory=dict)
    mem_mb: int = 4000
    minutes: int = 60
    # Further files that its rules can make, by their use: `results`, `scores`, `points`, `vectors`,
    # `transcripts`, `phonetics`, or a stored `whisper` that can tell languages apart.
    offers: Mapping[str, list[str]] = field(default_factory=dict)
    # Further files that only a recogniser's `fit` gets, so that no other condition waits for them.
    fit_files: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # What to tell the user before these jobs run, each given as its rule's name and its wildcards.
    advice: Callable[[list[tuple[str, dict[str, str]]]], str] = lambda jobs: ""


def resolve(target: str) -> Any:
    """What `module:name` stands for. Records name their functions so, and planning imports none of them."""
    module, _, name = target.partition(":")
    return getattr(importlib.import_module(module), name)


def registered(group: str, built_in: Mapping[str, str], name: str) -> Any:
    """The record of that name: one of ours, or an installed package's entry point in the group."""
    if name in built_in:
        return resolve(built_in[name])
    from importlib.metadata import entry_points

    installed = entry_points(group=group)
    if name not in installed.names:
        known = ", ".join([*built_in, *sorted(installed.names)])
        raise AccentError(f'"{name}" is not among the {group.removeprefix("accent.")}. Known: {known}.')
    return installed[name].load()
