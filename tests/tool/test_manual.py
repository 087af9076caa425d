"""The manual and the README, held against the code."""

import re
import shutil
import subprocess
from pathlib import Path

import yaml

from kerneldocs.adapters.cli import main
from kerneldocs.adapters.site import PluginConfig
from kerneldocs.find.options import OPTIONS
from kerneldocs.system.process import PASSED_VARIABLES
from support.project import fence
from support.tools import require

REPOSITORY = Path(__file__).parents[2]


def manual(page):
    return (REPOSITORY / "docs/manual" / f"{page}.md").read_text("utf-8")


def test_every_option_setting_and_variable_is_in_the_manual():
    names = [*OPTIONS, *PluginConfig(), *PASSED_VARIABLES]
    assert [name for name in names if f"`{name}" not in manual("options")] == []


def test_every_command_and_flag_is_in_the_manual():
    flags = {
        flag for c in main.commands.values() for p in c.params for flag in p.opts if "--" in flag
    }
    words = [*(f"kerneldocs {name}" for name in main.commands), *flags]
    assert [word for word in words if word not in manual("commands")] == []


def test_the_manuals_examples_work_when_copied_into_an_empty_site(project):
    """The exercise, the added language and the CI files have tests of their own."""
    copied = 0
    for page in ("index", "snippets", "figures"):
        markdown = []
        for _, header, text in re.findall(r"^(`{3,})(.*?)\n(.*?)^\1$", manual(page), re.M | re.S):
            if header.startswith("markdown"):
                markdown.append(f"{text}\n")
            elif title := re.fullmatch(r'\w+ title="(.*)"', header):
                project.write(title[1], text)
        project.page(*markdown, name=page)
        copied += len(re.findall(r"^```\w+ run", "".join(markdown), re.M))
    assert f"{copied} snippets" in project.build("--strict").passed().text
    file = "snippets/manual/fill.cu"
    assert (project.root / file).read_text() == (REPOSITORY / file).read_text()


def test_the_manuals_library_works_as_it_is_written(project):
    blocks = re.findall(r'^(`{3,})\w+ title="(.*?)"\n(.*?)^\1$', manual("libraries"), re.M | re.S)
    for _, name, text in blocks:
        project.write(name, text)
    assert "2 snippets" in project.build("--strict").passed().text
    assert project.texts(".kd-snippet td") == ["64", "16", "256", "4"]


def test_the_readme_shows_what_its_snippet_prints(project):
    readme = (REPOSITORY / "README.md").read_text("utf-8")
    header, body = re.search(r"^```(cuda run.*?)\n(.*?)^```$", readme, re.M | re.S).groups()
    project.page(fence(header, body))
    project.build().passed()
    rows = [
        [cell.get_text() for cell in row.select("th, td")] for row in project.html().select("tr")
    ]
    shown = [f"| {' | '.join(row)} |" for row in rows]
    assert len(shown) > 1
    assert [line for line in shown if line not in readme.split("\n")] == []
    assert project.texts(".kd-label")[0] in readme


def test_the_manuals_workflows_pass_actionlint(tmp_path):
    require(shutil.which("actionlint"), "needs actionlint")
    pattern = r'```yaml title=".github/workflows/(.*?)"\n(.*?)```'
    workflows = re.findall(pattern, manual("ci") + manual("remote"), re.S)
    assert len(workflows) == 2
    for name, text in workflows:
        (tmp_path / name).write_text(text)
        subprocess.run(["actionlint", name], cwd=tmp_path, check=True)


def test_no_pull_request_can_start_a_job_on_our_own_machine():
    workflows = [
        yaml.safe_load(f.read_bytes()) for f in (REPOSITORY / ".github/workflows").iterdir()
    ]
    on_our_machine = [
        workflow
        for workflow in workflows
        if any("self-hosted" in job["runs-on"] for job in workflow["jobs"].values())
    ]
    # YAML reads the key `on` as true.
    assert [list(workflow[True]) for workflow in on_our_machine] == [["workflow_dispatch"]]
