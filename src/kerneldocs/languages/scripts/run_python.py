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
from collections.abc import Iterable, Iterator
from itertools import dropwhile

from kerneldocs.languages.scripts import card_use, monitor
from kerneldocs.languages.scripts.outputs import AWAITS, TRACEBACK, Outputs
from kerneldocs.system import launcher

# Source text or statements, the mode to compile them in, and whether an exception is expected.
Piece = tuple[str | list[ast.stmt], str, bool]
_MAY_AWAIT = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
# This is inspect.CO_COROUTINE, whose module is slow to import.
_COROUTINE = 0x80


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


def compiled(piece: Piece, file: str, names: dict[str, object]) -> types.CodeType:
    code, mode, _ = piece
    body = ast.parse(code, file).body if isinstance(code, str) else code
    tree = ast.Interactive(body) if mode == "single" else ast.Module(body, [])
    is_postponed = names.get("annotations") is __future__.annotations
    flags = __future__.annotations.compiler_flag if is_postponed else 0
    result: types.CodeType = compile(tree, file, mode, flags | _MAY_AWAIT, dont_inherit=True)
    return result


async def execute(
    pieces: Iterable[Piece], file: str, names: dict[str, object]
) -> BaseException | None:
    """Returns the error that ends it, since a coroutine cannot raise StopIteration."""
    for piece in pieces:
        try:
            if coroutine := eval(compiled(piece, file, names), names):
                await coroutine
        except BaseException as error:
            if not piece[2]:
                return error
            lines = traceback.format_exception_only(error)
            # A syntax error begins by quoting its line.
            print(TRACEBACK, *dropwhile(lambda line: line[0] == " ", lines), sep="", end="")
    return None


def run_pieces(pieces: Iterable[Piece], file: str, names: dict[str, object], awaits: bool) -> None:
    """If any piece awaits, all run in one event loop, as in a notebook. Otherwise there is none."""
    running, error = execute(pieces, file, names), None
    if awaits:
        import asyncio  # It is slow to import.

        error = asyncio.run(running)
    else:
        try:
            running.send(None)
        except StopIteration as end:
            error = end.value
    if error is not None:
        raise error


def run_blocks(file: str, text: bytes, names: dict[str, object], *, are_cells: bool) -> None:
    outputs = Outputs()
    flags = _MAY_AWAIT if are_cells or text.endswith(AWAITS.encode()) else 0
    try:
        whole = compile(text, file, "exec", flags, dont_inherit=True)
    except SyntaxError as error:
        monitor.current.note("line", str(error.lineno or 1))
        raise
    if outputs.part_starts or flags:
        pieces = blocks(file, text, outputs, are_cells=are_cells)
        run_pieces(pieces, file, names, bool(whole.co_flags & _COROUTINE))
    else:
        exec(whole, names)


def blocks(file: str, text: bytes, outputs: Outputs, *, are_cells: bool) -> Iterator[Piece]:
    statements, starts = ast.parse(text, file).body, [1, *outputs.part_starts]
    for first, end in zip(starts, [*starts[1:], sys.maxsize], strict=True):
        if first > 1:
            outputs.next_part()
        body, last = [each for each in statements if first <= each.lineno < end], []
        if are_cells and body and isinstance(body[-1], ast.Expr):
            rest = text.split(b"\n")[(body[-1].end_lineno or 1) - 1][body[-1].end_col_offset :]
            last = [] if rest.lstrip().startswith(b";") else [body.pop()]
        yield body, "exec", False
        yield last, "single", False


def run_prompts(file: str, text: str, names: dict[str, object]) -> None:
    outputs = Outputs()

    def prompts() -> Iterator[Piece]:
        for number, (first, code, begins_part) in enumerate(outputs.steps(text)):
            if begins_part:
                outputs.next_part()
            outputs.next_step()
            yield "\n" * (first - 1) + code, "single", number in outputs.may_raise

    is_async = "await" in text or "async" in text
    if is_async:
        from kerneldocs.languages.python_syntax import awaits  # It is slow to import.

        is_async = any(awaits(code) for _, code, _ in outputs.steps(text))
    run_pieces(prompts(), file, names, is_async)


def own_frames(error: Exception, file: str) -> types.TracebackType | None:
    """Its traceback from the program's file on, without the frames of our scripts."""
    frames = error.__traceback__
    kept: list[types.TracebackType] = []
    while frames:
        name = frames.tb_frame.f_code.co_filename
        if name == file or (kept and os.path.dirname(name) != os.path.dirname(monitor.__file__)):
            kept.append(frames)
        frames = frames.tb_next
    for frame in reversed(kept):
        frame.tb_next, frames = frames, frame
    return frames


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
            run_prompts(file, text.decode(), names)
        else:
            run_blocks(file, text, names, are_cells=language == "notebook")
    except Exception as error:
        # End as Python would, with a traceback that begins in the program's own file.
        monitor.current.note_exception(type(error).__name__)
        frames = own_frames(error, file)
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        sys.exit(1)
    finally:
        # A library's own exit handler may destroy its context.
        monitor.current.note_card_use()


if sys.argv[1] == "--serve":
    sys.argv = forked(sys.argv[2:-1], int(sys.argv[-1]))
run(*sys.argv[1:])
