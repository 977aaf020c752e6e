"""Starts to watch each framework when the program imports it."""

from __future__ import annotations

import importlib.util
import itertools
import os
import random
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from typing import Any

import warpscope_places as places
from warpscope_log import send_values, watch
from warpscope_pytorch import PyTorch

# Runs can be compared only if they draw the same random numbers. A program's own seeds come later, and so win.
_SEED = int(os.environ.get("RANK", 0))
_COMPARED_VALUES = 4

_pytorch: PyTorch


def _on_framework(module: Any) -> None:
    places.library_folders.extend(module.__path__)
    for line in places.users_stack()[:1]:
        places.send_statement(f"import {module.__name__}", line, outermost=True)


def _on_torch(torch: Any) -> None:
    global _pytorch
    _on_framework(torch)
    torch.manual_seed(_SEED)
    _pytorch = PyTorch(torch)


def _on_generation(module: Any) -> None:
    is_first = True

    def on_generate(*_: object) -> None:
        nonlocal is_first
        if is_first:
            is_first = False
            _pytorch.start_generating()
            places.find_call("generate", "generate")()

    watch(module.GenerationMixin, "generate", on_generate)
    # Every way of decoding asks this once for each token, outside what it compiles.
    watch(module.StoppingCriteriaList, "__call__", lambda *_: _pytorch.end_step("token"))


def _watch_constructor(kind: Any, role: str) -> None:
    watch(kind, "__init__", lambda made, *_: places.find_call(role, type(made).__name__)())


def _on_jax(jax: Any) -> None:
    _on_framework(jax)
    array = sys.modules["jax._src.array"].ArrayImpl
    to_float, reads = array.__float__, itertools.count()

    def on_read(value: Any, *_: object) -> None:
        if value.shape == () and value.dtype.kind == "f":
            send_values([to_float(value)], are_compared=next(reads) < _COMPARED_VALUES)

    for method in ("__float__", "__format__", "item"):
        watch(array, method, on_read)


_HOOKS: dict[str, Callable[[Any], object]] = {
    "numpy.random": lambda module: module.seed(_SEED),
    "torch": _on_torch,
    "transformers.generation.utils": _on_generation,
    "transformers.training_args": lambda module: _watch_constructor(module.TrainingArguments, "training_arguments"),
    "lightning.pytorch.trainer.trainer": lambda module: _watch_constructor(module.Trainer, "lightning_trainer"),
    "pytorch_lightning.trainer.trainer": lambda module: _watch_constructor(module.Trainer, "lightning_trainer"),
    "jax": _on_jax,
    "cupy": _on_framework,
}


class _Finder:
    """Lets the usual finders find a module, and runs its hook once the module's own code has run."""

    def __init__(self) -> None:
        self._finding: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in _HOOKS or name in self._finding:
            return None
        self._finding.add(name)
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._finding.remove(name)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_watch(module: Any) -> None:
                execute(module)
                if module.__name__ == name:
                    _HOOKS[name](module)

            setattr(spec.loader, "exec_module", execute_and_watch)
        return spec


def watch_all() -> None:
    random.seed(_SEED)
    sys.meta_path.insert(0, _Finder())
