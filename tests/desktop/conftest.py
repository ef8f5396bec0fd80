import subprocess

import pytest

from remote_player import ROOT, Player


@pytest.fixture(scope="session")
def preview_is_built():
    subprocess.run(["make", "--silent", "preview"], cwd=ROOT, check=True)


@pytest.fixture
def player(preview_is_built, tmp_path_factory):
    player = Player(tmp_path_factory.mktemp("remote"))  # short enough for a socket's path
    player.start()
    yield player
    player.kill()
