"""Watches a PyTorch program: its steps, its model, its loss and its loader.

A step ends when the optimizer has stepped. With no optimizer it is a token of generate(), or else a call of the model.
The hooks that run in every step do nothing while torch.compile traces them.
"""

from __future__ import annotations

import collections
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import warpscope_places as places
from warpscope_log import is_on, send, send_values, watch
from warpscope_steps import StepClock

_CALLS_OF_A_LOOP = 3
# Training amplifies any difference in rounding, so only the first losses of two runs can be compared.
_COMPARED_LOSSES = 4
_COMPARED_OUTPUTS = 1024
_FINITE_CHECK_INTERVAL_S = 2


@dataclass
class _Candidate:
    """A module with weights that was called from outside any other, as it was at its first call that counts."""

    module: Any
    stack: list[places.Line]
    facts: dict[str, object]
    outputs: list[float]
    learns: bool
    calls: int = 0

    def size(self) -> int:
        return sum(int(weights.numel()) for weights in self.module.parameters())


class PyTorch:
    def __init__(self, torch: Any) -> None:
        self._torch = torch
        self._unit = "call"
        self._clock: StepClock | None = None
        self._device = torch.device("cpu")
        self._candidates: dict[int, _Candidate] | None = {}  # None once the model has been chosen.
        self._optimizer_id = 0
        self._optimizer_calls: dict[int, Callable[[], None]] = {}
        self._loader_calls: dict[int, Callable[[], None]] = {}
        self._loader_id = 0
        self._loader_facts: dict[str, object] = {}
        self._has_run_backward = False
        self._losses = 0
        self._checked_finite_at = 0.0

        self._module_call = torch.nn.Module.__call__
        self._look_for_model()
        watch(torch.optim.Optimizer, "__init__", self._on_optimizer)
        watch(torch.utils.data.DataLoader, "__init__", self._on_loader)
        watch(torch.utils.data.DataLoader, "__iter__", self._on_epoch)
        watch(torch.Tensor, "backward", self._on_backward)
        from torch.optim.optimizer import register_optimizer_step_post_hook
        register_optimizer_step_post_hook(self._on_optimizer_step)

    def start_generating(self) -> None:
        if self._unit == "call":
            self._unit = "token"
            send(facts={"generates": True})

    def end_step(self, unit: str) -> None:
        if self._torch.compiler.is_compiling() or unit != self._unit:
            return
        if self._candidates:
            self._choose_model(list(self._candidates.values()))
        if not self._clock or self._clock.unit != unit:
            self._clock = StepClock(self._torch, unit, self._device)
        self._clock.end_step()

    def _on_optimizer(self, optimizer: Any, *_: object) -> None:
        self._unit = "optimizer"
        self._optimizer_calls[id(optimizer)] = places.find_call("optimizer", type(optimizer).__name__)

    def _on_optimizer_step(self, optimizer: Any, *_: object) -> None:
        if self._torch.compiler.is_compiling():
            return
        if not self._optimizer_id:
            self._optimizer_id = id(optimizer)
            self._device = next(each.device for group in optimizer.param_groups for each in group["params"])
            self._optimizer_calls.get(id(optimizer), lambda: None)()
            send(facts={"trains": True, "can_fuse_optimizer": not optimizer.defaults.get("fused", True),
                        "optimizer_sets_foreach": bool(optimizer.defaults.get("foreach")),
                        "optimizer_is_adamw": type(optimizer) is self._torch.optim.AdamW})
        if self._optimizer_id == id(optimizer):
            self.end_step("optimizer")

    def _on_loader(self, loader: Any, *_: object) -> None:
        self._loader_calls[id(loader)] = places.find_call("loader", type(loader).__name__)

    def _on_epoch(self, loader: Any) -> None:
        if self._candidates is None:
            return
        # Each worker would give all the samples of an iterable dataset again.
        is_indexed = not isinstance(loader.dataset, self._torch.utils.data.IterableDataset)
        self._loader_id = id(loader)
        self._loader_facts = {"has_indexed_loader": is_indexed, "loader_workers": loader.num_workers,
                              "loader_pins": loader.pin_memory}

    def _on_backward(self, loss: Any, *_: object) -> None:
        if self._torch.compiler.is_compiling():
            return
        if not self._has_run_backward:  # A program can train with no optimizer.
            self._has_run_backward = True
            send(facts={"trains": True})
        is_compared = self._losses < _COMPARED_LOSSES
        is_due = is_compared or time.monotonic() > self._checked_finite_at + _FINITE_CHECK_INTERVAL_S
        if is_due and self._can_read(loss) and loss.numel() == 1:
            self._losses += 1
            self._checked_finite_at = time.monotonic()
            send_values([loss.item()], are_compared=is_compared)

    def _can_read(self, tensor: Any) -> bool:
        if type(tensor) is not self._torch.Tensor or tensor.is_meta or tensor.is_nested:
            return False
        is_captured = tensor.is_cuda and self._torch.cuda.is_current_stream_capturing()
        is_transformed = self._torch._C._functorch.is_functorch_wrapped_tensor(tensor)
        return tensor.layout == self._torch.strided and not is_captured and not is_transformed

    def _look_for_model(self) -> None:
        """Takes over the outermost calls of modules. Within one, and once the model is known, nothing is changed."""
        module_type, module_call = self._torch.nn.Module, self._module_call
        is_compiling = self._torch.compiler.is_compiling

        def call(module: Any, /, *arguments: Any, **keywords: Any) -> Any:
            if is_compiling() or self._candidates is None or not is_on():
                return module_call(module, *arguments, **keywords)
            module_type.__call__ = module_call
            try:
                result = module_call(module, *arguments, **keywords)
                self._after_outermost_call(module, result)
                return result
            finally:
                if self._candidates is not None:
                    module_type.__call__ = call

        module_type.__call__ = call

    def _after_outermost_call(self, module: Any, result: object) -> None:
        if self._candidates is None or next(module.parameters(), None) is None:
            return
        # A program may evaluate before it trains, and then it is the training call that counts.
        learns, known = self._torch.is_grad_enabled(), self._candidates.get(id(module))
        if not known or (learns and not known.learns):
            outputs = [] if self._unit == "optimizer" else self._sample_of(result)
            stack = places.users_stack()
            is_direct = bool(stack) and stack[-1].frame is sys._getframe(2)
            facts = self._facts_of(module)
            facts["calls_model_directly"] = is_direct
            self._candidates[id(module)] = _Candidate(module, stack, facts, outputs, learns)
        self._candidates[id(module)].calls += 1
        if self._unit == "call" and self._candidates[id(module)].calls == _CALLS_OF_A_LOOP:
            self._time_calls_of(self._choose_model([each for each in self._candidates.values() if each.calls > 1]))

    def _sample_of(self, result: object) -> list[float]:
        """Evenly spaced elements of the first floating-point tensor in a result."""
        if isinstance(result, self._torch.Tensor):
            if not result.is_floating_point() or not self._can_read(result):
                return []
            stride = result.numel() // _COMPARED_OUTPUTS | 1
            return list(result.detach().reshape(-1)[::stride].float().tolist())
        parts = result.values() if isinstance(result, Mapping) else result if isinstance(result, (list, tuple)) else []
        return next(filter(None, map(self._sample_of, parts)), [])

    def _facts_of(self, model: Any) -> dict[str, object]:
        torch = self._torch
        sizes: collections.Counter[Any] = collections.Counter()
        for weights in model.parameters():
            sizes[weights.dtype] += weights.numel()
        on_gpu = next(model.parameters()).is_cuda
        modules = list(model.modules())
        names = " ".join({type(each).__name__ for each in modules})
        try:
            allows_tf32 = torch.get_float32_matmul_precision() != "highest"
        except RuntimeError:  # The program has set a precision through the newer interface.
            allows_tf32 = True
        return {"on_gpu": on_gpu,
                "allows_tf32": allows_tf32,
                "has_float32_weights": sizes.most_common(1)[0][0] == torch.float32,
                "uses_autocast": torch.is_autocast_enabled("cuda" if on_gpu else "cpu"),
                "has_convolutions": any(isinstance(each, torch.nn.Conv2d) for each in modules),
                "has_attention": "Attention" in names or "Attn" in names,
                "allows_cudnn_attention": torch.backends.cuda.cudnn_sdp_enabled(),
                "uses_cudnn_benchmark": torch.backends.cudnn.benchmark,
                "is_compiled": "OptimizedModule" in names or any(each._compiled_call_impl for each in modules),
                "cores": len(os.sched_getaffinity(0)) // int(os.environ.get("LOCAL_WORLD_SIZE", 1))}

    def _choose_model(self, candidates: list[_Candidate]) -> Any:
        chosen = max(candidates, key=_Candidate.size)
        self._candidates = None
        self._torch.nn.Module.__call__ = self._module_call
        self._device = next(chosen.module.parameters()).device
        send(facts={**chosen.facts, **self._loader_facts})
        send_values(chosen.outputs)
        self._loader_calls.get(self._loader_id, lambda: None)()
        _send_places_of(chosen)
        return chosen.module

    def _time_calls_of(self, model: Any) -> None:
        """A hook of the model's own would lie inside what model.compile() compiles, and break its graph."""
        is_compiling, model_id = self._torch.compiler.is_compiling, id(model)

        def on_call(module: Any, *_: object) -> None:
            if not is_compiling() and id(module) == model_id:
                self.end_step("call")

        watch(type(model), "__call__", on_call)


def _names_of(model: Any, variables: Mapping[str, Any]) -> Iterator[str]:
    """The expressions that lead to a model, such as `model` and `trainer.model`. No code of the program's is run."""
    variables = dict(variables)
    yield from (name for name, value in variables.items() if value is model and name.isidentifier())
    for name, value in variables.items():
        if type(value).__dictoffset__ and not issubclass(type(value), (type, type(os))):
            members = object.__getattribute__(value, "__dict__")
            children = members.get("_modules")
            for member, each in [*members.items(), *(children.items() if isinstance(children, dict) else ())]:
                if each is model and member.isidentifier():
                    yield f"{name}.{member}"


def _send_places_of(model: _Candidate) -> None:
    if not model.stack:
        return
    places.send_statement("model_call", model.stack[-1])
    # A frame that has outlived the model's first call holds the loop, or the call of the library that does.
    alive = [each.frame for each in places.users_stack()]
    lasting = [each for each in model.stack if each.frame in alive]
    for line in lasting:
        for name in _names_of(model.module, line.frame.f_locals):
            places.send_loop("loop", line, name)
            places.send_loop("model", line, name)
            return
    if lasting:
        places.send_loop("loop", lasting[-1])
    for name in _names_of(model.module, {"self": model.stack[-1].frame.f_locals.get("self")}):
        places.send_assignment("model", model.stack[-1], name)
