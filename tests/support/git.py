"""A real git repository, for merges."""

import os
import subprocess


def git(folder, *words, check=True):
    """Its exit status. The user's own settings play no part."""
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    variables = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    ran = subprocess.run(["git", *identity, *words], cwd=folder, env=variables, capture_output=True)
    assert not (check and ran.returncode), ran
    return ran.returncode


def commit(folder):
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message", "Save")
