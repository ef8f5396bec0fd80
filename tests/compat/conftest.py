import json
import os

import pytest

from compat import HERE, cut_to

RECORDING = os.environ.get("KMSPRITE_RECORD") == "1"


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    """Each test runs in an empty folder, from which the scenes have short and stable paths."""
    for name in ("release", "scenes"):
        (tmp_path / name).symlink_to(HERE / name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def recorded(request):
    """What the release gave in each case of a test file. The file has one case on each line."""
    path = HERE / "expected" / f"{request.path.stem.split('_')[-1]}.json"
    cases = json.loads(path.read_text()) if path.exists() else {}
    yield cases
    if RECORDING:
        lines = [f"{json.dumps(name)}: {json.dumps(cases[name])}" for name in sorted(cases)]
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


@pytest.fixture
def assert_as_released(request, recorded):
    """Compares a value with the one recorded for this case. It may have more fields."""
    def compare(value):
        name = request.node.name
        if RECORDING:
            recorded[name] = value
        assert name in recorded, "this case has no recorded value; see docs/testing.md"
        actual = cut_to(value, recorded[name])
        assert actual == recorded[name]
        # To Python, 1, 1.0 and True are equal. To a reader of JSON they are not.
        assert json.dumps(actual) == json.dumps(recorded[name])
    return compare
