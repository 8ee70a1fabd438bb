"""What the warm shim for Python learns from reading a script."""

from __future__ import annotations

import ast

# Stands for a module whose name is only known when the script runs.
UNKNOWN_MODULE = ""

# Functions whose result depends on the order of their argument, and those for which that is so
# when a key makes ties.
KEEP_ORDER = {
    "Counter", "deque", "enumerate", "filter", "fromkeys", "iter", "join", "list", "map", "print",
    "str", "tuple", "zip", "extend", "combinations", "permutations", "product",
}  # fmt: skip
BREAK_TIES = {"max", "min", "sorted"}


def last_name(node: ast.AST) -> str:
    """`c` for each of `c`, `a.b.c`, `c(x)` and `c[i]`."""
    if isinstance(node, ast.Call):
        return last_name(node.func)
    if isinstance(node, ast.Subscript):
        return last_name(node.value)
    return str(getattr(node, "id", getattr(node, "attr", "")))


def text_of(node: ast.AST) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def survey(tree: ast.AST) -> tuple[set[str], set[str]]:
    """The modules that a script imports, and the names that it may take from them."""
    modules: set[str] = set()
    names: set[str] = set()
    variables: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            modules.add(node.module or UNKNOWN_MODULE)
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.Call) and last_name(node.func) == "__import__":
            modules.update(text_of(argument) for argument in node.args[:1])
        elif isinstance(node, ast.Attribute):
            names.add(node.attr)
        elif isinstance(node, ast.Name):
            variables.add(node.id)
        elif text := text_of(node):
            # It may be given to `getattr` or `exec`.
            names.update(text.replace(".", " ").split())
    if "import" in names and "exec" in variables:
        modules.add(UNKNOWN_MODULE)
    modules |= {module.partition(".")[0] for module in modules}
    return modules, names | variables if "*" in names else names


def walks_a_set(tree: ast.AST) -> bool:
    """Whether a script seems to use the order of a set, or a hash."""
    holders = {"set", "frozenset"}

    def has_set(node: ast.AST) -> bool:
        return any(
            isinstance(part, (ast.Set, ast.SetComp)) or last_name(part) in holders
            for part in ast.walk(node)
        )

    def is_set(node: ast.AST) -> bool:
        if isinstance(node, ast.BinOp):
            return is_set(node.left) or is_set(node.right) or last_name(node.left) == "keys"
        if isinstance(node, (ast.BoolOp, ast.IfExp)):
            return any(map(is_set, ast.iter_child_nodes(node)))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            return is_set(node.func.value)
        return isinstance(node, (ast.Set, ast.SetComp)) or last_name(node) in holders

    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and has_set(node.value):
            for target in node.targets:
                holders.update(map(last_name, getattr(target, "elts", [target])))
        elif isinstance(node, ast.AnnAssign) and has_set(node):
            holders.add(last_name(node.target))
    holders.discard("")

    walked: list[ast.AST] = []
    for node in ast.walk(tree):
        if isinstance(node, (ast.For, ast.comprehension)):
            walked.append(node.iter)
        elif isinstance(node, ast.Starred):
            walked.append(node.value)
        elif isinstance(node, ast.Call):
            name = last_name(node)
            if name == "hash":
                return True
            if name == "pop":
                walked.append(node)
            elif name in KEEP_ORDER or (name in BREAK_TIES and node.keywords):
                walked.extend(node.args)
    return any(map(is_set, walked))


def handles_text(tree: ast.AST) -> bool:
    """Whether a script has strings other than numbers to read and words to print."""
    for statement in ast.walk(tree):
        if isinstance(statement, ast.stmt):
            own = [part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr)]
            parts = [part for expression in own for part in ast.walk(expression)]
            names = set(map(last_name, parts))
            calls = {last_name(part) for part in parts if isinstance(part, ast.Call)}
            reads = calls & {"input", "read", "readline", "readlines", "open"}
            spells = any(text_of(part).isalnum() for part in parts)
            makes = calls & {"chr", "str"}
            if (reads and "int" not in names) or ((spells or makes) and calls != {"print"}):
                return True
    return False
