"""Shows, from inside a program, its Matplotlib figures and the values that a session echoes.

Matplotlib loads this as its backend. Every snippet imports it, so it keeps to modules that load at
no cost, and imports Matplotlib only once the program has.
"""

import atexit
import binascii
import builtins
import io
import os
import sys
import weakref
from collections.abc import Callable
from typing import Any

from kerneldocs.languages.scripts.outputs import Outputs, before_next_part, can_display

# Figures are drawn with twice the pixels that a page gives them, for dense screens.
_DOTS_PER_INCH, _DENSITY = 200, 2
_METHODS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    # A page shows none of these, and says that it left them out.
    "text/latex": "_repr_latex_",
    "application/javascript": "_repr_javascript_",
    "application/json": "_repr_json_",
}
_JUPYTER_BACKENDS = ("inline", "ipympl", "widget", "nbagg", "notebook")
# In a notebook's kernel, the function that displays data with its metadata.
in_kernel: Callable[[dict[str, Any], dict[str, Any]], None] | None = None
# What each figure looked like when it was last shown.
_shown: "weakref.WeakKeyDictionary[Any, bytes]" = weakref.WeakKeyDictionary()


def __getattr__(name: str) -> Any:
    """Matplotlib asks its backend for this class."""
    if name != "FigureCanvas":
        raise AttributeError(name)
    from matplotlib.backend_bases import FigureManagerBase
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    class Manager(FigureManagerBase):
        def show(self) -> None:
            _show_figure(self.canvas.figure)

        @classmethod
        def pyplot_show(cls, *, block: bool | None = None) -> None:
            show_open_figures()
            if block is not False:  # As when the reader has closed their windows.
                sys.modules["matplotlib.pyplot"].close("all")

    globals()[name] = type(
        name, (FigureCanvasAgg,), {"manager_class": Manager, "__module__": __name__}
    )
    return globals()[name]


def watch_figures() -> bool:
    """Show open figures after each block and at exit. False until Matplotlib has loaded.

    Call it as early as possible, so that our exit handler runs before the one that closes them.
    """
    manager: Any = getattr(sys.modules.get("matplotlib.backend_bases"), "FigureManagerBase", None)
    if manager is None:
        return False
    cannot_show = manager.show

    # The code may choose Agg or another backend that has no window, and so inherits this method.
    def show_without_window(self: Any) -> None:
        if _is_ours_to_show():
            _show_figure(self.canvas.figure)
        else:
            cannot_show(self)

    manager.show = show_without_window

    @atexit.register
    def show() -> None:
        try:
            show_open_figures()
        except Exception as error:  # Python would print it, and still exit with 0.
            sys.excepthook(type(error), error.with_traceback(None), None)
            os._exit(1)

    before_next_part.append(show_open_figures)
    return True


def watch_plotly() -> bool:
    """Plotly would open a browser, or silently show nothing. False until it has loaded."""
    figure: Any = getattr(sys.modules.get("plotly.basedatatypes"), "BaseFigure", None)
    if figure is not None and can_display():
        figure.show = lambda *_, **__: _display({"application/vnd.plotly.v1+json": {}}, {})
    return figure is not None


def show_open_figures() -> None:
    """Show those that are new, or have changed since they were last shown."""
    helpers = sys.modules.get("matplotlib._pylab_helpers")
    managers = helpers.Gcf.get_all_fig_managers() if helpers else []
    for manager in sorted(managers, key=lambda manager: manager.num):
        if manager.canvas.figure.stale or manager.canvas.figure not in _shown:
            _show_figure(manager.canvas.figure)


def displayhook(value: object) -> None:
    """Show a value as a notebook shows a cell's last expression.

    A session imports this by name. A `>>>` prompt calls it too, and must get plain text.
    """
    if value is None or sys._getframe(1).f_globals.get("displayhook") is not displayhook:
        sys.__displayhook__(value)
        return
    if _is_artist(value):
        # The figure stands for it.
        if isinstance(value, sys.modules["matplotlib.figure"].Figure):
            _show_figure(value, again=True)
    elif can_display() and (forms := _rich_forms(value)):
        _display(forms if "text/plain" in forms else {**forms, "text/plain": repr(value)}, {})
    else:
        sys.__displayhook__(value)
    vars(builtins)["_"] = value


def _is_ours_to_show() -> bool:
    """In a kernel, Jupyter's own backends show their figures themselves."""
    if not in_kernel:
        return can_display()
    return not any(name in sys.modules["matplotlib"].get_backend() for name in _JUPYTER_BACKENDS)


def _show_figure(figure: Any, *, again: bool = False) -> None:
    if not _is_ours_to_show() or not (figure.axes or len(figure.get_children()) > 1):
        return
    file = io.BytesIO()
    options = {"format": "png", "bbox_inches": "tight", "metadata": {"Software": None}}
    figure.savefig(file, dpi=_DOTS_PER_INCH, **options)
    png, figure.stale = file.getvalue(), False
    if again or _shown.get(figure) != png:
        _shown[figure] = png
        width, height = (int.from_bytes(png[at : at + 4], "big") // _DENSITY for at in (16, 20))
        _display({"image/png": png}, {"image/png": {"width": width, "height": height}})


def _is_artist(value: object) -> bool:
    """What plotting functions return: artists, alone or in a list or tuple."""
    if isinstance(value, list | tuple):
        return bool(value) and _is_artist(value[-1]) and not isinstance(value[0], str)
    return "matplotlib.figure" in sys.modules and isinstance(
        value, sys.modules["matplotlib.artist"].Artist
    )


def _rich_forms(value: Any) -> dict[str, Any]:
    """By IPython's protocol. A bundle may also hold data, such as Plotly's."""
    bundle = _form(value, "_repr_mimebundle_", include=None, exclude=None)
    forms = dict(bundle) if isinstance(bundle, dict) else {}
    for kind, method in _METHODS.items():
        data = forms.get(kind) or _form(value, method)
        forms[kind] = data if isinstance(data, str | bytes) or kind.endswith("json") else None
    return {kind: data for kind, data in forms.items() if data}


def _form(value: Any, name: str, **arguments: None) -> Any:
    """None if the object lacks that form. Any other error fails the run, as in a notebook."""
    try:
        # A class has only its instances' methods, and a mock claims to have any.
        is_real = not (isinstance(value, type) or hasattr(value, "_kerneldocs_absent_"))
        method = getattr(value, name, None) if is_real else None
    except Exception:  # Some objects refuse an unknown attribute with another error.
        return None
    try:
        given = method(**arguments) if callable(method) else None
    except NotImplementedError:
        return None
    return given[0] if isinstance(given, tuple) and given else given  # The second is metadata.


def _display(forms: dict[str, Any], metadata: dict[str, Any]) -> None:
    for kind, data in forms.items():
        if isinstance(data, bytes):
            is_binary = not kind.startswith(("text/", "image/svg"))
            forms[kind] = (binascii.b2a_base64(data, newline=False) if is_binary else data).decode()
    if in_kernel:
        in_kernel(forms, metadata)
    else:
        Outputs().display({"output_type": "display_data", "data": forms, "metadata": metadata})
