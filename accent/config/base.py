"""What every section of the config has in common."""

import difflib
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationInfo, model_validator


def _from_config_folder(path: Path, info: ValidationInfo) -> Path:
    folder = info.context["folder"] if info.context else Path.cwd()
    return (folder / path.expanduser()).resolve()


ConfigPath = Annotated[Path, AfterValidator(_from_config_folder)]
ConfigPaths = Annotated[
    list[ConfigPath], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]


class Section(BaseModel):
    """Settings that reject unknown keys. A field's docstring is its entry in the config reference."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                near = difflib.get_close_matches(str(key), cls.model_fields, n=1)
                hint = f'Did you mean "{near[0]}"?' if near else f"Known: {', '.join(cls.model_fields)}."
                raise ValueError(f'unknown setting "{key}". {hint}')
        return {} if given is None else given  # YAML's reading of a section with every line commented out
