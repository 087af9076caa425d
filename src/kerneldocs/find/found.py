"""All that the finder has found in a site."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from kerneldocs.find.defaults import Defaults
from kerneldocs.model.errors import Location, UserError
from kerneldocs.model.snippet import Directive, Snippet


@dataclass
class Found:
    snippets: list[Snippet] = field(default_factory=list)
    directives: list[Directive] = field(default_factory=list)
    problems: list[UserError] = field(default_factory=list)
    # The names of the notebooks that are shown with their saved outputs.
    saved_notebooks: set[str] = field(default_factory=set)
    # Of those problems, the ones that leave a whole page unread, by the page's name.
    unreadable: dict[str, UserError] = field(default_factory=dict)
    # The header and place of each fence of ours, in order, by the page's name.
    fences: dict[str, list[tuple[str, Location]]] = field(default_factory=dict)
    # By the page's name: the defaults of its fences, and the names of its sessions.
    defaults: dict[str, Defaults] = field(default_factory=dict)
    sessions: dict[str, set[str]] = field(default_factory=dict)
    # The name of the page that shows it, by the place of a fence or problem in a passage.
    shown_on: dict[Location, str] = field(default_factory=dict)
    # The files that `--8<--` brought in, from the site's root.
    included: set[str] = field(default_factory=set)

    def add(self, part: "Found") -> None:
        """Take over what was found in one text."""
        self.snippets += part.snippets
        self.directives += part.directives
        self.problems += part.problems
        self.included |= part.included

    def places(self, where: Location | None) -> Iterator[Location]:
        """By which a user can name a fence: its own line, and the page that shows it."""
        if where:
            yield where
            yield Location(self.shown_on.get(where, where.file), 0)

    @contextmanager
    def noting_problems(self, where: Location) -> Iterator[None]:
        """One bad fence must not hide the next."""
        try:
            yield
        except UserError as error:
            inner = error.where is not None and error.where.file != where.file
            self.problems.append(UserError(str(error), where) if inner else error.placed(where))
