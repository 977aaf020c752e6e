"""Finds the statements of the user's files at which a change could be written. Positions are offsets in bytes."""

from __future__ import annotations

import ast
import codecs
import functools
import itertools
import os
import re
import sys
from collections.abc import Callable, Iterator
from types import FrameType, ModuleType
from typing import NamedTuple

from warpscope_log import send

library_folders = [os.path.dirname(os.__file__), os.path.dirname(__file__)]


class Line(NamedTuple):
    """A frame, and the line that it was at."""

    frame: FrameType
    number: int


class Source:
    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self.text = file.read()
        self.path = os.path.realpath(path)
        self.tree = ast.parse(self.text)
        self.starts = [0, *itertools.accumulate(len(line) for line in self.text.splitlines(keepends=True))]
        self.starts[0] = len(codecs.BOM_UTF8) if self.text.startswith(codecs.BOM_UTF8) else 0

    def span(self, node: ast.expr | ast.keyword) -> tuple[int, int]:
        return (self.starts[node.lineno - 1] + node.col_offset,
                self.starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0))

    def indent(self, statement: ast.stmt) -> bytes:
        return self.text[self.starts[statement.lineno - 1]:][:statement.col_offset]

    def statements_around(self, line: int) -> list[ast.stmt]:
        """Those that begin their line, from the outermost in, within the innermost function."""
        found: list[ast.stmt] = []
        for node in ast.walk(self.tree):
            if isinstance(node, ast.stmt) and _holds(node, line):
                if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
                    found = []
                elif not self.indent(node).strip():
                    found.append(node)
        return found


_source = functools.lru_cache(maxsize=None)(Source)


def _holds(node: ast.stmt | ast.expr, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or 0)


def _assignments(scope: ast.AST, name: str) -> Iterator[ast.expr]:
    for node in ast.walk(scope):
        if isinstance(node, (ast.Name, ast.Attribute)) and isinstance(node.ctx, ast.Store):
            if f"{name}.".startswith(f"{ast.unparse(node)}."):
                yield node


def users_stack() -> list[Line]:
    """The frames that lie in the user's own files, from the outermost in."""
    lines = []
    frame: FrameType | None = sys._getframe()
    while frame:
        path = frame.f_code.co_filename
        is_library = "-packages/" in path or any(path.startswith(folder + os.sep) for folder in library_folders)
        if not is_library and path.endswith(".py") and os.path.isfile(path):
            lines.append(Line(frame, frame.f_lineno))
        frame = frame.f_back
    return lines[::-1]


def _send(role: str, at: Line, statement: ast.stmt, **more: object) -> None:
    source = _source(at.frame.f_code.co_filename)
    modules = [name for name, value in at.frame.f_globals.copy().items()
               if type(value) is ModuleType and value.__name__ == name]
    send(place=role, file=source.path, line=statement.lineno, start=source.starts[statement.lineno - 1],
         end=source.starts[statement.end_lineno or 0], indent=source.indent(statement).decode(), modules=modules,
         **more)


def send_statement(role: str, at: Line, *, outermost: bool = False) -> None:
    statements = _source(at.frame.f_code.co_filename).statements_around(at.number)
    if statements:
        statement = statements[0 if outermost else -1]
        # Indenting a block would take in its whole body, and indenting a long string would change it.
        can_indent = not hasattr(statement, "body") and all(
            node.lineno == node.end_lineno for node in ast.walk(statement)
            if isinstance(node, (ast.Constant, ast.JoinedStr)))
        _send(role, at, statement, can_indent=can_indent)


def send_loop(role: str, at: Line, name: str = "") -> None:
    """The outermost loop around a line that does not itself assign `name`, or else the line's own statement."""
    statements = _source(at.frame.f_code.co_filename).statements_around(at.number)
    loops = [each for each in statements
             if isinstance(each, (ast.For, ast.While)) and not any(_assignments(each, name))]
    if statements:
        _send(role, at, loops[0] if loops else statements[-1], name=name)


def send_assignment(role: str, at: Line, name: str) -> None:
    """The last statement that assigns an attribute of `self`, in the constructor of the class whose method runs."""
    source = _source(at.frame.f_code.co_filename)
    classes = [node for node in ast.walk(source.tree) if isinstance(node, ast.ClassDef) and _holds(node, at.number)]
    statements = [statement for each in classes[-1:] for method in each.body
                  if isinstance(method, ast.FunctionDef) and method.name == "__init__"
                  for statement in method.body if any(_assignments(statement, name))]
    if statements and not source.indent(statements[-1]).strip():
        _send(role, at, statements[-1], name=name, goes_after=True)


def find_call(role: str, callee: str) -> Callable[[], None]:
    """Notes the user's call that is under way. The result sends it, if the user's line does call that name."""
    stack = users_stack()
    # The frames themselves would keep the program's tensors alive.
    lines = [(each.frame.f_code.co_filename, each.number) for each in stack[-1:]]
    return lambda: _send_call(role, callee, *lines[0]) if lines else None


def _send_call(role: str, callee: str, path: str, line: int) -> None:
    source = _source(path)
    calls = [node for node in ast.walk(source.tree) if isinstance(node, ast.Call) and _holds(node, line)
             and ast.unparse(node.func).rpartition(".")[2] == callee]
    if len(calls) != 1:
        return
    call = calls[0]
    parts: list[ast.expr | ast.keyword] = [call.func, *call.args, *call.keywords]
    last = max(source.span(each)[1] for each in parts)
    rest = source.text[last:source.span(call)[1] - 1]
    code = re.sub(rb"#.*", lambda comment: b" " * len(comment[0]), rest).rstrip()
    send(place=role, file=source.path, line=call.lineno, name=callee, end=last + len(code),
         needs_comma=not code.endswith((b",", b"(")),
         keywords={each.arg or "**": source.span(each) for each in call.keywords})
