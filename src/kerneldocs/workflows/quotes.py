"""Chooses the result that a value in prose comes from. A measurement comes only from a GPU."""

from kerneldocs.model.result import Origin, Result
from kerneldocs.model.snippet import Quote, Snippet
from kerneldocs.render.values import quoted_value, varies_covers
from kerneldocs.workflows.devices import RunOwed, record_command
from kerneldocs.workflows.site import Site


class NotMeasuredYet(RunOwed):
    """Prose quotes a measurement that no GPU has made of this code."""


def value_of(quote: Quote, snippet: Snippet, shown: Result, site: Site) -> tuple[str, Origin]:
    """`shown` is the result under the fence. Raises UserError if the pattern does not fit."""
    source = shown
    if _is_emulated_measurement(quote, snippet, shown, site):
        if (on_gpu := site.recordings.fresh_gpu(snippet)) is None:
            if snippet.run.emulator_args is None:
                quoted_value(quote, shown)  # A typo should not wait for a GPU to show.
            raise NotMeasuredYet(
                f"`{quote.span}` is not measured yet: it is a time or varies, so only a GPU can "
                f"give it. On a machine with one, run: {record_command(snippet, ' --device gpu')}",
                quote.location,
            )
        source = on_gpu
    return quoted_value(quote, source), source.origin


def _is_emulated_measurement(quote: Quote, snippet: Snippet, shown: Result, site: Site) -> bool:
    if shown.origin.saw_gpu or not (snippet.may_use_gpu and shown.gpu_libraries):
        return False
    if site.measures_time(snippet, shown):
        return True
    varying = {each.comparison.varies for each in site.groups[snippet.recording]}
    return any(varies_covers(quote, shown, each) for each in filter(None, varying))
