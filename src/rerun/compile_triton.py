"""Compiles one Triton kernel of a file for the arguments of a captured launch. It needs no GPU.

python compile_triton.py REQUEST RESULT

Both are JSON files, which triton_compiler.cpp writes and reads. The cubin goes to RESULT.cubin. Only the kernel and the
top-level statements that it needs are run, so the file may be the whole program.
"""

import ast
import inspect
import json
import os
import sys
import types
from typing import Any

import triton
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

OPTIONS = ("num_warps", "num_stages", "num_ctas", "maxnreg", "enable_fp_fusion")


def is_jit(decorator: ast.expr) -> bool:
    return ast.unparse(decorator.func if isinstance(decorator, ast.Call) else decorator).split(".")[-1] == "jit"


def choose_kernel(tree: ast.Module, request: dict[str, Any]) -> ast.FunctionDef:
    kernels = {each.name: each for each in tree.body
               if isinstance(each, ast.FunctionDef) and any(map(is_jit, each.decorator_list))}
    wanted = request["kernel"] or request["captured_kernel"]
    if wanted in kernels:
        return kernels[wanted]
    if len(kernels) == 1 and not request["kernel"]:
        return next(iter(kernels.values()))
    sys.exit(f"no top-level @triton.jit function is named {wanted}. Choose with -k from: {', '.join(kernels)}")


def names_bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return {statement.name}
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return {(alias.asname or alias.name).split(".")[0] for alias in statement.names}
    if isinstance(statement, (ast.If, ast.Try)):
        # Versions of a library are told apart in these. Their assignments may be the program's own work.
        return {name for inner in ast.walk(statement) if isinstance(inner, (ast.Import, ast.ImportFrom))
                for name in names_bound_by(inner)}
    if isinstance(statement, (ast.Assign, ast.AnnAssign)):
        return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and is_stored(node)}
    return set()


def is_stored(name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Store)


def names_needed_by(statement: ast.stmt) -> set[str]:
    names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    own = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
    own |= {name.id for name in names if is_stored(name)}
    return {name.id for name in names} - own


def load_kernel(request: dict[str, Any]) -> Any:
    path = request["file"]
    with open(path, "rb") as file:
        tree = ast.parse(file.read(), path)
    kernel = choose_kernel(tree, request)
    # An autotuner would choose constants of its own, and needs a GPU.
    kernel.decorator_list = list(filter(is_jit, kernel.decorator_list))
    kept: list[ast.stmt] = []
    needed = {kernel.name, "*"}
    while more := [each for each in tree.body if each not in kept and names_bound_by(each) & needed]:
        kept += more
        needed = needed.union(*map(names_needed_by, more))
    tree.body = [each for each in tree.body if each in kept]
    sys.path[:0] = [*request["include_paths"], os.path.dirname(path)]
    module = sys.modules["edited"] = types.ModuleType("edited")
    module.__file__ = path
    exec(compile(tree, path, "exec"), module.__dict__)
    return getattr(module, kernel.name)


def value_of(text: str) -> Any:
    """What the user has written after NAME=. A word that is no literal and no type of Triton's is a string."""
    if text.startswith("tl."):
        return getattr(triton.language, text.removeprefix("tl."))
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text


def source_of(kernel: Any, captured: dict[str, Any], settings: dict[str, Any]) -> Any:
    signature, constants, attributes = {}, {}, {}
    for index, parameter in enumerate(kernel.params):
        name = parameter.name
        argument = captured.get(name, {})
        if parameter.is_constexpr and name in settings:
            constants[name] = settings.pop(name)
        elif argument.get("type") == "constexpr" and "value" in argument:
            constants[name] = argument["value"]
        elif parameter.is_constexpr and not argument and parameter.default is not inspect.Parameter.empty:
            constants[name] = parameter.default
        elif parameter.is_constexpr:
            sys.exit(f"the capture has no value for {name}. Give one with -D {name}=VALUE, such as 64 or tl.float16")
        elif argument.get("type") in (None, "", "constexpr"):
            sys.exit(f"the captured launch has no number or tensor named {name}")
        elif "D" in (argument.get("value") or ""):
            attributes[(index,)] = [["tt.divisibility", 16]]
        signature[name] = "constexpr" if name in constants else argument["type"]
    return ASTSource(kernel, signature, constants, attributes)


def main() -> None:
    with open(sys.argv[1]) as file:
        request = json.load(file)
    kernel = load_kernel(request)
    captured = request["arguments"]
    settings = {name: value_of(text or "1") for name, _, text in (macro.partition("=") for macro in request["macros"])}
    source = source_of(kernel, captured, settings)
    if unknown := settings.keys() - set(OPTIONS):
        sys.exit(f"{', '.join(sorted(unknown))} is no tl.constexpr of the kernel, and none of {', '.join(OPTIONS)}")
    options = {name: captured[name]["value"] for name in OPTIONS if "value" in captured.get(name, {})} | settings
    try:
        compiled = triton.compile(source, target=GPUTarget("cuda", request["architecture"], 32), options=options)
    except triton.CompilationError as error:
        sys.exit(str(error))
    with open(sys.argv[2] + ".cubin", "wb") as cubin:
        cubin.write(compiled.asm["cubin"])
    with open(sys.argv[2], "w") as file:
        json.dump({"threads": 32 * compiled.metadata.num_warps, "shared_bytes": compiled.metadata.shared}, file)


main()
