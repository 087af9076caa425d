"""Finds the commands of a script whose failure a shell would pass over: those before `|` or `&&`.

`set -o pipefail` would change what a script does, and fail a program that `head` cuts off. So each
such command is given a check of its own. scripts/prelude.bash defines that check.
"""

import re
import shlex
from collections.abc import Iterator

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_CHAINS = {"list", "pipeline", "redirected_statement", "heredoc_redirect", "negated_command"}
_CONDITIONALS = {"if_statement", "elif_clause", "while_statement"}
# For these commands, the status 1 is an answer and no failure.
_QUESTION = (
    rb"\[|\(\(|\$\w+$|(?:test|[efpz]?grep|rg|diff|cmp|which|command|type|hash|read|let|expr)\s"
)
_READS_STATUS = re.compile(rb"\$\{?(?:\?|_\b|PIPESTATUS)")
# These tell of their own shell, which a check would change, or are meant to find nothing.
_UNCHECKED = re.compile(rb"(?:jobs|trap|declare|typeset|set)\b|(?:ls|find|cat) .*2> */dev/null")


def checked_script(text: str) -> str:
    """The script with those checks. Each command stays on its line."""
    if re.search(r"\b(?:declare|typeset) +-f", text):
        return text  # It prints its own functions.
    script = bytearray(text.encode(errors="replace"))
    tree = Parser(Language(tree_sitter_bash.language())).parse(bytes(script))
    # A function of the script's own may answer a question too.
    functions = (rb"%s\b" % name for name in re.findall(rb"(\w+) *\(\) *\{", script))
    question = re.compile(rb"(?:^|[\s;(/])(?:%s)" % b"|".join([_QUESTION, *functions]))
    for at, added in sorted(_insertions(tree.root_node, question), reverse=True):
        # After `set +e`, a script looks after its failures itself.
        if (
            re.findall(rb"(?m)(?:^|[;(]) *set +([-+])[a-z]*e", b"set -e\n" + script[:at])[-1]
            == b"-"
        ):
            script[at:at] = added.encode()
    return script.decode()


def _insertions(node: Node, question: re.Pattern[bytes]) -> Iterator[tuple[int, str]]:
    inner = node.children
    if node.type in _CHAINS:
        inner = list(_flattened(node))
        kinds, after = [each.type for each in inner], node.next_named_sibling
        is_handled = _READS_STATUS.search(_text(node) + _text(after)) or "!" in kinds
        if is_handled or node.has_error or _text(node.next_sibling) == b"&":
            return
        # What stands before `||` is allowed to fail.
        inner = inner[max((n + 1 for n, kind in enumerate(kinds) if kind == "||"), default=0) :]
        # The last command of a function gives its status to the caller.
        owner = node.parent and node.parent.parent
        is_returned = not after and owner and owner.type == "function_definition"
        words: list[Node] = []
        for each in inner:
            if each.type in ("|", "|&", "&&"):
                is_exempt = _UNCHECKED.match(b" ".join(map(_text, words)))
                if words and not (is_exempt or (is_returned and each.type == "&&")):
                    yield from _check(words[0], each, question)
                words = []
            elif each.type != "comment":
                words.append(each)
    elif node.type in _CONDITIONALS:
        kinds = [each.type for each in inner]
        inner = inner[next((n for n, k in enumerate(kinds) if k in ("then", "do_group")), 0) :]
    for each in inner:
        yield from _insertions(each, question)


def _flattened(node: Node) -> Iterator[Node]:
    """A chain's commands and operators in order, since the grammar nests them unlike bash."""
    for child in node.children:
        yield from _flattened(child) if child.type in _CHAINS else [child]


def _check(command: Node, operator: Node, question: re.Pattern[bytes]) -> Iterator[tuple[int, str]]:
    timer = re.match(rb"(?:time +(?:-p +)?)?", _text(command))
    text = _text(command)[timer.end() if timer else 0 :]
    name = shlex.quote(text.split(b"\n")[0].decode()[:60])
    check = f"{{ _kerneldocs_check {name} {int(bool(question.search(text)))}; }} 2>/dev/null"
    start = command.end_byte - len(text)
    if operator.type == "&&":
        yield from ((start, "{ "), (operator.start_byte, f" || {check}; }} "))
    else:
        # Here `||` would turn off `set -e` inside the command.
        opening = f"{{ {{ trap {shlex.quote(check)} EXIT; }} 2>/dev/null; "
        closing = " 2>&1; } " if operator.type == "|&" else "; } "
        yield from ((start, opening), (operator.start_byte, closing))


def _text(node: Node | None) -> bytes:
    return (node.text or b"") if node else b""
