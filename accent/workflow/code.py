"""Digests of what a function does: its code, all the code that it reaches, and the libraries under that.

Comments, docstrings, layout, and the wording of errors and logs are left out, so they rerun nothing.
"""

import ast
import contextlib
import functools
from collections.abc import Iterator
from importlib import metadata
from importlib.util import find_spec, resolve_name
from pathlib import Path

from accent.files import digest, read_json, replace_json

# The libraries whose version can move a result, by the name under which they are imported.
LIBRARIES = {
    name: name
    for name in (
        "numpy",
        "scipy",
        "onnxruntime",
        "pandas",
        "matplotlib",
        "av",
        "soxr",
        "torch",
        "transformers",
    )
}
LIBRARIES |= {
    "sklearn": "scikit-learn",
    "espeakng_loader": "espeakng-loader",
    "whisper_normalizer": "whisper-normalizer",
}
# Settings reach a step by value, so the code that validates them cannot change its result.
UNWATCHED = ("accent.config", "accent.errors")
KALDI = "accent.kaldi.install:binary"
ALWAYS = ""  # stands for a module's statements that define nothing
Definitions = dict[str, tuple[str, list[str]]]  # by name: a digest, and each `module:name` that it uses


class _Meaning(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        logs = isinstance(node.value, ast.Call) and ast.unparse(node.value.func).startswith(("log.", "print"))
        return None if logs or isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return ast.Raise(node.exc.func if isinstance(node.exc, ast.Call) else node.exc, None)


def _imports(tree: ast.AST, package: str) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, at any depth, and what it stands for."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((it.asname or it.name.partition(".")[0], f"{it.name}:*") for it in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((it.asname or it.name, f"{origin}:{it.name}") for it in node.names)


def _definitions(text: str, module: str, package: str) -> Definitions:
    tree, statements, uses = _Meaning().visit(ast.parse(text)), dict[str, list[str]](), dict[str, set[str]]()
    for name, target in _imports(tree, package):
        uses.setdefault(ALWAYS if name == "*" else name, set()).add(target)
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            continue
        names = [it for it in ast.walk(node) if isinstance(it, ast.Name)]
        defined = [node.name] if isinstance(node, ast.FunctionDef | ast.ClassDef) else []
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            defined = [it.id for it in names if isinstance(it.ctx, ast.Store)]
        for name in defined or [ALWAYS]:
            statements.setdefault(name, []).append(ast.dump(node))
            uses.setdefault(name, set()).update(f"{module}:{it.id}" for it in names)
    return {
        name: (
            digest(statements[name]) if name in statements else "",
            sorted(it for it in used if not it.startswith(f"{module}:") or it.partition(":")[2] in uses),
        )
        for name, used in uses.items()
    }


@functools.cache
def library_version(name: str) -> str:
    with contextlib.suppress(metadata.PackageNotFoundError):
        return metadata.version(name)
    return ""


@functools.cache
def _source(module: str) -> Path | None:
    top, *rest = module.split(".")
    spec = find_spec(top)
    if not (spec and spec.origin):
        return None
    stem = Path(spec.origin.removesuffix("/__init__.py").removesuffix(".py"), *rest)
    return next((path for path in (stem / "__init__.py", stem.with_suffix(".py")) if path.is_file()), None)


class Code:
    """Parsing every module would slow each run's start, so what it gave is kept in the file `cache`."""

    def __init__(self, cache: Path, kaldi: str) -> None:
        self.cache, self.kaldi, self.parsed, self.stored = cache, kaldi, dict[str, Definitions](), {}
        with contextlib.suppress(OSError, ValueError):
            self.stored = read_json(cache)
        self.version, self.module = functools.cache(self._version), functools.cache(self._module)
        self.parser = digest(Path(__file__).read_text(encoding="utf-8"))

    def _module(self, module: str) -> Definitions:
        if module.startswith(UNWATCHED) or not (path := _source(module)):
            return {}
        key = digest([self.parser, module, text := path.read_text(encoding="utf-8")])
        package = module if path.name == "__init__.py" else module.rpartition(".")[0]
        self.parsed[key] = self.stored.get(key) or _definitions(text, module, package)
        return self.parsed[key]

    def defines(self, target: str) -> bool:
        module, _, name = target.partition(":")
        return name in self.module(module)

    def _version(self, *targets: str) -> str:
        """Of functions named as `module:name`. Their own packages are followed, and this one."""
        followed = {"accent", *(target.partition(":")[0].partition(".")[0] for target in targets)}
        pending, seen, found = list(targets), set(), set()
        while pending:
            if (target := pending.pop()) in seen:
                continue
            seen.add(target)
            module, _, name = target.partition(":")
            if (top := module.partition(".")[0]) not in followed:
                found |= {f"{top} {library_version(LIBRARIES[top])}"} if top in LIBRARIES else set()
            elif name == "*":
                pending += [f"{module}:{each}" for each in self.module(module)]
            elif name in self.module(module):
                own, used = self.module(module)[name]
                found.add(self.kaldi if target == KALDI else own)
                pending += [] if target == KALDI else [*used, f"{module}:{ALWAYS}"]
            elif name:
                pending.append(f"{module}.{name}:*")
        return digest(sorted(found - {""}))

    def save(self) -> None:
        if self.parsed.keys() - self.stored.keys():
            replace_json(self.cache, self.parsed)
