from itertools import groupby

import numpy as np
import pytest
from PIL import Image

from studio import ROOT

SCENES = ROOT / "assets/scenes"
NAMES = sorted(path.stem for path in SCENES.glob("*.ini"))
KINDS = sorted(path.parent.name for path in SCENES.glob("*/scene.ini"))
CORNFLOWER_BLUE = (100, 149, 237)


def play(studio, name, *options, size="480x270"):
    return studio.frames(SCENES / f"{name}.ini", "--size", size, *options)


def runs(pictures):
    """For how many frames each picture in turn stays."""
    return [len(list(same)) for _, same in groupby(picture.tobytes() for picture in pictures)]


def changed(before, after):
    return (before != after).any(axis=2)


@pytest.mark.parametrize("name", NAMES)
def test_a_shipped_scene_passes_check_and_has_a_picture_in_the_manual(studio, name):
    studio.output("check", SCENES / f"{name}.ini")
    assert (ROOT / f"docs/images/scene-{name}.png").is_file()


@pytest.mark.parametrize("kind", KINDS)
def test_a_new_scene_draws_no_warning_and_has_a_page_in_the_cookbook(studio, kind):
    verdict, = studio.output("check", studio.new(kind)).splitlines()
    assert b": ok" in verdict
    assert f"(../images/{kind}.png)" in (ROOT / f"docs/cookbook/{kind}.md").read_text()


@pytest.mark.parametrize("name", [name for name in NAMES if name not in ("bounce", "teartest")])
def test_a_shipped_scene_fills_a_panel_of_another_shape(studio, name):
    frame, = play(studio, name, size="800x480")
    assert frame.any(axis=2).all()


def test_bounce_is_a_centred_600x400_surface_on_which_the_key_never_shows(studio):
    frame, = play(studio, "bounce", "--sprites", 20, "--hud", "off", size="800x480")
    surface = np.zeros((480, 800), bool)
    surface[40:440, 100:700] = True
    assert (frame.any(axis=2) == surface).all()
    assert Image.open(SCENES / "bounce/ball.bmp").getpixel((0, 0)) == (255, 0, 255)
    assert not (frame == (255, 0, 255)).all(axis=2).any()


def test_the_first_ball_of_bounce_moves_a_pixel_a_frame_on_each_axis(studio):
    first, second = play(studio, "bounce", "--frames", 2, "--hud", "off", "--do", "0s hide more",
                         "--do", "0s hide fewer", size="600x400")
    assert changed(first, second).any()
    assert (np.roll(first, (1, 1), axis=(0, 1)) == second).all()


def test_the_tear_test_marks_each_edge_and_moves_its_bar_in_even_steps(studio):
    frames = play(studio, "teartest", "--frames", 4, "--start", "1s", size="800x480")
    for step, frame in enumerate(frames):
        white = (frame == 255).all(axis=2)
        assert white[0].all() and white[-1].all() and white[:, 0].all() and white[:, -1].all()
        assert list(np.flatnonzero(white[99])[1:-1]) == list(range(480 + 8 * step, 512 + 8 * step))


def test_the_exhibit_has_three_scenes_and_returns_to_the_first_when_left_alone(studio):
    assert studio.output("check", SCENES / "exhibit.ini").count(b": ok") == 3
    for start, scene in (("29s", "reef.ini"), ("31s", "exhibit.ini")):
        report = studio.report(SCENES / "exhibit/reef.ini", "--size", "160x90", "--start", start)
        assert report["scene"].endswith(scene)


def test_explosions_come_and_go_without_piling_up(studio):
    def sprites(time):
        report = studio.report(SCENES / "explosions.ini", "--size", "160x90", "--start", time)
        return report["sprites"]
    # Each of three groups launches about once a second, and a burst lasts up to two.
    assert 3 <= sprites("1h") - sprites("0s") <= 7


def test_the_flipbook_turns_every_500_ms_through_seven_different_pictures(studio):
    frames = play(studio, "flipbook", "--refresh", 10, "--frames", 40, size="160x90")
    assert runs(frames) == [5] * 8
    assert len({frame.tobytes() for frame in frames}) == 7
    assert (frames[35] == frames[0]).all()


def test_one_pinwheel_turns_every_330_ms_and_the_other_every_frame(studio):
    frames = play(studio, "speeds", "--refresh", 30, "--frames", 30, "--do", "0s hide clouds")
    assert tuple(frames[0][0, 0]) == CORNFLOWER_BLUE
    assert runs(frame[:, :240] for frame in frames) == [10, 10, 10]
    assert runs(frame[:, 240:] for frame in frames) == [1] * 30


def test_the_team_marches_round_its_38_cells_while_the_pond_ripples(studio):
    start, later = play(studio, "march", "--refresh", 1, "--frames", 2)
    after_two_laps, = play(studio, "march", "--start", f"{2 * 38 * 900}ms")
    moved = changed(start, later)
    cell = 30
    assert moved[cell:2 * cell, 2 * cell:3 * cell].any()
    assert moved[3 * cell:4 * cell, 3 * cell:4 * cell].any()
    assert not moved[:cell].any()
    assert (after_two_laps == start).all()


def test_the_lobby_ticker_runs_to_the_left_at_120_pixels_a_second(studio):
    first, second = (frame[248:] for frame in play(studio, "lobby", "--refresh", 1, "--frames", 2))
    assert changed(first, second).any()
    # The screen is a quarter of the scene's size.
    assert (first[:, 30:] == second[:, :-30]).all()


def test_the_arcade_loop_passes_through_three_scenes_and_comes_round(studio):
    report = studio.report(SCENES / "arcade/demo.ini", "--size", "160x90", "--start", "9s")
    assert report["scene"].endswith("scores.ini")
    first, second = play(studio, "arcade", "--start", "3s", "--refresh", "1/22", "--frames", 2)
    assert (first == second).all()


def test_the_arcade_title_is_half_mixed_with_the_demo_in_the_middle_of_their_fade(studio):
    title, = play(studio, "arcade", "--start", "8.4s", "--do", "0s stop next")
    demo, = play(studio, "arcade/demo", "--start", "0.4s")
    middle, = play(studio, "arcade", "--start", "8.4s")
    assert abs(middle - (title / 2 + demo / 2)).max() <= 2


def test_the_arcade_logo_drops_in_from_above_the_screen(studio):
    times = "--start", "0.5s", "--refresh", 3, "--frames", 5
    frames = zip(play(studio, "arcade", *times),
                 play(studio, "arcade", *times, "--do", "0s hide logo"))
    before, falling, *_, landed = (np.flatnonzero(changed(*pair).any(axis=1)) for pair in frames)
    assert len(before) == 0
    assert falling[0] == 0 < landed[0] and falling[-1] < landed[-1]


def test_the_ship_of_the_arcade_demo_hits_all_four_mines(studio):
    played, = play(studio, "arcade/demo", "--start", "7.9s")
    won, = play(studio, "arcade/demo", "--start", "7.9s", "--do", "7.8s text score 013500",
                *(f"--do=7.8s hide mine{number}" for number in range(1, 5)))
    assert (played == won).all()


def test_a_planets_card_opens_over_a_dimmed_picture_and_leaves_it_as_it_was(studio):
    """tests/unit/test_planets.c has the taps."""
    times = "--start", "2s", "--refresh", "1/20", "--frames", 2
    rest = play(studio, "planets", *times)
    card, left_alone = play(studio, "planets", *times, "--do", "1s start about-mars")
    sun, mars, close_button = (150, 10), (135, 130), (66, 403)
    assert card[sun].max() < rest[0][sun].max() / 4
    assert card[mars][0] > 2 * int(card[mars][2])
    assert tuple(card[close_button]) == (0xff, 0xd2, 0x7a)
    assert (left_alone == rest[1]).all()
