"""The tool as strangers get it."""

from pathlib import Path

import pytest

from support.programs import CUPY_DOUBLE, SQUARES
from support.project import fence
from support.tools import require

REPOSITORY = Path(__file__).parents[2]
PIP = ("--quiet", "--no-deps", "--no-build-isolation", "--no-index")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_builds_and_tests_a_strangers_site(project, tmp_path, card, source):
    if source == "wheel":
        project.run("pip", "wheel", *PIP, "-w", tmp_path, REPOSITORY).passed()
        [package] = tmp_path.glob("*.whl")
    else:
        require((REPOSITORY / ".git").exists(), "this copy is no git checkout")
        package = f"git+{REPOSITORY.as_uri()}"
    installed = tmp_path / "installed"
    project.run("pip", "install", *PIP, "--target", installed, package).passed()
    for hidden in (".gitignore", ".github/workflows/docs.yml"):
        assert (installed / "kerneldocs/template" / hidden).is_file()
    project.environment |= {
        "PYTHONPATH": str(installed),
        "KERNELDOCS_NVCC": card["KERNELDOCS_NVCC"],
    }
    project.write("mkdocs.yml", "site_name: Plain\nplugins: [kerneldocs]\n")
    where = f"import kerneldocs\nprint(kerneldocs.__file__.startswith({str(installed)!r}))"
    python = fence("python run", CUPY_DOUBLE if source == "wheel" else "print([0, 2, 4])")
    project.page(fence('cuda run table map="out"', SQUARES), python, fence("python run", where))
    project.build("--strict").passed()
    assert project.outputs() == ["[0, 2, 4]", "True"]
    assert project.texts(".kd-table td")[-2:] == ["5", "25"]
    for linked in project.html().select("[href*='kerneldocs/'], [src*='kerneldocs/']"):
        assert (project.root / "site" / linked.get("href", linked.get("src"))).is_file()
    project.command("record").passed()
    assert "3 passed" in project.run("pytest", "--kerneldocs").passed().stdout


@pytest.mark.thorough
def test_a_new_site_from_a_git_url_passes_untouched(project, tmp_path):
    require((REPOSITORY / ".git").exists(), "this copy is no git checkout")
    installed, site = tmp_path / "installed", tmp_path / "my: #1 site"
    project.run(
        "pip", "install", *PIP, "--target", installed, f"git+{REPOSITORY.as_uri()}"
    ).passed()
    project.environment["PYTHONPATH"] = str(installed)
    project.command("new", site).passed()
    requirement = (site / "requirements.txt").read_text()
    assert requirement.startswith(f"kerneldocs[pytest] @ git+{REPOSITORY.as_uri()}@")
    project.build("--strict", cwd=site).passed()
    assert "4 passed" in project.run("pytest", "--kerneldocs", cwd=site).passed().stdout
