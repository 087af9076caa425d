"""One Markdown page's fences, as snippets and directives."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from kerneldocs.find.defaults import Defaults, with_defaults
from kerneldocs.find.fences import Fence, front_matter_lines, our_fences
from kerneldocs.find.found import Found
from kerneldocs.find.headers import DIRECTIVES, Header, options_of, split_header
from kerneldocs.find.options import OPTIONS, Options
from kerneldocs.find.regions import MarkedSource, excerpt, take_markers
from kerneldocs.find.sessions import join
from kerneldocs.find.sources import SourceFiles
from kerneldocs.find.transcripts import read_transcript
from kerneldocs.languages import registry
from kerneldocs.languages.language import Language
from kerneldocs.model.errors import Location, UserError, suggestion
from kerneldocs.model.program import Program
from kerneldocs.model.snippet import Directive, Display, LineMap, Snippet, Step

if TYPE_CHECKING:
    from kerneldocs.find.namespace import Namespace

_NAMING_OPTIONS = {"file", "session", "name"}
_NOT_FOR_TRANSCRIPTS = {"file", "show", "table", "chart", "output", "changes"}


@dataclass(frozen=True)
class _Block:
    """One fence of a session."""

    snippet: Snippet
    source: MarkedSource
    inputs: tuple[str, ...]


class PageReader:
    def __init__(
        self,
        recordings: str,
        line_map: LineMap,
        files: SourceFiles,
        defaults: Defaults,
        namespace: "Namespace | None" = None,
    ) -> None:
        """`recordings` is the folder of its inline snippets. `line_map` places its text."""
        self._recordings, self._name, self._places = recordings, line_map.file, line_map.places
        self._files, self._defaults, self._namespace = files, defaults, namespace
        self.found = Found()
        # The header and place of each fence, in order.
        self.fences: list[tuple[str, Location]] = []
        self._named: dict[str, Location] = {}
        self._unnamed = 0
        self._sessions: dict[str, list[_Block]] = defaultdict(list)

    def locate(self, line: int) -> Location:
        return self._places[line - 1] if self._places else Location(self._name, line)

    def read(self, text: str, *, guess: bool) -> None:
        for fence in our_fences(text.split("\n"), front_matter_lines(text), guess=guess):
            where, header = self.locate(fence.line), split_header(fence.header)
            self.fences.append((fence.header, where))
            # A fence with a typo keeps its number, or the next would take its recording.
            keys = {key for key, _ in header.options}
            self._unnamed += header.language not in DIRECTIVES and not keys & _NAMING_OPTIONS
            with self.found.noting_problems(where):
                if not fence.closed:
                    raise UserError("this fence is never closed; end it with the same marker")
                if directive := _directive(where, header, fence):
                    self.found.directives.append(directive)
                else:
                    self._add_snippet(where, header, fence)
        for blocks in self._sessions.values():
            with self.found.noting_problems(blocks[0].snippet.location):
                self.found.snippets += self._session(blocks)

    def _add_snippet(self, where: Location, header: Header, fence: Fence) -> None:
        given = options_of(header, OPTIONS)
        language = _language(header, given)
        options = Options(with_defaults(given, self._defaults, language))
        file, session = options.text("file"), options.identifier("session")
        begun = self._sessions.get(session or "")
        if begun and "session" not in given and begun[0].snippet.program.language != language.name:
            session = f"{session}-{language.name}"  # A default gives each language its own.
        if session and (not language.can_be_joined or file or "name" in given):
            raise UserError(
                "session joins inline Python blocks or transcripts; it goes without file and name"
            )
        if language.is_shell and not options.stderr(by_default=True):
            raise UserError("a shell's stderr is part of its output; hide it with 2>/dev/null")
        if language.prompts:
            first, steps = self._transcript(language, given, fence)
        else:
            first, steps = self._sources(language, file, fence), ()
        flags, args, inputs = map(options.words, ("flags", "args", "inputs"))
        gathered = self._files.gather(language, first, flags, args, inputs)
        code = excerpt(options.text("show"), first if session else gathered.sources)
        if line := "" if file else self._imports(language, first[0], steps, session):
            from kerneldocs.find.namespace import with_first_line

            is_own = code is None or code.source == first[0].source
            first[0], shifted, steps = with_first_line(line, first[0], code, steps, where)
            code = shifted if is_own else code
            gathered = self._files.gather(language, first, flags, args, inputs)
        changes = options.text("changes")
        name = options.identifier("name")
        display = Display(
            code=code,
            output=options.output(),
            table=options.table(),
            title=options.text("title"),
            linenums=options.matching("linenums", r"\d+( +\d+){0,2}", "1"),
            hl_lines=options.matching("hl_lines", r"\d+(-\d+)?( +\d+(-\d+)?)*", "2 5-7"),
            changes_from=self._named_files(language, changes)[0].source if changes else None,
            classes=header.classes,
            chart=options.chart(),
            images=options.images(),
            alt=options.text("alt"),
            stderr=options.stderr(by_default=language.name == "pycon"),
            name=name or session,
        )
        if file:
            program = gathered.program
            path = program.folder if language.name == "cmake" else program.main.path
            # A file outside the snippets folder must not lead its recording out too.
            recording = f"files/{self._files.name_from_base(path)}".replace("/..", "/__")
        elif session in self._sessions:
            recording = self._sessions[session][0].snippet.recording
        else:
            recording = self._claim(session or name or str(self._unnamed), where)
        run, comparison = options.run(), options.comparison()
        snippet = Snippet(
            where, gathered.program, recording, run, comparison, display, gathered.line_maps
        )
        snippet = replace(snippet, steps=steps)
        if session:
            self._sessions[session].append(_Block(snippet, first[0], inputs))
        else:
            program = _with_steps(snippet.program, [snippet])
            self.found.snippets.append(_emulable(replace(snippet, program=program)))

    def _imports(
        self, language: Language, main: MarkedSource, steps: tuple[Step, ...], session: str | None
    ) -> str:
        if self._namespace is None or language.lexer != "python":
            return ""
        blocks = [
            (each.source, each.snippet.steps) for each in self._sessions.get(session or "", ())
        ]
        *earlier, own = (
            [step.command for step in commands] or [marked.source.text]
            for marked, commands in (*blocks, (main, steps))
        )
        before = [piece for block in earlier for piece in block]
        return self._namespace.first_line(own, before, session)

    def _transcript(
        self, language: Language, given: dict[str, str | None], fence: Fence
    ) -> tuple[list[MarkedSource], tuple[Step, ...]]:
        if option := next((key for key in given if key in _NOT_FOR_TRANSCRIPTS), None):
            plain = "bash" if language.is_shell else "python"
            raise UserError(
                f"a transcript shows each command with its output, and takes no {option}; "
                f"remove that, or write `{plain} run`"
            )
        path = self._files.path_of(f"main{language.suffixes[0]}")
        numbered = enumerate(fence.body, fence.line + 1)
        main, steps = read_transcript(language, path, self.locate, numbered)
        return [self._placed(main)], steps

    def _sources(self, language: Language, file: str | None, fence: Fence) -> list[MarkedSource]:
        has_body = any(line.strip() for line in fence.body)
        if file and has_body:
            raise UserError("this fence has both a file and a body; empty it, or remove file")
        if file:
            return self._named_files(language, file)
        if language.name == "cmake":
            raise UserError('a cmake snippet is a project folder; name it with file="folder"')
        path = self._files.path_of(f"main{language.suffixes[0]}")
        main = take_markers(path, self._name, enumerate(fence.body, fence.line + 1))
        if not main.source.text:
            raise UserError('this fence is empty; write code in it, or add file="path"')
        return [self._placed(main)]

    def _placed(self, main: MarkedSource) -> MarkedSource:
        return replace(main, line_map=LineMap(self._name, main.line_map.lines, self._places))

    def _named_files(self, language: Language, name: str) -> list[MarkedSource]:
        path = self._files.path_of(name)
        is_project = language.name == "cmake"
        return self._files.cmake_project(path) if is_project else [self._files.file(path)]

    def _claim(self, name: str, where: Location) -> str:
        first = self._named.setdefault(name.casefold(), where)
        if first != where:
            raise UserError(f"the name {name!r} is taken by line {first.line}; choose another")
        return f"{self._recordings}/{name}"

    def _session(self, blocks: list[_Block]) -> list[Snippet]:
        snippets = [block.snippet for block in blocks]
        for snippet in snippets[:-1]:
            if snippet.run.expect & {"failure", "compile-error"}:
                message = "the program would end here, before the session's later blocks"
                raise UserError(f"{message}; move this block to the end", snippet.location)
        images = [name for snippet in snippets for name in snippet.display.images]
        if len(set(images)) < len(images):
            raise UserError(
                "two blocks of this session show the same image, which is read only when the "
                "program ends; write a file for each"
            )
        language = registry.language_of(snippets[0].program)
        for snippet in snippets:
            if snippet.program.language != language.name:
                message = (
                    f"this session began as `{language.name} run`; "
                    "write this block the same way, or give it another session"
                )
                raise UserError(message, snippet.location)
        joined = join([block.source for block in blocks], echo=not language.prompts)
        gathered = self._files.gather(
            language,
            [joined.main],
            _agreed(snippets, "flags", [each.program.flags or None for each in snippets]) or (),
            _agreed(snippets, "args", [each.program.args or None for each in snippets]) or (),
            tuple(name for block in blocks for name in block.inputs),
        )
        program = replace(gathered.program, part_starts=joined.part_starts)
        program = _with_steps(program, snippets, joined.lines)
        checks = all(snippet.run.checks for snippet in snippets)
        expect = frozenset().union(*(snippet.run.expect for snippet in snippets))
        smaller = _agreed(snippets, "emulator_args", [each.run.emulator_args for each in snippets])
        needs = [
            ("gpu",) if s.run.needs_gpu else ("cpu",) if s.run.needs_cpu else None for s in snippets
        ]
        needs_cpu = _agreed(snippets, "needs", needs) == ("cpu",)
        first_faulty = next((part for part, each in enumerate(snippets) if each.run.expect), None)
        parts = []
        for part, snippet in enumerate(snippets):
            code = snippet.display.code and joined.placed(part, snippet.display.code)
            run = replace(snippet.run, checks=checks, expect=expect)
            run = replace(run, emulator_args=smaller, needs_cpu=needs_cpu)
            snippet = replace(snippet, run=run, display=replace(snippet.display, code=code))
            snippet = replace(snippet, program=program, line_maps=gathered.line_maps)
            parts.append(_emulable(replace(snippet, part=part, faulty_part=first_faulty)))
        return parts


def _with_steps(
    program: Program, blocks: list[Snippet], lines: tuple[tuple[int, ...], ...] = ((1,),)
) -> Program:
    """`lines` has, for each block, the program's line for each of its own."""
    placed = zip(blocks, lines, strict=True)
    starts = tuple(own[0] - 1 + step.start for block, own in placed for step in block.steps)
    steps = (step for block in blocks for step in block.steps if program.language == "pycon")
    raising = tuple(number for number, step in enumerate(steps) if step.exception is not None)
    return replace(program, step_starts=starts, may_raise=raising)


def _agreed(
    blocks: list[Snippet], option: str, given: Sequence[tuple[str, ...] | None]
) -> tuple[str, ...] | None:
    """The flags or args of a session, which any of its blocks may give."""
    giving = [block for block, value in zip(blocks, given, strict=True) if value is not None]
    values = [value for value in given if value is not None]
    for block, value in zip(giving, values, strict=True):
        if value != values[0]:
            raise UserError(
                f"a session is one program, and line {giving[0].location.line} gives it other "
                f"{option}; keep them on one block",
                block.location,
            )
    return values[0] if values else None


def _language(header: Header, given: dict[str, str | None]) -> Language:
    if "run" not in given:
        raise UserError(
            "this fence looks meant to run; write `run` after the language and a space. "
            "If it is another tool's, set missing_run: ignore"
        )
    if (given["run"] or "run").lower() not in ("run", "true", "yes", "on", "1"):
        raise UserError("run takes no value; write a bare `run`, or remove it with its options")
    if not header.language:
        raise UserError("the language comes first, as in ```cuda run")
    if language := registry.named(header.language):
        return language
    hint = suggestion(header.language, sorted(each.name for each in registry.languages()))
    raise UserError(f"cannot run the language {header.language!r}; {hint}")


def _emulable(snippet: Snippet) -> Snippet:
    program = snippet.program
    # Any library outside Python's own may turn out to use CuPy.
    libraries = program.gpu_libraries or program.imports - sys.stdlib_module_names
    language = registry.language_of(program)
    may_use_cuda = libraries or language.is_shell or "nvcc" in program.main.text
    is_emulated = language.is_emulated and may_use_cuda
    if not is_emulated and snippet.run.needs_emulator:
        message = "counts, maps and findings exist only for cuda snippets and CuPy or Numba kernels"
        raise UserError(f"{message}; remove the option", snippet.location)
    if not is_emulated and snippet.run.emulator_args is not None:
        raise UserError("the emulator never runs this snippet; use args", snippet.location)
    return snippet


def _directive(where: Location, header: Header, fence: Fence) -> Directive | None:
    if header.language == "exercise":
        if (folder := Options(options_of(header, ("folder",))).text("folder")) is None:
            raise UserError('name the exercise\'s folder, as in folder="exercises/guard"')
        return Directive(where, "exercise", folder)
    if header.language in DIRECTIVES:
        options_of(header, ())
        return Directive(where, header.language, body="".join(f"{line}\n" for line in fence.body))
    return None
