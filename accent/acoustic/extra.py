"""The libraries that only pretrained networks need."""

from importlib.util import find_spec

from accent.errors import AccentError


def require_extra(user: str) -> None:
    if missing := [name for name in ("torch", "transformers") if not find_spec(name)]:
        raise AccentError(
            f"{user} needs {' and '.join(missing)}. In the folder of accent's source, with its "
            'environment active, run: pip install ".[encoder]"'
        )
