"""An IPython extension that ends a cell at a `!` command that fails.

Jupyter goes on, so after a failed `!nvcc` the next line would run an older program.
"""

from typing import Any

from kerneldocs.languages.scripts import monitor

# What a shell exits with when it cannot find a command.
_NOT_FOUND = 127


class CommandFailed(Exception):
    pass


def load_ipython_extension(shell: Any) -> None:
    system = shell.system

    def checked(command: str) -> None:
        system(command)
        status = shell.user_ns.get("_exit_code")
        # In a notebook without CUDA, only a missing command counts.
        if status == _NOT_FOUND or (status and monitor.current.count("tool")):
            raise CommandFailed(f"`{command.strip()}` exited with status {status}")

    shell.system = checked
