"""kmsprite new."""

import shutil
import subprocess

import pytest

from studio import PROGRAM

FILES = {"scene.ini": b"[scene]\r\n", "photos/a b.jpg": bytes(range(256)), "photos/empty.txt": b""}


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def new(tmp_path):
    """Runs an installed program, whose only scene is a read-only `photos`."""
    program = tmp_path / "my prefix/bin/kmsprite"
    program.parent.mkdir(parents=True)
    shutil.copy(PROGRAM, program)
    for name, data in FILES.items():
        path = tmp_path / "my prefix/share/kmsprite/scenes/photos" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(0o444)
    return lambda *words: subprocess.run([program, "new", *words], cwd=tmp_path, text=True,
                                         capture_output=True)


@pytest.mark.parametrize("exists", [False, True])
def test_the_scene_is_copied_whole_and_can_be_edited(new, tmp_path, exists):
    if exists:
        (tmp_path / "Zoë's frame").mkdir()
    assert new("Photos", "Zoë's frame/").returncode == 0
    assert contents(tmp_path / "Zoë's frame") == FILES
    assert (tmp_path / "Zoë's frame/scene.ini").stat().st_mode & 0o200


@pytest.mark.parametrize("words, status, message", [
    ([], 2, "the kinds are menu, queue, departures, photos, quiz, video"),
    (["photo", "x"], 2, 'did you mean "photos"?'),
    (["photos"], 2, "needs a folder"),
    (["photos", "mine"], 2, "already holds files"),
    (["photos", "mine/scene.ini"], 2, "Not a directory"),
    (["photos", "no/such"], 2, "No such file"),
    (["quiz", "x"], 1, "assets/scenes/quiz"),
])
def test_a_refusal_names_its_cause_and_changes_nothing(new, tmp_path, words, status, message):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/scene.ini").write_text("my work")
    before = sorted(tmp_path.rglob("*"))
    result = new(*words)
    assert result.returncode == status and message in result.stderr
    assert sorted(tmp_path.rglob("*")) == before
    assert (tmp_path / "mine/scene.ini").read_text() == "my work"
