"""Runs Python code as `python NAME` or its prompt would, but piece by piece.

Usage: run_python.py python|pycon|notebook FILE NAME [ARGS]
       run_python.py --serve [MODULE...] CHANNEL

FILE holds the code. A warm parent imports the modules and then only forks. It never runs a
snippet's code, so nothing passes from one snippet to the next.
"""

import sys

# Our own folder must hide no module. The program's folder takes its place later.
if not getattr(sys.flags, "safe_path", False):
    del sys.path[0]

import __future__  # noqa: I001
import ast
import builtins
import gc
import importlib
import os
import traceback
import types

from kerneldocs.languages.scripts import card_use, monitor
from kerneldocs.languages.scripts.outputs import TRACEBACK, Outputs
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
    is_warm &= monitor.current.attach()
    if not (is_warm and sys.modules.keys().isdisjoint(_module_names(folder))):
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
    return argv[1:]


def _module_names(folder: str) -> list[str]:
    """Those that could hide a module which the warm parent has imported."""
    names = os.listdir(folder)
    packages = (name for name in names if name in sys.modules)
    files = [name[:-3] for name in names if name.endswith(".py")]
    return files + [name for name in packages if os.path.exists(f"{name}/__init__.py")]


def execute(body: list[ast.stmt], file: str, names: dict[str, object], *, echo: bool) -> None:
    tree = ast.Interactive(body) if echo else ast.Module(body, [])
    is_postponed = names.get("annotations") is __future__.annotations
    flags = __future__.annotations.compiler_flag if is_postponed else 0
    exec(compile(tree, file, "single" if echo else "exec", flags, dont_inherit=True), names)


def run_blocks(file: str, text: bytes, names: dict[str, object], *, are_cells: bool) -> None:
    outputs = Outputs()
    try:
        whole = compile(text, file, "exec", dont_inherit=True)
    except SyntaxError as error:
        monitor.current.note("line", str(error.lineno or 1))
        raise
    if not (outputs.part_starts or are_cells):
        exec(whole, names)
        return
    statements, starts = ast.parse(text, file).body, [1, *outputs.part_starts]
    for first, end in zip(starts, [*starts[1:], sys.maxsize], strict=True):
        if first > 1:
            outputs.next_part()
        body, last = [each for each in statements if first <= each.lineno < end], []
        if are_cells and body and isinstance(body[-1], ast.Expr):
            rest = text.split(b"\n")[(body[-1].end_lineno or 1) - 1][body[-1].end_col_offset :]
            last = [] if rest.lstrip().startswith(b";") else [body.pop()]
        execute(body, file, names, echo=False)
        execute(last, file, names, echo=True)


def run_prompts(file: str, text: bytes, names: dict[str, object]) -> None:
    outputs = Outputs()
    for number, (first, code, begins_part) in enumerate(outputs.steps(text.decode())):
        if begins_part:
            outputs.next_part()
        outputs.next_step()
        try:
            execute(ast.parse("\n" * (first - 1) + code, file).body, file, names, echo=True)
        except Exception as error:
            if number not in outputs.may_raise:
                raise
            lines = traceback.format_exception_only(error)
            # A syntax error begins by quoting its line.
            print(TRACEBACK, *(each for each in lines if each[0] != " "), sep="", end="")


def run(language: str, file: str, *argv: str) -> None:
    sys.argv, file = list(argv), os.path.abspath(file)
    program = types.ModuleType("__main__")
    names = vars(program)
    names.update({"__builtins__": builtins} | ({"__file__": file} if language == "python" else {}))
    sys.path.insert(0, os.path.dirname(os.path.abspath(argv[0])) if language == "python" else "")
    # Our own module must stay alive, since this function uses its globals.
    sys.modules[f"{monitor.__package__}.run_python"] = sys.modules["__main__"]
    # The second is multiprocessing's name for it, if a warm parent has loaded that.
    sys.modules.update(dict.fromkeys({"__main__", "__mp_main__"} & sys.modules.keys(), program))
    with open(file, "rb") as source:
        text = source.read()
    try:
        if language == "pycon":
            run_prompts(file, text, names)
        else:
            run_blocks(file, text, names, are_cells=language == "notebook")
    except Exception as error:
        # End as Python would, with a traceback that begins in the program's own file.
        monitor.current.note_exception(type(error).__name__)
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != file:
            frames = frames.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        sys.exit(1)
    finally:
        # A library's own exit handler may destroy its context.
        monitor.current.note_card_use()


if sys.argv[1] == "--serve":
    sys.argv = forked(sys.argv[2:-1], int(sys.argv[-1]))
run(*sys.argv[1:])
