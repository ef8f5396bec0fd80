"""What reaches the screen is what `render` draws."""

import pytest

from stage import difference
from vm import Hardware, bochs, virtio

# Rows of 1366 pixels fill no whole number of tiles, vectors or cache lines.
CARDS = {"bochs": bochs(1366, 768), "virtio": virtio(640, 480)}


@pytest.fixture(scope="module", params=CARDS)
def machine(boot, request):
    with boot(Hardware([CARDS[request.param]])) as machine:
        machine.plug_keyboard()
        yield machine


def test_a_still_scene_shows_at_the_native_size_as_rendered(stage):
    player = stage.play("still")
    stage.await_screen(stage.render("still")[0])
    report = stage.quit(player)
    assert (report["width"], report["height"]) == stage.machine.hardware.cards[0].size


def test_a_chosen_mode_shows_as_rendered(stage):
    stage.play("still", "--mode 800x600")
    stage.await_screen(stage.render("still", size=(800, 600))[0])


def test_a_scene_paused_in_motion_shows_the_rendered_frame_of_its_time(stage):
    player = stage.play("moving")
    for _ in range(5):
        stage.await_change(stage.machine.screendump())
    stage.machine.press("spc")
    screen = stage.await_standstill()
    report = stage.quit(player)

    frame = round(report["scene_ms"] * report["refresh_hz"] / 1000)
    assert frame >= 5
    assert difference(screen, stage.render("moving", start=f"{frame}/60s")[0]) is None
