"""Makes pytest print each failure in the form that nowreck reads, whatever the project has set."""

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: "pytest.Config") -> None:
    config.option.no_summary = False
    if config.option.tbstyle in ("no", "line", "native"):
        config.option.tbstyle = "short"
