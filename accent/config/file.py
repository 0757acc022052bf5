"""A config as a file: its syntax, and which file relative paths start from."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from accent.config import Settings, validate
from accent.errors import AccentError


class _Loader(yaml.SafeLoader):
    """PyYAML lets a repeated key silently replace the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f'"{key.value}" is set twice', problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_config(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise AccentError(f"There is no config file {path}. Write one with: accent init")
    try:
        config = yaml.load(path.read_text(encoding="utf-8-sig"), _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "Indent with spaces, and quote a value that starts with a brace or holds a colon."
        raise AccentError(
            f"{path.name} line {line}: {error.problem}. {hint * bool(error.context)}".strip()
        ) from None
    except (yaml.YAMLError, UnicodeDecodeError) as error:
        raise AccentError(f"{path.name} is not UTF-8 text: {error}. Save it as UTF-8.") from None
    if not isinstance(config, dict):
        raise AccentError(
            f"{path.name} holds no settings. It needs at least `corpus: {{path: manifest.tsv}}`."
        )
    return config


def read_settings(path: Path) -> Settings:
    return validate(read_config(path), path.resolve())


def corpus_config(files: Sequence[str | Path]) -> Path:
    """Of the files that Snakemake merged, the last that names a corpus, or else the last."""
    paths = [Path(file).absolute() for file in files]
    naming = [path for path in paths if "corpus" in read_config(path)]
    return (naming or paths or [Path("config").absolute()])[-1]
