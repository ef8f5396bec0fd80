import pytest

from checkout import run


@pytest.fixture(scope="session", autouse=True)
def tools():
    run("scripts/install-packages", "install", "package", "preview", "video")
