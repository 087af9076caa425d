"""`kerneldocs new`, and a pull request played through the workflow that it writes."""

import json
import re
import shlex

import pytest
import yaml

from kerneldocs.adapters.commands.new import TEMPLATE, git_address, new_site
from kerneldocs.model.errors import UserError
from support.pretend_card import LABEL
from support.project import fence

WORKFLOW = ".github/workflows/docs.yml"


def play(project, event):
    """Run its commands as GitHub would. Gives how the workflow ended, and the job's summary."""
    workflow = yaml.safe_load((project.root / WORKFLOW).read_text())
    assert event in workflow[True]  # YAML reads the key `on` as true.
    build, deploy = workflow["jobs"]["build"], workflow["jobs"]["deploy"]
    summary = project.write("../summary.md", "")
    variables = {**build["env"], "GITHUB_STEP_SUMMARY": str(summary)}

    def is_due(part):
        return (
            "if" not in part
            or re.fullmatch(r"github.event_name == '(\w+)'", part["if"])[1] == event
        )

    for step in filter(is_due, build["steps"]):
        words = shlex.split(step.get("run", ""))
        if words and words[0] != "pip" and project.run(*words, **variables).code:
            return f"failed at {step['run']}", summary.read_text()
    assert deploy["needs"] == "build"
    return "deployed" if is_due(deploy) else "green", summary.read_text()


def test_a_pull_request_from_someone_with_no_gpu(project, card):
    project.write(WORKFLOW, (TEMPLATE / WORKFLOW).read_text())
    code = "import cupy\nprint(cupy.arange(3).sum())"
    project.page("# Sums\n\n", fence('python run needs="gpu"', code))
    project.command("record", **card).passed()

    project.edit("docs/index.md", "arange(3)", "arange(5)")
    outcome, summary = play(project, "pull_request")
    assert outcome == "green"
    assert "1 GPU run owed" in summary and "docs/index.md:3\n" in summary
    assert project.texts(".kd-label") == ["Not run yet"]
    assert play(project, "push") == ("failed at kerneldocs status --check --device gpu", summary)

    project.run(*shlex.split(summary.splitlines()[-1]), **card).passed()
    assert play(project, "push") == ("deployed", "")
    assert project.outputs() == ["10"]
    assert project.texts(".kd-label")[0].startswith(f"Recorded on {LABEL}")


def test_the_manual_shows_the_same_workflow():
    manual = (TEMPLATE.parents[2] / "docs/manual/ci.md").read_text("utf-8")
    assert f'```yaml title="{WORKFLOW}"\n{(TEMPLATE / WORKFLOW).read_text()}```' in manual


def test_a_new_site_records_itself_and_says_what_is_left_to_do(tmp_path, monkeypatch, capsys):
    (tmp_path / ".git").mkdir()
    monkeypatch.setenv("KERNELDOCS_DEVICE", "cpu")
    assert new_site(folder := tmp_path / "my: #1 site") == 0
    assert "5,25" in (folder / "snippets/recordings/pages/index/squares.toml").read_text()
    assert (folder / "requirements.txt").read_text().startswith("kerneldocs[pytest] @ git+")
    said = capsys.readouterr().out
    assert f"cd '{folder}'" in said and "only at a repository's root" in said
    assert "deploys only once a GPU has recorded" in said


@pytest.mark.parametrize("name", ["docs/index.md", "docs", ".gitignore", "zensical.toml"])
def test_it_overwrites_nothing(tmp_path, name):
    (own := tmp_path / name).parent.mkdir(exist_ok=True)
    own.write_text("mine")
    with pytest.raises(UserError, match=f"/{name} would be in the way"):
        new_site(tmp_path)
    assert [file.read_text() for file in tmp_path.rglob("*") if file.is_file()] == ["mine"]


def test_with_no_compiler_it_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("KERNELDOCS_CXX", "no-such-compiler")
    with pytest.raises(UserError, match="install g\\+\\+"):
        new_site(tmp_path / "site")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("origin", "address"),
    [
        ({"url": "https://me:secret@example.org:8/k.git"}, "https://example.org:8/k.git@abc"),
        ({"url": "https://secret@example.org/k?token=secret"}, "https://example.org/k@abc"),
        ({"url": "ssh://git:secret@example.org/k"}, "ssh://git@example.org/k@abc"),
        ({"url": "file:///a%20b", "subdirectory": "k"}, "file:///a%20b@abc#subdirectory=k"),
    ],
)
def test_requirements_name_the_commit_and_no_credentials(origin, address):
    assert (
        git_address(json.dumps({**origin, "vcs_info": {"vcs": "git", "commit_id": "abc"}}))
        == address
    )


@pytest.mark.parametrize("direct_url", [None, '{"url": "file:///k.whl", "archive_info": {}}'])
def test_an_install_from_elsewhere_leaves_the_address_to_fill_in(direct_url):
    assert git_address(direct_url) == "KERNELDOCS_REPOSITORY"
