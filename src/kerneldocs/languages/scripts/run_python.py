"""Runs a program as `python FILE` would, but block by block, or as the fork of a warm parent.

Usage: run_python.py FILE [ARGS]
       run_python.py --serve [MODULE...] CHANNEL

A warm parent imports the modules and then only forks. It never runs a snippet's code, so nothing
passes from one snippet to the next.
"""

import sys

# Our own folder must hide no module. The program's folder takes its place later.
if not getattr(sys.flags, "safe_path", False):
    del sys.path[0]

import __future__  # noqa: I001
import builtins
import gc
import importlib
import os
import types

from kerneldocs.languages.scripts import card_use, monitor
from kerneldocs.languages.scripts.outputs import Outputs
from kerneldocs.system import launcher


def forked(modules: list[str], channel: int) -> list[str]:
    """Returns in each child, with the program's argv."""
    inherited = dict(os.environ)
    gc.disable()  # Imports make little garbage, and looking for it is a tenth of their time.
    try:
        for module in modules:
            importlib.import_module(module)
        is_warm = not card_use.has_started_cuda()
    except Exception:  # The snippet will meet this error itself.
        is_warm = False
    set_by_imports = dict(os.environ.items() - inherited.items())
    # Or a child would spend most of its time collecting these objects as it exits.
    gc.freeze()
    gc.enable()
    request = launcher.serve(channel)

    argv, _, folder, environment, _, _ = request
    os.environ.clear()
    os.environ.update(environment)
    monitor.current.note("forked", "")
    names = {name.removesuffix(".py") for name in os.listdir(folder)}
    if not (is_warm and names.isdisjoint(sys.modules) and monitor.current.attach()):
        launcher.execute(request)
    os.environ.update(set_by_imports)
    # A folder of the module path may have appeared since, as on a Dask worker.
    for missing in [path for path, finder in sys.path_importer_cache.items() if finder is None]:
        del sys.path_importer_cache[missing]
    # Each fork would draw the same random numbers.
    if torch_generator := getattr(sys.modules.get("torch"), "default_generator", None):
        torch_generator.seed()
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()
    if processes := sys.modules.get("multiprocessing.process"):
        vars(processes)["ORIGINAL_DIR"] = os.getcwd()
    if tempfile := sys.modules.get("tempfile"):
        vars(tempfile)["tempdir"] = None
    return argv[2:] if argv[1] == __file__ else argv[1:]


def compiled_parts(file: str, starts: list[int]) -> list[list[types.CodeType]]:
    with open(file, "rb") as source:
        text = source.read()
    whole = compile(text, file, "exec", dont_inherit=True)
    is_notebook = file.endswith(".ipynb")
    if not starts and not is_notebook:
        return [[whole]]
    import ast

    flags = whole.co_flags & __future__.annotations.compiler_flag
    statements, parts = ast.parse(text, file).body, []
    for first, end in zip([1, *starts], [*starts, sys.maxsize], strict=True):
        body = [statement for statement in statements if first <= statement.lineno < end]
        echoed = []
        if is_notebook and body and isinstance(body[-1], ast.Expr):
            line = text.split(b"\n")[(body[-1].end_lineno or 1) - 1]
            if not line[body[-1].end_col_offset :].lstrip().startswith(b";"):
                echoed = [compile(ast.Interactive([body.pop()]), file, "single", flags)]
        parts.append([compile(ast.Module(body, []), file, "exec", flags), *echoed])
    return parts


def run(argv: list[str]) -> None:
    sys.argv = argv
    file, outputs = os.path.abspath(argv[0]), Outputs()
    sys.path.insert(0, os.path.dirname(file))
    program = types.ModuleType("__main__")
    vars(program).update(__file__=file, __builtins__=builtins)
    # Our own module must stay alive, since this function uses its globals.
    sys.modules[f"{monitor.__package__}.run_python"] = sys.modules["__main__"]
    # The second is multiprocessing's name for it, if a warm parent has loaded that.
    sys.modules.update(dict.fromkeys({"__main__", "__mp_main__"} & sys.modules.keys(), program))
    parts = []
    try:
        parts = compiled_parts(file, outputs.part_starts)
        for number, part in enumerate(parts):
            if number:
                outputs.next_part()
            for code in part:
                exec(code, vars(program))
    except Exception as error:
        if not parts and isinstance(error, SyntaxError):
            monitor.current.note("line", str(error.lineno or 1))
        monitor.current.exit_with(error, file)
    finally:
        # A library's own exit handler may destroy its context.
        monitor.current.note_card_use()


if sys.argv[1] == "--serve":
    sys.argv = forked(sys.argv[2:-1], int(sys.argv[-1]))
    if sys.argv[0] == os.path.join(os.path.dirname(__file__), "run_statements.py"):
        sys.path.insert(0, os.path.dirname(__file__))  # As Python does for a script.
        importlib.import_module(f"{monitor.__package__}.run_statements")
    else:
        run(sys.argv)
else:
    run(sys.argv[1:])
