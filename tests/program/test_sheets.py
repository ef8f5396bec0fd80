"""Sprite sheets: frames by name, multi-packs, Phaser's textures, Starling XML and polygons."""

import json

import numpy as np
import pytest
from PIL import Image

NOISE = Image.fromarray(np.random.default_rng(1).integers(1, 256, (6, 9, 3), np.uint8))


def page(studio, stem, frames, side=1):
    """Saves a picture with a square for each name, whose red is the value. Returns the frames."""
    reds = np.array([[(red, 0, 0) for red in frames.values()]], np.uint8)
    studio.save(f"{stem}.png", Image.fromarray(reds.repeat(side, 0).repeat(side, 1)))
    return {name: {"frame": dict(x=x * side, y=0, w=side, h=side)} for x, name in enumerate(frames)}


def sheet(studio, stem, frames, side=1, animations=None, **meta):
    contents = {"frames": page(studio, stem, frames, side), "animations": animations, "meta": meta}
    return studio.write(json.dumps(contents), f"{stem}.json")


def scene(studio, file, frames=None, image=""):
    return studio.write(f"[image a]\nfile = {file}\n{image}\n[sprite a]\nimage = a\n"
                        + (f"frames = {frames}\n" if frames is not None else ""))


def played(studio, file, frames, count):
    """The red of the frame that shows at each 100 ms."""
    shown = studio.frames(scene(studio, file, frames), "--size", "1x1", "--frames", 6 * count)
    return [it[0, 0, 0] for it in shown[::6]]


def shown(studio, file, frames=None, image="", size="32x20"):
    return studio.frame(scene(studio, file, frames, image), "--size", size)


@pytest.mark.parametrize("form", ["run{}", "run_{:02}.png", "run/{}", "run {}.aseprite", "RUN-{}",
                                  "run ({}).PNG", "run.{:04}"])
def test_numbered_frames_play_in_numeric_order(studio, form):
    frames = {form.format(it): it for it in (10, 1, 2)}
    file = sheet(studio, "a", {"runner1": 50, **frames, "run.png": 60, "run_left_3": 70})
    assert played(studio, file, "run", 4) == [1, 2, 10, 1]


@pytest.mark.parametrize("stem, order", [("hit1", [1, 2, 1]), ("hit2", [3, 4, 3]),
                                         ("Run", [5, 5, 5]), ("run", [6, 6, 6])])
def test_a_name_may_end_in_a_digit_and_its_exact_case_wins(studio, stem, order):
    file = sheet(studio, "a", {"hit1_1": 1, "hit1_2": 2, "hit12": 9, "hit20001": 4, "hit20000": 3,
                               "Run1": 5, "run1": 6})
    assert played(studio, file, stem, 3) == order


def test_numbered_frames_keep_their_durations(studio):
    frames = page(studio, "a", {"run2": 2, "run1": 1})
    frames["run2"]["duration"] = 200
    file = studio.write(json.dumps({"frames": frames}), "a.json")
    assert played(studio, file, "run", 4) == [1, 2, 2, 1]


@pytest.mark.parametrize("name, order", [("run", [2, 2]), ("hop", [3, 3]), ("all", [1, 2])])
def test_tags_animations_and_all_win_over_numbered_frames(studio, name, order):
    file = sheet(studio, "a", {"run1": 1, "run2": 2, "hop1": 4, "all1": 3},
                 animations={"hop": ["all1"]}, frameTags=[{"name": "RUN", "from": 1, "to": 1}])
    assert played(studio, file, name, 2) == order


def test_a_wrong_name_is_answered_with_the_tags_and_the_numbered_names(studio):
    file = sheet(studio, "a", {"run_1.png": 1, "hero/hop/1": 2, "run_2.png": 3, "logo": 4},
                 animations={"idle": ["logo"]})
    assert studio.refusal("check", scene(studio, file, "walk")).endswith(
        "it has idle, and numbered frames called run, hero/hop\n")


@pytest.mark.parametrize("frames, noted", [(None, True), ("1..2", True), ("0..1", False),
                                           ("2..3", False), ("run", False)])
def test_check_points_out_frames_that_play_out_of_numeric_order(studio, frames, noted):
    file = sheet(studio, "a", {"run1": 1, "run10": 10, "run2": 2, "hop1": 3})
    result = studio.run("check", scene(studio, file, frames))
    assert result.returncode == 0
    assert result.stderr.decode().partition("note: ")[2] == noted * (
        '"run10" plays before "run2", as the sheet lists them; '
        "for numeric order, write frames = run\n")


def test_frames_out_of_order_are_pointed_out_with_others_between_them(studio):
    sheet(studio, "mixed", {"run10": 1, "idle1": 2, "run2": 3})
    path = studio.write("[image a]\nfile = mixed.json\n[sprite a]\nimage = a")
    assert b'"run10" plays before "run2"' in studio.run("check", path).stderr


@pytest.fixture
def pack(studio):
    """Three sheets. Each names the next, and the last names the first and itself."""
    sheet(studio, "p0", {"run1": 1, "run4": 4}, related_multi_packs=["more/p1.json"],
          animations={"back": ["run4", "run3", "run2"], "near": ["run4"]})
    sheet(studio, "more/p1", {"run2": 2}, side=2, related_multi_packs=["..\\p2.json"],
          frameTags=[{"name": "tag", "from": 0, "to": 0}])
    sheet(studio, "p2", {"run3": 3}, related_multi_packs=["p0.json", "./p2.json"])


@pytest.mark.parametrize("file", ["p0.json", "more/p1.json", "p2.json"])
@pytest.mark.parametrize("name, order", [("run", [1, 2, 3, 4, 1]), ("back", [4, 3, 2, 4]),
                                         ("tag", [2, 2])])
def test_any_sheet_of_a_multi_pack_gives_the_names_of_all(studio, pack, file, name, order):
    assert played(studio, file, name, len(order)) == order


def test_the_frames_of_the_other_sheets_are_numbered_after_the_named_one_s(studio, pack):
    assert played(studio, "p0.json", "1..3", 4) == [4, 2, 3, 4]


@pytest.mark.parametrize("frames, order", [(None, [1, 4, 1]), ("all", [1, 4, 1]), ("near", [4, 4])])
def test_a_sheet_s_own_frames_need_no_other_sheet(studio, pack, frames, order):
    assert (shown(studio, "p0.json", frames, "size = 8x8", "8x8")[..., 0] == order[0]).all()
    (studio.folder / "more/p1.json").unlink()
    assert played(studio, "p0.json", frames, len(order)) == order


@pytest.mark.parametrize("lost", ["p2.json", "p2.png"])
def test_a_missing_part_of_a_multi_pack_is_named(studio, pack, lost):
    (studio.folder / lost).unlink()
    message = studio.refusal("check", scene(studio, "p0.json", "run"))
    assert "there is no file" in message and f'{lost}"' in message


def test_an_animation_s_frame_that_no_sheet_has_is_named(studio, pack):
    sheet(studio, "p2", {"hop": 3})
    assert 'no frame "run3"' in studio.refusal("check", scene(studio, "p0.json", "back"))


def test_all_of_phaser_s_textures_load(studio):
    textures = [{"image": f"{stem}.png",
                 "frames": [{"filename": name, **it}
                            for name, it in page(studio, stem, frames).items()]}
                for stem, frames in (("x", {"run3": 3, "run1": 1}), ("y", {"run2": 2}))]
    file = studio.write(json.dumps({"textures": textures}), "a.json")
    assert played(studio, file, None, 4) == [3, 1, 2, 3]
    assert played(studio, file, "run", 4) == [1, 2, 3, 1]


def atlas(*frames):
    return ('<?xml version="1.0"?>\n<!-- a comment -->\n<TextureAtlas imagePath="packed.png">\n'
            + "".join(f"<SubTexture {it}/>\n" for it in frames) + "</TextureAtlas>\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_starling_atlas_has_named_frames(studio, encoding):
    page(studio, "packed", {"b": 2, "a": 1})
    text = atlas('name="tür0002" x="0" y="0" width="1" height="1"',
                 'name="tür0001" x="0.6" y="0" width="1.0" height="1"')
    assert played(studio, studio.write(text.encode(encoding), "a.xml"), "tür", 3) == [1, 2, 1]


@pytest.mark.parametrize("keys", ["", "size = 31x17"])
@pytest.mark.parametrize("x, y", [(5, 2), (-2, -1)])
@pytest.mark.parametrize("rotated", [False, True])
def test_a_starling_frame_is_turned_back_and_untrimmed(studio, keys, x, y, rotated):
    whole = Image.new("RGBA", (16, 12))
    whole.paste(NOISE, (x, y))
    studio.save("whole.png", whole)
    packed = NOISE.rotate(-90 * rotated, expand=True)
    studio.save("packed.png", packed)
    file = studio.write(atlas(
        f'x="0" y="0" width="{packed.width}" height="{packed.height}" frameX="{-x}" frameY="{-y}" '
        f'frameWidth="16" frameHeight="12" rotated="{json.dumps(rotated)}"'), "a.xml")
    assert (shown(studio, file, image=keys) == shown(studio, "whole.png", image=keys)).all()


@pytest.mark.parametrize("keys", ["", "size = 31x17"])
@pytest.mark.parametrize("rotated", [False, True])
@pytest.mark.parametrize("with_uv", [False, True])
def test_a_polygon_frame_has_only_what_is_in_its_triangles(studio, keys, rotated, with_uv):
    corners = [(0, 0), (9, 0), (9, 2), (4, 2), (0, 2), (0, 6), (4, 2)]
    whole = Image.new("RGBA", (16, 12))
    for x, y in np.ndindex(NOISE.size):
        if y < 2 or x + y < 6:
            whole.putpixel((x + 5, y + 3), NOISE.getpixel((x, y)))
    studio.save("whole.png", whole)
    packed = Image.new("RGB", (12, 12), "white")
    packed.paste(NOISE.rotate(-90 * rotated, expand=True), (1, 2))
    studio.save("a.png", packed)
    frame = {"frame": dict(x=1, y=2, w=9, h=6), "rotated": rotated,
             "spriteSourceSize": dict(x=5, y=3), "sourceSize": dict(w=16, h=12),
             "vertices": [(x + 5, y + 3) for x, y in corners],
             "triangles": [(0, 1, 2), (0, 4, 2), (4, 5, 6)]}
    if with_uv:
        frame["verticesUV"] = [(7 - y, 2 + x) if rotated else (1 + x, 2 + y) for x, y in corners]
    file = studio.write(json.dumps({"frames": [frame]}), "a.json")
    assert (shown(studio, file, image=keys) == shown(studio, "whole.png", image=keys)).all()


@pytest.mark.parametrize("contents, cause", [
    ("\na.png\nsize: 64,64\nformat: RGBA8888\n", "libGDX or Spine atlas"),
    ("a.png\r\n\tsize:64,64\r\n", "libGDX or Spine atlas"),
    ('<?xml version="1.0"?>\n<plist version="1.0"><dict/></plist>', "Cocos property list"),
    ('// exported\n{"frames": []}', "remove what stands before the first {"),
    ('{"frames": [{"frame": {"x": "0"}}]}', "with no quotes"),
    ("bplist00", "Cocos property list"),
    ('<data version="1.0">\n<struct type="Settings">', "TexturePacker project"),
    ('<TextureAtlas><sprite n="a" x="0" y="0" w="1" h="1"/></TextureAtlas>', "no <SubTexture>"),
    (atlas('x="0" y="0" width="1" height="1"')[:-9], "cut off"),
    (atlas('x="0" y="0" height="1"'), 'line 4: "width" must be a number'),
    (atlas('x="0,5" y="0" width="1" height="1"'), '"x" must be a number'),
    (atlas('x="9" y="0" width="1" height="1"'), "packed.png: frame 0 lies outside"),
    ('<!DOCTYPE a [<!ENTITY b "c">]><TextureAtlas/>', "DOCTYPE"),
    ('{"frames": [{"frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "vertices": [[0, 0]], '
     '"triangles": [[0, 0, 1]]}]}', "frame 0: triangle 0 needs three"),
])
def test_a_sheet_that_cannot_be_used_is_refused_with_the_cause(studio, contents, cause):
    studio.save("packed.png", NOISE)
    assert cause in studio.refusal("check", scene(studio, studio.write(contents, "sheet")))
