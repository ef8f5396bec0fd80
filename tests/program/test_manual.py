"""The manual's examples work, and its links lead somewhere.

tests/desktop/test_manual_commands.py runs its command lines.
"""

import functools
import json
import re
import subprocess
import tempfile
from pathlib import Path

import pytest
from PIL import Image

from clips import numbered_clip, sound_clip
from manual import EXAMPLES, MARKDOWN, examples
from studio import BLUE, ROOT
from test_dxg import dxg, item
from tiled import layer, picture_of, tmx

TESTED = {"scene", "options", "c", "json", "sh", "console", "inline"}
LEFT_OUT = {
    "csv": "It is the data file of the scenes on its page",
    "conf": "It names a broker; tests/desktop/test_mqtt.py reads it, with a broker of its own",
    "ini": "With no section and no option, it is a part of the Pi's config.txt",
    "python": "It is a test for the virtual machine",
    "plain": "It is a diagram, what a program prints, or another program's command",
}

# What the library's fragments take for granted.
C_FRAGMENT = """
#include <kmsprite.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
int read_sensor(void);
int fragment(struct kmsprite *player, const char *name, int tick, int speed_x, int sensor_fd)
{
%s
    return 0;
}
"""


def sections_of(text):
    """The lines of each section, by its header."""
    _, *parts = re.split(r"^(\[.*\])$", text, flags=re.M)
    return {header: body.splitlines() for header, body in zip(parts[::2], parts[1::2])}


def changed(scene, change):
    sections = sections_of(scene)
    for header, lines in sections_of(change).items():
        keys = {line.split(" = ")[0] for line in lines}
        kept = [line for line in sections.get(header, []) if line.split(" = ")[0] not in keys]
        sections[header] = kept + lines
    return "\n".join(line for header, lines in sections.items() for line in (header, *lines))


@functools.cache
def clip_bytes(make, suffix):
    with tempfile.TemporaryDirectory() as folder:
        return make(Path(folder, f"clip{suffix}")).read_bytes()


def write_stand_in(studio, name, scene, page):
    path = studio.folder / name
    if path.suffix in (".mp4", ".mkv", ".webm"):
        studio.write(clip_bytes(numbered_clip, path.suffix), name)
    elif path.suffix in (".wav", ".ogg", ".mp3", ".flac"):
        studio.write(clip_bytes(sound_clip, path.suffix), name)
    elif path.suffix == ".ini":
        studio.write("[scene]", name)
    elif path.suffix == ".dxg":
        studio.write(dxg(*(item(Name=title) for title in values_of("picture", scene))), name)
    elif path.suffix == ".tmx":
        studio.save("tiles.png", Image.fromarray(picture_of([[0, 1, 2], [3, 4, 5]])))
        studio.write(tmx(layer()), name)
    elif path.suffix == ".csv" and values_of("tiles", scene):
        has_frames = values_of("frame-size", scene)
        studio.write("0,1,0,1,0,1,0,1,0,1\n" * 7 if has_frames else "0", name)
    elif path.suffix in (".csv", ".json"):
        studio.write(examples(path.suffix[1:], page=page)[0].text, name)
    else:
        studio.block(name if path.suffix else f"{name}/1.jpg", BLUE, (32, 16))


def values_of(key, scene):
    return re.findall(rf"^{key} = (.*)", scene, re.M)


def write_scene(studio, scene, page):
    """The scene, with a stand-in for each file that it names."""
    names = values_of("files?", scene) + re.findall(r"\bscene (\S+\.ini)", scene)
    for name in names:
        name = re.sub(r"\{(.*?)\}", lambda found: values_of(
            "value", "\n".join(sections_of(scene)[f"[var {found[1]}]"]))[0], name)
        if not (studio.folder / name).exists():
            write_stand_in(studio, name, scene, page)
    return studio.write(scene)


def test_every_kind_of_example_is_tested_or_left_out_for_a_reason():
    assert [str(example) for example in EXAMPLES if example.kind not in {*TESTED, *LEFT_OUT}] == []
    assert all(examples(kind) for kind in ("scene", "c", "sh"))


@pytest.mark.parametrize("example", examples("scene"), ids=str)
def test_a_scene_loads_with_no_warning_and_renders(studio, example):
    """An example is a scene of its own, or a change to the scene that its page starts from."""
    kind = re.search(r"^kmsprite new (\w+)", example.page.read_text(), re.M)
    if kind and example.page.parent.name == "cookbook":
        scene = studio.new(kind[1]) / "scene.ini"
        scene.write_text(changed(scene.read_text(), example.text))
    else:
        scene = write_scene(studio, example.text, example.page)
        if studio.run("check", scene).returncode != 0:
            first = examples("scene", page=example.page)[0].text
            scene = write_scene(studio, changed(first, example.text), example.page)
    assert b": ok" in studio.output("check", scene)
    assert len(studio.frames(scene, "--size", "320x180", "--start", "1s")) == 1


def test_the_first_scene_has_ten_lines_at_most():
    first = examples("scene", page=ROOT / "docs/scenes.md")[0]
    assert len([line for line in first.text.splitlines() if line]) <= 10


def option_lines():
    """The blocks of options, and each row of the table of options.txt."""
    section = (ROOT / "docs/raspberry-pi.md").read_text().split("\n## Options\n")[1].split("\n#")[0]
    rows = re.findall(r"^\| `(.*?)` \| `(.*?)`", section, re.M)
    assert rows
    return [" = ".join(row) for row in rows] + [example.text for example in examples("options")]


@pytest.mark.parametrize("text", option_lines())
def test_an_options_file_is_read(studio, text):
    studio.output("run", "--options", studio.write(text, "options.txt"), "--help")


@pytest.mark.parametrize("example", examples("json"), ids=str)
def test_json_is_well_formed(example):
    assert json.loads(example.text)


@pytest.mark.parametrize("example", examples("c"), ids=str)
def test_c_compiles_against_the_header_or_is_quoted_from_the_sources(example):
    if "kmsprite" in example.text:
        source = example.text if "#include" in example.text else C_FRAGMENT % example.text
        subprocess.run(["cc", "-fsyntax-only", "-Wall", "-Werror", f"-I{ROOT}/src", "-xc", "-"],
                       input=source, text=True, check=True)
    else:
        quoted = "".join(example.text.split())
        assert any(quoted in "".join(path.read_text().split()) for path in ROOT.glob("src/**/*.c"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links_of(page):
    """The file and the anchor of each link that stays in the project."""
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor
            in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text())]


@pytest.mark.parametrize("page", MARKDOWN, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    assert [(file, anchor) for file, anchor in links_of(page)
            if not file.exists() or anchor and anchor not in anchors_of(file)] == []


def test_the_readme_or_its_cookbook_links_every_page():
    linked = {file for page in ("README.md", "docs/cookbook.md")
              for file, _ in links_of(ROOT / page)}
    assert set(MARKDOWN[1:]) - linked == set()
