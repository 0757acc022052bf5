"""Write docs/config.md from the config model: python -m accent.config.reference > docs/config.md"""

import ast
import inspect
import itertools
import json
from collections.abc import Iterator
from typing import get_args

from pydantic.fields import FieldInfo

from accent.config import Settings
from accent.config.base import Section

INTRODUCTION = """# Config reference

A config is a YAML file. Only `corpus` is required, and an unknown key is an error. Relative paths start at
the config's folder. `accent init` writes a commented one, and [examples/](../examples) has whole experiments.
"""


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    return "" if value is None or isinstance(value, Section) else f"`{json.dumps(value)}`"


def _meanings(section: type[Section]) -> dict[str, str]:
    """Each field's docstring. Pydantic can read them, but would do so at every start of the program."""
    return {
        ast.unparse(field.target): " ".join(ast.literal_eval(text.value).split())
        for kind in reversed(section.__mro__)
        if issubclass(kind, Section)
        for (node,) in [ast.parse(inspect.getsource(kind)).body]
        for field, text in itertools.pairwise(ast.iter_child_nodes(node))
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
    }


def _sections(section: type[Section], path: str, seen: dict[type, str]) -> Iterator[str]:
    yield f"\n## {f'`{path}`' if path else 'Top level'}\n\n| setting | default | meaning |\n|---|---|---|"
    nested, meanings = [], _meanings(section)
    for name, field in section.model_fields.items():
        meaning, full = meanings[name], f"{path}.{name}".lstrip(".")
        for kind in get_args(field.annotation) or [field.annotation]:
            if isinstance(kind, type) and issubclass(kind, Section):
                if seen.setdefault(kind, full) == full:
                    nested.append((kind, full))
                meaning += f" See [`{seen[kind]}`](#{seen[kind].replace('.', '')})."
        yield f"| `{name}` | {_default(field)} | {meaning.strip()} |"
    for kind, full in nested:
        yield from _sections(kind, full, seen)


def page() -> str:
    return INTRODUCTION + "\n".join(_sections(Settings, "", {})) + "\n"


if __name__ == "__main__":
    print(page(), end="")
