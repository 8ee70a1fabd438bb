"""Calls the function, or the class, in a Python file. build/driver/python.rs writes the plan.

A warm process loads this module once for all of its jobs, so it keeps nothing that a job can
change.
"""

from __future__ import annotations

import functools
import io
import json
import numbers
import os
import sys
from collections.abc import Iterable, Mapping
from types import CodeType, TracebackType
from typing import Any, NoReturn

FAULT = "banrye: cannot make the call: "
MODULE = "__solution__"
MOST_NODES = 2_000_000
ENDLESS = "the nodes of the answer form a cycle"


class NoInput(io.TextIOBase):
    """Stops a `main` of the user's own at its first read."""

    def read(self, size: int | None = -1) -> NoReturn:
        raise EOFError("a function gets arguments, and no standard input")

    def readline(self, size: int = -1) -> NoReturn:  # type: ignore[override]
        self.read()

    @property
    def buffer(self) -> NoInput:
        return self


def node_classes() -> dict[str, type]:
    """New classes for each job, because solutions add methods such as `__lt__` to them."""

    class ListNode:
        def __init__(self, val: object = 0, next: object = None) -> None:
            self.val, self.next = val, next

    class TreeNode:
        def __init__(self, val: object = 0, left: object = None, right: object = None) -> None:
            self.val, self.left, self.right = val, left, right

    return {"ListNode": ListNode, "TreeNode": TreeNode}


def linked_list(values: list[int], node_class: type) -> object:
    head = None
    for value in reversed(values):
        node = node_class(value)
        node.next, head = head, node
    return head


def tree(values: list[int | None], node_class: type) -> object:
    nodes = [None if value is None else node_class(value) for value in values]
    children = iter(nodes[1:])
    for node in nodes:
        if node is not None:
            node.left, node.right = next(children, None), next(children, None)
    return nodes[0] if nodes else None


def with_nodes(value: list[Any], name: str, depth: int, node_class: type) -> object:
    if depth:
        return [with_nodes(item, name, depth - 1, node_class) for item in value]
    return (tree if name == "TreeNode" else linked_list)(value, node_class)


def list_values(node: Any) -> list[object]:  # noqa: ANN401 - any class with these fields
    values: list[object] = []
    for _ in range(MOST_NODES):
        if node is None:
            return values
        values.append(node.val)
        node = node.next
    raise ValueError(ENDLESS)


def level_order(root: object) -> list[object]:
    nodes: list[Any] = [root]
    for node in nodes:
        if len(nodes) > MOST_NODES:
            raise ValueError(ENDLESS)
        if node is not None:
            nodes += node.left, node.right
    while nodes[-1] is None:
        nodes.pop()
    return [None if node is None else node.val for node in nodes]


def plain(value: object) -> object:
    """What stands in JSON for a value that is no number, string, list or tuple."""
    if hasattr(value, "val"):
        return level_order(value) if hasattr(value, "left") else list_values(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, (bytes, bytearray)):
        return value.decode()
    if isinstance(value, numbers.Number):
        real: Any = value
        return int(real) if real == int(real) else float(real)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, (set, frozenset)):
        # Its own order would differ from one process to the next.
        try:
            return sorted(value)
        except TypeError:
            return sorted(value, key=repr)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"an answer cannot be of the type {type(value).__name__}")


encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=plain).encode


def none_as_empty(value: object) -> object:
    if isinstance(value, (list, tuple)):
        return [none_as_empty(item) for item in value]
    return [] if value is None else value


def fail(cause: str) -> NoReturn:
    sys.stdout.flush()
    sys.exit(f"\n{FAULT}{cause}")


def converted(call: dict[str, Any], arguments: list[Any], names: dict[str, Any]) -> list[Any]:
    try:
        if len(arguments) != call["count"]:
            raise ValueError(f"{call['name']} is given {len(arguments)} arguments")
        for place, name, depth in call["nodes"]:
            arguments[place] = with_nodes(arguments[place], name, depth, names[name])
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        fail(repr(error))
    return arguments


def answer(call: dict[str, Any], result: object, arguments: list[Any]) -> str:
    if call["void"]:
        result = None
    if (call["gives_integer"] and isinstance(result, float)) or (
        call["gives_one_node"] and isinstance(result, list) and result
    ):
        raise TypeError(f"it returns a {type(result).__name__}, which is not its declared type")
    if call["changes"] is not None:
        length, result = result, arguments[call["changes"]]
        if type(length) is int and isinstance(result, list):
            if not 0 <= length <= len(result):
                raise ValueError(f"it returns the length {length} for a list of {len(result)}")
            result = result[:length]
    return encode(none_as_empty(result) if call["gives_nodes"] else result)


def call_function(plan: dict[str, Any], lines: list[Any], names: dict[str, Any]) -> str:
    call = plan["call"]
    arguments = converted(call, lines, names)
    target = names[plan["target"]]
    function = getattr(target(), call["name"]) if plan["in_class"] else target
    return answer(call, function(*arguments), arguments)


def call_methods(plan: dict[str, Any], lines: list[Any], names: dict[str, Any]) -> str:
    try:
        called, (first, *later) = lines
        calls = [plan["methods"][name] for name in called[1:]]
    except (LookupError, TypeError, ValueError) as error:
        fail(repr(error))
    instance = names[plan["target"]](*converted(plan["call"], first, names))
    answers = ["null"]
    for call, given in zip(calls, later):
        arguments = converted(call, given, names)
        answers.append(answer(call, getattr(instance, call["name"])(*arguments), arguments))
    return f"[{','.join(answers)}]"


def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Prints a traceback that starts in the user's file."""
    while trace and os.path.basename(trace.tb_frame.f_code.co_filename).startswith("banrye_"):
        trace = trace.tb_next
    sys.stdout.flush()
    sys.__excepthook__(kind, error.with_traceback(trace), trace)


@functools.cache
def prepared(plan_text: str) -> tuple[dict[str, Any], CodeType]:
    plan = json.loads(plan_text)
    path = os.path.join(os.path.dirname(__file__), plan["file"])
    with open(path, "rb") as file:
        return plan, compile(file.read(), path, "exec", dont_inherit=True)


def load(code: CodeType, names: dict[str, Any], target: str) -> None:
    """Runs the top level of the file. It has no arguments, so its failure is no counterexample."""
    try:
        exec(code, names)  # noqa: S102 - running the file is the point
    except (EOFError, SystemExit):
        if target not in names:
            fail(f"it reads its input, or exits, before it defines `{target}`")
    except (ImportError, RecursionError):
        # Banrye knows what to say of the first, and the second may be due to the warm shim.
        raise
    except Exception as error:  # noqa: BLE001 - whatever the file raises
        report(type(error), error, error.__traceback__)
        fail("its code at the top level fails before the call")


def run(names: dict[str, Any], plan_text: str) -> NoReturn:
    """Runs the user's file with `names` as its globals, makes the call, and exits."""
    plan, code = prepared(plan_text)
    output = os.dup(1)
    os.dup2(2, 1)
    try:
        lines = [json.loads(line) for line in sys.stdin.read().split("\n") if line.strip()]
    except ValueError as error:
        fail(repr(error))
    sys.stdin, sys.excepthook = NoInput(), report
    if plan["recursion_limit"]:
        sys.setrecursionlimit(plan["recursion_limit"])
    if plan["uses_nodes"]:
        names.update(node_classes())
    names.update(__name__=MODULE, __file__=code.co_filename)
    sys.modules[MODULE] = sys.modules["__main__"]
    load(code, names, plan["target"])
    text = (call_methods if plan["methods"] else call_function)(plan, lines, names)
    unwritten = (text + "\n").encode(errors="backslashreplace")
    while unwritten:
        unwritten = unwritten[os.write(output, unwritten) :]
    sys.exit(0)
