"""The `--kerneldocs` flag. Every project's pytest loads this, so it imports nothing until asked."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("kerneldocs")
    group.addoption(
        "--kerneldocs",
        action="store_true",
        help="run the snippets, notebooks and exercises of the site in this folder",
    )
    group.addoption(
        "--kerneldocs-config",
        metavar="FILE",
        help="the site's mkdocs.yml or zensical.toml, if it lies elsewhere; implies --kerneldocs",
    )
    group.addoption(
        "--kerneldocs-require-nvidia",
        action="store_true",
        help="fail a GPU snippet that nvcc or NVRTC could not check, as neither is installed",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "kerneldocs: a snippet, notebook or exercise of the site")
    if config.getoption("kerneldocs") or config.getoption("kerneldocs_config"):
        from kerneldocs.adapters import pytest_site, pytest_summary  # Other runs pay nothing.

        config.pluginmanager.register(pytest_site.SiteTests(config), "kerneldocs-site")
        config.pluginmanager.register(pytest_summary, "kerneldocs-summary")
