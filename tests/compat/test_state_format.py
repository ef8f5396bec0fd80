"""A state file of format 1 keeps opening, whole. Never edit the sample."""

import shutil
from pathlib import Path

from compat import HERE, output

SAMPLE = HERE / "formats/state-1.json"
VALUES = {"Ticket": "007", "price": "4.5", "greeting": ' Grüß "Gott"\n\\ 😀', "empty": ""}


def render(*actions):
    Path("scene.ini").write_text(
        "[scene]\nsize = 8x8\n" + "".join(f"[var {name}]\nkeep = on\n" for name in VALUES))
    script = [word for action in actions for word in ("--do", f"0s {action}")]
    return output("render", "scene.ini", "--state", "state.json", "-o", "frame.png", *script)


def test_each_value_of_format_1_is_read():
    shutil.copy(SAMPLE, "state.json")
    answers = render(*(f"get {name}" for name in VALUES))
    assert answers.decode() == "".join(f"{value}\n" for value in VALUES.values())


def test_a_change_leaves_the_rest_of_the_file_as_it_was():
    shutil.copy(SAMPLE, "state.json")
    render("set ticket 008")
    assert Path("state.json").read_bytes() == SAMPLE.read_bytes().replace(b"007", b"008")
