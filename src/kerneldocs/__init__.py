"""Run the GPU snippets of a Markdown site and put their real output on the page."""

__version__ = "0.3.0"
__all__ = ["Finding", "Language", "Origin", "Output", "Result", "run"]

# Every Python snippet imports a part of this package, so nothing loads until it is asked for.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from kerneldocs.languages.language import Language
    from kerneldocs.model.emulation import Finding
    from kerneldocs.model.result import Origin, Output, Result
    from kerneldocs.workflows.run import run

_MODULES = {
    "Finding": "model.emulation",
    "Language": "languages.language",
    "Origin": "model.result",
    "Output": "model.result",
    "Result": "model.result",
    "run": "workflows.run",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(__import__(f"{__name__}.{_MODULES[name]}", fromlist=[name]), name)
