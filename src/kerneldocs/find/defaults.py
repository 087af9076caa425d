"""The options that a page's front matter, or a `.meta.yml` above it, gives to all its fences."""

import functools
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from kerneldocs.find.fences import front_matter_lines
from kerneldocs.find.options import Options
from kerneldocs.languages.language import Language
from kerneldocs.model.errors import Location, UserError, suggestion
from kerneldocs.model.settings import Settings
from kerneldocs.system.storage import read_text

# None takes back what a folder above has set.
Defaults = Mapping[str, str | None]
_KEY, _NAMES = "kerneldocs", ("needs", "timeout", "tolerance", "session")
_HAS_KEY = re.compile(rf"""(?:^|[{{,]) *["']?{_KEY}["']? *:""", re.M | re.I)


class PageDefaults:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._of_folder = functools.cache(self._read_folder)

    def of(self, name: str, path: str, text: str = "") -> Defaults:
        """`path` is the page's under the docs folder. The nearest default wins."""
        own = "\n".join(text.split("\n")[: max(front_matter_lines(text) - 1, 0)])
        return {**self._of_folder(PurePosixPath(path).parent), **_read(name, own)}

    def _read_folder(self, folder: PurePosixPath) -> Defaults:
        file = Path(self._settings.docs, folder, self._settings.meta_file)
        name = self._settings.name_of(file)
        above = self._of_folder(folder.parent) if folder.parts else {}
        return {**above, **_read(name, read_text(file, name) if file.is_file() else "")}


def with_defaults(
    given: Mapping[str, str | None], defaults: Defaults, language: Language
) -> dict[str, str | None]:
    """A default gives way wherever the fence could not have that option."""
    usable = {key: value for key, value in defaults.items() if value is not None}
    if not language.can_be_joined or given.keys() & {"file", "name"}:
        usable.pop("session", None)
    if usable.get("needs", "").lower() == "gpu":
        run = Options(given).run()
        if run.needs_emulator or run.emulator_args is not None:
            del usable["needs"]
    return {**usable, **given}


def _read(name: str, text: str) -> Defaults:
    if not _HAS_KEY.search(text):
        return {}
    import yaml  # `kerneldocs run` needs none.

    try:
        # Its nodes know their lines, and keep 1e-6 and 60 as they were typed.
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        where = Location(name, error.problem_mark.line + 1 if error.problem_mark else 1)
        raise UserError(f"this is not valid YAML ({error.problem}); mend it", where) from error
    except yaml.YAMLError as error:
        raise UserError("this is not valid YAML; remove its control characters") from error
    pairs = root.value if isinstance(root, yaml.MappingNode) else ()
    ours = next((value for key, value in pairs if str(key.value).lower() == _KEY), None)
    has_strays = any(key.value in _NAMES for key, _ in pairs)  # They have lost their indent.
    if ours is None or (ours.tag.endswith(":null") and not has_strays):
        return {}
    if not isinstance(ours, yaml.MappingNode):
        message = f"{_KEY} takes names and values; indent `timeout: 60` or the like under it"
        raise UserError(message, Location(name, ours.start_mark.line + 1))
    defaults = {}
    for key, value in ours.value:
        where, option = Location(name, key.start_mark.line + 1), str(key.value)
        if option not in _NAMES:
            raise UserError(f"{option!r} can have no default; {suggestion(option, _NAMES)}", where)
        if not isinstance(value, yaml.ScalarNode):
            raise UserError(f"{option} takes one value, as on a fence", where)
        is_off = value.tag.endswith(":null") or value.value.lower() == "false"
        defaults[option] = None if is_off else value.value
        try:
            options = Options({option: value.value} if defaults[option] is not None else {})
            _ = options.run(), options.comparison(), options.identifier("session")
        except UserError as error:
            raise error.placed(where) from None
    return defaults
