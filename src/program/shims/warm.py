"""The warm shim for Python. warm.rs describes the protocol.

Each job runs the script as a new `__main__` module and then does what the interpreter does at
exit. In `isolated` mode that happens in a forked child. In `reuse` mode it happens in this process,
which is only tried if all that the script imports is free of state or can be reset.
"""

from __future__ import annotations

import ast
import atexit
import builtins
import gc
import io
import os
import struct
import sys
from types import CodeType, ModuleType

from banrye_survey import handles_text, survey, walks_a_set

REQUESTS, REPLIES = 200, 201
UNSURE, UNFIT = -1000, -1001
# How a child says UNSURE. A script that exits with this code itself only costs a cold run.
UNSURE_EXIT = 213

# Importing these has no effect, and `Snapshot` undoes whatever a script does to them.
RESETTABLE = {
    "__future__", "abc", "array", "atexit", "base64", "bisect", "builtins", "calendar", "cmath",
    "collections", "copy", "dataclasses", "datetime", "decimal", "enum", "fractions", "functools",
    "gc", "hashlib", "heapq", "io", "itertools", "json", "math", "mmap", "numbers", "operator",
    "os", "pprint", "queue", "random", "re", "statistics", "string", "struct", "sys", "textwrap",
    "threading", "time", "types", "typing",
}  # fmt: skip

# Names in those modules that read or change the process itself.
PROCESS_WIDE = {
    "_exit", "addaudithook", "chdir", "environ", "fork", "process_time", "process_time_ns",
    "putenv", "setfirstweekday", "setprofile", "settrace", "thread_time", "times", "umask",
}  # fmt: skip

MADE_FOR_EACH_JOB = {"argv", "stderr", "stdin", "stdout"}

# Some attributes make a new object each time, so a walk along them needs an end.
MOST_WATCHED = 500
# Bits of a class's `__flags__`.
IMMUTABLE_TYPE, HEAP_TYPE = 1 << 8, 1 << 9

# What the first reply says of the hash seed, which is the same for all jobs of this process.
SEED_IS_FIXED, SEED_MAY_SHOW = 1, 2


def reply(status: int, second: int = 0, third: int = 0) -> None:
    os.write(REPLIES, struct.pack("<3i", status, second, third))


def receive() -> list[str]:
    """Waits for a job and returns its arguments. A request arrives in one piece."""
    return os.read(REQUESTS, 4096)[4:].decode().split("\0")[:-1]


def open_stream(descriptor: int) -> io.TextIOWrapper:
    """A standard stream as the interpreter makes it in a UTF-8 locale."""
    raw = io.FileIO(descriptor, "w" if descriptor else "r", closefd=False)
    buffer = io.BufferedWriter(raw) if descriptor else io.BufferedReader(raw)
    errors = "backslashreplace" if descriptor == 2 else "surrogateescape"
    return io.TextIOWrapper(buffer, "utf-8", errors, "\n", descriptor == 2)


def execute(code: CodeType, main: ModuleType) -> int:
    try:
        exec(code, vars(main))  # noqa: S102 - running the script is the point
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) & 0xFF
        print(request.code, file=sys.stderr)
        return 1
    except RecursionError:
        # The shim's own frames count towards the limit.
        return UNSURE
    except BaseException as error:  # noqa: BLE001 - as the interpreter does
        trace = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        return 1
    return 0


def join_threads() -> bool:
    """Waits for the threads that an exit waits for, and tells whether none is left."""
    threading = sys.modules.get("threading")
    while threading and threading.active_count() > 1:
        waiting = [t for t in threading.enumerate() if t is not threading.current_thread()]
        waiting = [thread for thread in waiting if not thread.daemon]
        if not waiting:
            return False
        waiting[0].join()
    return True


def run(code: CodeType, arguments: list[str]) -> int:
    """Runs the script once, as far as the interpreter's exit, and returns the status."""
    sys.argv = [code.co_filename, *arguments]
    streams = open_stream(0), open_stream(1), open_stream(2)
    vars(sys).update(zip(("stdin", "stdout", "stderr"), streams))
    vars(sys).update(zip(("__stdin__", "__stdout__", "__stderr__"), streams))
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__file__=code.co_filename, __builtins__=builtins)

    status = execute(code, main)
    alone = join_threads()
    atexit._run_exitfuncs()
    atexit._clear()
    for stream in (sys.stdout, sys.stderr, *streams[1:]):
        try:
            if not getattr(stream, "closed", False):
                stream.flush()
        except Exception:  # noqa: BLE001 - the script may have put anything there
            status = UNSURE
    # Dropping the globals flushes and closes the files that the script left open.
    vars(main).clear()
    return status if alone else UNFIT


def contents(thing: object) -> object:
    """A copy of what a script can change in an object, one level deep."""
    if isinstance(thing, (bytearray, dict, list, set)):
        return [thing.copy()]
    if type(thing).__module__ == "decimal" and hasattr(thing, "traps"):
        return repr(thing)
    return getattr(thing, "__dict__", {}).copy()


def is_fixed(thing: object) -> bool:
    """Whether it is a class that refuses changes, as most that are written in C do."""
    return isinstance(thing, type) and thing.__flags__ & (HEAP_TYPE | IMMUTABLE_TYPE) != HEAP_TYPE


def within_reach(modules: list[ModuleType], names: set[str]) -> list[object]:
    """The classes, tables and other objects that these names lead to from these modules."""
    found: dict[int, object] = {id(module): module for module in modules}
    pending: list[object] = list(modules)
    while pending:
        owner = pending.pop()
        for name in names - MADE_FOR_EACH_JOB:
            thing = getattr(owner, name, None)
            if id(thing) not in found and not is_fixed(thing) and len(found) < MOST_WATCHED:
                found[id(thing)] = thing
                pending.append(thing)
    things = list(found.values())[len(modules) :]
    return [thing for thing in things if hasattr(thing, "__dict__") or contents(thing) != {}]


class Snapshot:
    """The state of the interpreter that a script can change."""

    def __init__(self, modules: set[str], names: set[str]) -> None:
        watched = [sys.modules[name] for name in modules | {"sys", "builtins"}]
        self.namespaces = [(vars(module), vars(module).copy()) for module in watched]
        self.objects = [(thing, contents(thing)) for thing in within_reach(watched, names)]
        self.recursion_limit = sys.getrecursionlimit()
        self.digits = getattr(sys, "get_int_max_str_digits", int)()
        self.path = sys.path.copy()
        self.streams = [os.dup2(stream, REPLIES + 1 + stream) for stream in range(3)]
        # From here on, a collection only has to look at what the jobs make.
        gc.collect()
        gc.freeze()

    def is_intact(self) -> bool:
        """Whether the objects inside modules, which `restore` does not put back, are unchanged."""
        return all(contents(thing) == original for thing, original in self.objects)

    def restore(self) -> None:
        for names, original in self.namespaces:
            if names != original:
                names.update(original)
                if len(names) != len(original):
                    for name in names.keys() - original.keys():
                        del names[name]
        sys.setrecursionlimit(self.recursion_limit)
        sys.path[:] = self.path
        if self.digits:
            sys.set_int_max_str_digits(self.digits)
        if random := sys.modules.get("random"):
            random.seed()
        if decimal := sys.modules.get("decimal"):
            decimal.setcontext(decimal.Context())
        if threading := sys.modules.get("threading"):
            threading.stack_size(0)
        gc.enable()
        gc.collect()
        os.closerange(3, REQUESTS)
        for stream, saved in enumerate(self.streams):
            os.dup2(saved, stream)


def serve_reuse(code: CodeType, snapshot: Snapshot) -> None:
    while True:
        status = run(code, receive())
        snapshot.restore()
        reply(status if snapshot.is_intact() else UNFIT)


def serve_isolated(code: CodeType, opens_files: bool) -> None:
    if hasattr(gc, "freeze"):
        gc.freeze()
    while True:
        arguments = receive()
        if os.fork() == 0:
            try:
                status = run(code, arguments)
                # Only this flushes an unclosed file on PyPy, where it takes many milliseconds.
                if opens_files:
                    gc.collect()
                os._exit(status if status >= 0 else UNSURE_EXIT)
            finally:
                os._exit(UNSURE_EXIT)
        _, ending, used = os.wait4(-1, 0)
        status = os.WEXITSTATUS(ending) if os.WIFEXITED(ending) else -os.WTERMSIG(ending)
        micros = int((used.ru_utime + used.ru_stime) * 1e6)
        reply(UNSURE if status == UNSURE_EXIT else status, micros, used.ru_maxrss)


def serve(script: str) -> None:
    sys.path[0] = os.path.dirname(script)
    with open(script, "rb") as file:
        source = file.read()
    code = compile(source, script, "exec", dont_inherit=True)
    tree = ast.parse(source)
    modules, names = survey(tree)
    reuse = os.environ.pop("BANRYE_WARM") == "reuse"
    resettable = {module for module in modules if module.partition(".")[0] in RESETTABLE}
    if reuse and (modules != resettable or names & PROCESS_WIDE):
        reply(UNFIT)
        return
    for module in resettable:
        __import__(module)
    atexit._clear()
    snapshot = Snapshot(modules, names) if reuse else None
    reply(0, 0, SEED_MAY_SHOW if walks_a_set(tree) and handles_text(tree) else SEED_IS_FIXED)
    if snapshot:
        serve_reuse(code, snapshot)
    else:
        serve_isolated(code, b"open" in source)


serve(sys.argv[1])
