"""Collisions, particles and changes of scene."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from studio import BLUE, GREEN, RED, box_of

IMAGES = "".join(f"[image {name}]\nfile = {name}.png\n" for name in ("red", "blue", "green"))


def scene(studio, text, size="200x100", name="scene.ini"):
    for file, colour, side in (("blue.png", BLUE, 10), ("green.png", GREEN, 1)):
        if not (studio.folder / file).exists():
            studio.block(file, colour, (side, side))
    return studio.write(f"[scene]\nsize = {size}\n{IMAGES}{text}", name)


def pair(first, second):
    return f"[sprite a]\nimage = red\ncollide = b\n{first}\n[sprite b]\nimage = blue\n{second}\n"


def steps(studio, show, start, colour):
    """How far something moves in the second from `start`."""
    before, after = studio.frames(show, "--start", start, "--refresh", 1, "--frames", 2)
    return tuple(np.subtract(box_of(after, colour)[:2], box_of(before, colour)[:2]))


def test_equal_masses_exchange_their_velocities_and_both_fire(studio):
    show = scene(studio, pair("position = 50, 40\nvelocity = 30, 0\non-hit = add c",
                              "position = 100, 43\nvelocity = -10, 0\non-hit = add c 10")
                 + "[sprite c]\nimage = green\ncount = 0")
    assert steps(studio, show, "2s", RED) == (-10, 0) and steps(studio, show, "2s", BLUE) == (30, 0)
    assert studio.report(show, "--start", "3s")["sprites"] == 2 + 11


@pytest.mark.parametrize("velocity", ["50, 20", "3, 1 px/frame", "9000, 1300", "200, 31 px/frame"])
def test_a_thin_wall_stands_and_nothing_tunnels(studio, velocity):
    studio.block("blue.png", BLUE, (1, 100))
    show = scene(studio, pair(f"velocity = {velocity}", "position = 100, 0"))
    frames = studio.frames(show, "--refresh", 37, "--frames", 200)
    assert all(box_of(frame)[0] <= 91 and box_of(frame, BLUE)[0] == 100 for frame in frames)
    assert len({box_of(frame)[0] for frame in frames}) > 10


@pytest.mark.parametrize("crowd_keys",
                         ["speed = 20..900\ncollide = a, b", "speed = 5..300\ncollide = b"])
def test_no_sprite_of_a_heap_gets_through_a_thin_wall(studio, crowd_keys):
    studio.block("blue.png", BLUE, (1, 100))
    show = scene(studio, f"[sprite a]\nimage = red\ncount = 70\nposition = 88, 40\n{crowd_keys}\n"
                         "[sprite b]\nimage = blue\nposition = 100, 0")
    red = (studio.frame(show, "--start", "10s") == RED).all(axis=2)
    assert red[:, :100].sum() > 3000 and not red[:, 100:].any()


@pytest.mark.parametrize("bricks", [1500, 9000])
@pytest.mark.parametrize("collide", ["a, bricks", "bricks"])
def test_no_sprite_of_a_crowd_gets_through_a_wall_of_many_bricks(studio, bricks, collide):
    show = scene(studio, f"[sprite bricks]\nimage = green\ncount = {bricks}\nposition = random\n"
                         "area = 100, 0, 1x100\n[sprite a]\nimage = red\ncount = 1000\n"
                         f"position = 88, 40\nspeed = 20..400\ncollide = {collide}")
    red = (studio.frame(show, "--start", "1s") == RED).all(axis=2)
    assert red[:, :100].sum() > 8000 and not red[:, 100:].any()


def test_sprites_beside_a_crowd_still_bounce_off_each_other(studio):
    show = scene(studio, pair("position = 50, 40\nvelocity = 30, 0",
                              "position = 70, 43\nvelocity = -10, 0")
                 + "[sprite heap]\nimage = green\ncount = 1000\nposition = random\n"
                   "area = 190, 0, 3x3\nspeed = 10..20\ncollide = heap, a")
    assert steps(studio, show, "1s", RED) == (-10, 0)


def test_a_wall_of_many_small_bricks_is_as_good_as_one_piece(studio):
    show = scene(studio, "[sprite bricks]\nimage = green\ncount = 3000\nposition = random\n"
                         "area = 100, 0, 4x60\n[sprite a]\nimage = red\ncollide = bricks\n"
                         "position = 50, 20\nvelocity = 30, 0", "1920x1080")
    assert steps(studio, show, "2s", RED) == (-30, 0)


def test_one_that_just_fits_between_two_walls_slides_along_them(studio):
    studio.block("blue.png", BLUE, (1, 100))
    show = scene(studio, "[sprite a]\nimage = red\ncollide = b, c\nposition = 101, 0\n"
                         "velocity = 300, 20\n[sprite b]\nimage = blue\nposition = 100, 0\n"
                         "[sprite c]\nimage = blue\nposition = 111, 0")
    frames = studio.frames(show, "--refresh", 10, "--frames", 30)
    assert {box_of(frame)[0] for frame in frames} == {101}
    assert [box_of(frame)[1] for frame in frames[:4]] == [0, 30, 60, 90]


def test_one_that_is_jammed_head_on_between_two_walls_stays_there_and_keeps_its_speed(studio):
    studio.block("blue.png", BLUE, (1, 100))
    show = scene(studio, "[sprite a]\nimage = red\ncollide = b, c\nposition = 101, 40\n"
                         "velocity = 230, 0\n[sprite b]\nimage = blue\nposition = 100, 0\n"
                         "[sprite c]\nimage = blue\nposition = 111, 0")
    frames = studio.frames(show, "--refresh", 7, "--frames", 200)
    assert all(abs(box_of(frame)[0] - 101) <= 3 for frame in frames)
    freed = studio.frames(show, "--start", "5.1s", "--refresh", 10, "--frames", 2,
                          "--do", "5s hide b", "--do", "5s hide c")
    assert abs(box_of(freed[1])[0] - box_of(freed[0])[0]) == 23


def test_one_that_is_swallowed_by_a_wall_leaves_by_the_nearest_side(studio):
    studio.block("blue.png", BLUE, (100, 100))
    show = scene(studio, pair("position = 70, 45\nvelocity = 20, 0", "position = 50, 0"))
    assert box_of(studio.frame(show, "--start", "2s"))[0] == 30


def test_a_paddle_below_its_area_stays_on_its_line_when_hit(studio):
    show = scene(studio, pair("position = 50, 40\nvelocity = 10, 30",
                              "position = 50, 85\nvelocity = 10, 0\narea = 0, 0, 200x50"))
    assert box_of(studio.frame(show, "--start", "3s"), BLUE)[:2] == (80, 85)


def test_a_sprite_from_far_outside_still_hits(studio):
    comet = "position = -2000, 40\nvelocity = 500, 0\nedge = none\non-hit = add c"
    show = scene(studio, pair(comet, "position = 100, 40") + "[sprite c]\nimage = green\ncount = 0")
    assert studio.report(show, "--start", "1min")["sprites"] == 3


def test_only_opaque_pixels_collide(studio):
    gate = Image.new("RGBA", (4, 100), BLUE)
    gate.paste((0, 0, 0, 0), (0, 40, 4, 50))
    studio.save("blue.png", gate)
    for y, moved in ((40, 20), (41, -20)):
        show = scene(studio, pair(f"position = 70, {y}\nvelocity = 20, 0", "position = 100, 0"))
        assert steps(studio, show, "3s", RED) == (moved, 0)


def crowd(studio):
    disc = Image.new("RGBA", (8, 8))
    ImageDraw.Draw(disc).ellipse((0, 0, 7, 7), RED)
    studio.save("red.png", disc)
    return np.count_nonzero(np.array(disc)[..., 3]), scene(
        studio, "[sprite gas]\nimage = red\ncount = 60\nposition = random\nspeed = 20..90\n"
                "collide = gas\non-hit = burst sparks 2\n[emitter sparks]\nimage = green\n"
                "life = 50ms\nspeed = 100\nvisible = on")


def test_lag_never_changes_the_outcome(studio):
    _, show = crowd(studio)
    jump = studio.frame(show, "--start", "5s")
    for refresh in (7, 60, 144):
        assert np.array_equal(jump, studio.frame(show, "--refresh", refresh, "--frames",
                                                 5 * refresh + 1))


def test_a_crowd_comes_apart_and_keeps_moving(studio):
    area, show = crowd(studio)
    frames = studio.frames(show, "--start", "60s", "--refresh", 2, "--frames", 6,
                           "--do", "0s hide sparks")
    masks = [(frame == RED).all(axis=2) for frame in frames]
    assert all(mask.sum() >= 60 * area - 6 for mask in masks)
    assert np.logical_and.reduce(masks).sum() < area / 2


def dots(frame):
    return np.argwhere((frame == GREEN).all(axis=2))[:, ::-1]


def test_a_burst_flies_out_in_every_direction_falls_and_dies(studio):
    show = scene(studio, "[emitter e]\nimage = green\nposition = 100, 40\nspeed = 30\n"
                         "gravity = 40\nlife = 1.5s")
    offsets = dots(studio.frame(show, "--start", "2s", "--do", "1s burst e 400")) - (100, 60)
    assert abs(np.hypot(*offsets.T) - 30).max() < 0.8
    assert np.histogram(np.arctan2(*offsets.T), 12, (-np.pi, np.pi))[0].min() >= 8
    assert not studio.frame(show, "--start", "2.5s", "--do", "1s burst e 400").any()


@pytest.mark.parametrize("start", [10, 900 * 86400])
def test_a_stream_holds_rate_times_life_and_steps_equal_a_jump(studio, start):
    show = scene(studio, "[emitter e]\nimage = green\nposition = random\nrate = 10\nlife = 2s",
                 "1000x1000")
    jump = studio.frame(show, "--start", f"{start}s")
    assert len(dots(jump)) == 20
    assert np.array_equal(jump, studio.frame(show, "--start", f"{start - 3}s", "--frames", 181))


def test_a_particle_is_animated_and_fades_by_its_own_age(studio):
    studio.block("p0.png", RED)
    studio.block("p1.png", BLUE)
    show = scene(studio, "[image p]\nfile = p%d.png\n[emitter e]\nimage = p\nframe-time = 2s\n"
                         "life = 4s\nfade-in = 1s\nfade-out = 1s")
    for age, colour in (0.25, (64, 0, 0)), (1.5, RED), (2.5, BLUE), (3.75, (0, 0, 64)):
        frame = studio.frame(show, "--start", f"{7 + age}s", "--do", "7s burst e 1")
        assert abs(frame[5, 5].astype(int) - colour).max() <= 1


def test_a_burst_starts_where_the_hit_or_the_end_was(studio):
    sparks = "[emitter e]\nimage = green\nlife = 9s"
    hit = scene(studio, pair("position = 70, 40\nvelocity = 20, 0\non-hit = burst e 1",
                             "position = 100, 40") + sparks)
    assert abs(dots(studio.frame(hit, "--start", "3s")) - (100, 45)).max() <= 1
    end = scene(studio, "[sprite s]\nimage = red\nvelocity = 20, 10\nloop = once\nframe-time = 2s\n"
                        "on-end = burst e 1\n" + sparks)
    assert dots(studio.frame(end, "--start", "3s")).tolist() == [[45, 25]]


def linked(studio):
    studio.write("[scene]\nbackground = blue\n[image r]\nfile = ../red.png\n[sprite late]\n"
                 "image = r\nvelocity = 10, 0\n[timer t]\nidle = 2s\ndo = scene ..\\scene.ini",
                 "more/next.ini")
    return scene(studio, "[timer t]\nafter = 1.5s\ndo = scene more/next.ini")


def test_scenes_follow_each_other_at_their_exact_times(studio):
    frames = studio.frames(linked(studio), "--refresh", 1, "--frames", 7)
    assert [box and box[0] for box in map(box_of, frames)] == [None, None, 5, 15, None, 0, 10]
    assert studio.report("scene.ini", "--start", "2s", "--do", "2s add late")["sprites"] == 2
    assert studio.report("scene.ini", "--start", "2h")["scene_ms"] == 7200000 % 3500


def test_scenes_that_call_for_each_other_at_once_let_time_pass(studio):
    show = scene(studio, "[timer t]\nafter = 0s\ndo = scene scene.ini")
    assert studio.report(show, "--frames", 3)["frames"] == 3


def test_check_follows_the_links(studio):
    show = linked(studio)
    assert studio.output("check", show).count(b": ok") == 2
    studio.write("[scene]\nbackgrund = blue", "more/next.ini")
    assert "more/next.ini:2: unknown key" in studio.refusal("check", show)
    (studio.folder / "more/next.ini").unlink()
    assert studio.refusal("check", show).startswith('scene.ini:11: there is no file "more/next')


def test_check_follows_the_links_of_a_broken_scene_too(studio):
    studio.write("[scene]\nbackgrund = blue", "b.ini")
    show = studio.write("[scene]\nsiz = 1\n[keys]\nf1 = scene b.ini\nf2 = scene c.ini")
    places = [line.split(" ")[0] for line in studio.refusal("check", show).splitlines()]
    assert places == ["scene.ini:2:", "scene.ini:5:", "b.ini:2:"]


@pytest.mark.parametrize("start", ["site/a.ini", "./site//a.ini", "link/../site/a.ini"])
def test_a_linked_scene_is_found_beside_its_link_however_the_path_is_typed(studio, start):
    studio.write("[image a]\nfile = own.png\n[timer t]\nafter = 1s\ndo = scene ../site/./a.ini",
                 "common/menu.ini")
    studio.write("[scene]\nsize = 8x8\n[timer t]\nafter = 1s\ndo = scene menu.ini", "site/a.ini")
    studio.block("site/own.png", BLUE)
    (studio.folder / "site/menu.ini").symlink_to("../common/menu.ini")
    (studio.folder / "link").symlink_to("site")
    assert studio.report(start, "--start", "2001.5s")["scene"].endswith("site/menu.ini")


def test_check_counts_the_memory_of_particles(studio):
    show = scene(studio, "[emitter e]\nimage = green\nrate = 100000\nlife = 10s\nmax = 0")
    assert b"needs 61.0 MiB" in studio.output("check", show)  # a million, at 64 bytes


@pytest.mark.parametrize("emitters, needs", [(1, b"61.0"), (2, b"122.1"), (100, b"122.1")])
def test_check_counts_the_memory_of_bursts_up_to_their_common_limit(studio, emitters, needs):
    show = scene(studio, "".join(f"[emitter e{n}]\nimage = green\nmax = 1000000\n"
                                 for n in range(emitters)))
    assert b"needs " + needs + b" MiB" in studio.output("check", show)


def test_all_bursts_share_one_limit_and_an_ended_burst_frees_its_part(studio):
    show = scene(studio, "[emitter far]\nimage = red\nposition = 5000, 0\nmax = 2000000\n"
                         "[emitter e]\nimage = green\nposition = random\nlife = 9s", "1000x1000")
    bursts = ["0s burst far 1999997"] + [f"0.{n}s burst e 1" for n in range(1, 8)]
    bursts += ["1s burst e 1", "1s burst e 1"]
    script = [word for burst in bursts for word in ("--do", burst)]
    assert len(dots(studio.frame(show, "--start", "1s", *script))) == 3 + 2
