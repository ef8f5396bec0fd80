"""kmsprite-preview in a real window, under an X server of the test's own."""

import json
import os
import subprocess
import sys
import time
import wave
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/program"))
from studio import GREEN, RED, Studio, box_of  # noqa: E402

PREVIEW = ROOT / "build/kmsprite-preview"
BUTTON = "[button more]\ntext = +\nsize = 40x40\nanchor = bottom-right\ndo = add 10"
ERROR_BAND = (0x8c, 0x1d, 0x18)


@pytest.fixture(scope="module")
def display():
    subprocess.run(["make", "--silent", "preview"], cwd=ROOT, check=True)
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp",
                           "-screen", "0",
                           "200x100x24"], stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


class Desk:
    def __init__(self, studio, display, scene):
        self.studio, self.display = studio, display
        self.environment = {**os.environ, "DISPLAY": display, "SDL_RENDER_DRIVER": "software"}
        self.environment.pop("SDL_VIDEODRIVER", None)
        self.process = subprocess.Popen([PREVIEW, scene, "--report", "-"], cwd=studio.folder,
                                        env=self.environment, stdout=subprocess.PIPE)

    def await_screen(self, looks_right):
        deadline = time.monotonic() + 60
        while not looks_right(np.array(ImageGrab.grab(xdisplay=self.display))):
            assert self.process.poll() is None and time.monotonic() < deadline
            time.sleep(0.05)

    def await_scene(self, *options):
        expected = self.studio.frame("scene.ini", *options)
        self.await_screen(lambda screen: np.array_equal(screen, expected))

    def do(self, *words):
        subprocess.run(["xdotool", *words], env=self.environment, check=True)


@pytest.fixture
def desk(tmp_path, display):
    studio = Studio(tmp_path)
    desk = Desk(studio, display, studio.sprite("position = random", rest=BUTTON))
    desk.await_scene()
    yield desk
    desk.process.kill()
    desk.process.communicate()


def test_keys_and_clicks_act_as_on_a_kiosk(desk):
    desk.do("mousemove", "180", "80", "click", "1")
    desk.await_scene("--do", "0s add 10")
    desk.do("key", "KP_Multiply", "minus")
    desk.await_scene("--do", "0s add 10", "--do", "0s double", "--do", "0s remove")
    desk.do("key", "Escape")
    assert json.loads(desk.process.communicate(timeout=60)[0])["sprites"] == 21
    assert desk.process.returncode == 0


def test_keys_with_shift_and_caps_lock_type_into_an_input(desk):
    desk.studio.sprite(rest="[input code]\n[box ok]\ncolor = lime\nwhen = code == Q7_Qq")
    desk.await_scene()
    desk.do("key", "shift+q", "7", "shift+minus", "Caps_Lock", "q", "Caps_Lock", "q")
    desk.await_screen(lambda screen: tuple(screen[50, 0]) == GREEN)


def test_saved_art_shows_and_a_broken_edit_leaves_the_scene_under_its_error(desk):
    desk.studio.block("red.png", GREEN, (200, 100))
    desk.await_scene()
    desk.studio.sprite("velocty = 1, 1")
    desk.await_screen(lambda screen: tuple(screen[50, 0]) == ERROR_BAND
                      and tuple(screen[0, 0]) == GREEN)
    desk.studio.sprite("opacity = 50%")
    desk.await_scene()


def test_changed_data_shows_with_no_restart(desk):
    desk.studio.write("false", "d.json")
    desk.studio.sprite("position = random", rest=BUTTON + "\n[data d]\nfile = d.json\n"
                       "[sprite flag]\nimage = red\nposition = 0, 0\nwhen = not d")
    desk.await_scene()
    desk.do("mousemove", "180", "80", "click", "1")
    desk.await_scene("--do", "0s add 10")
    for value in ["true", "false"] * 2:
        desk.studio.write(value, "d.json")
        desk.await_scene("--do", "0s add 10")


def test_a_tap_bursts_where_it_came_down_and_a_button_changes_the_scene(desk):
    desk.studio.block("dot.png", GREEN, (1, 1))
    desk.studio.write("[scene]\nbackground = blue", "other.ini")
    desk.studio.sprite("position = 50, 40\non-tap = burst dots 1",
                       rest=BUTTON.replace("add 10", "scene other.ini")
                       + "\n[image dot]\nfile = dot.png\n[emitter dots]\nimage = dot\nlife = 1h")
    desk.await_scene()
    desk.do("mousemove", "57", "42", "click", "1")
    desk.await_screen(lambda screen: box_of(screen, GREEN) == (57, 42, 1, 1))
    desk.do("mousemove", "180", "80", "click", "1")
    desk.await_scene("--do", "0s scene other.ini")


def test_a_new_numbered_file_is_noticed(desk):
    desk.studio.block("f0.png", RED)
    desk.studio.write("[scene]\nsize = 200x100\n[image f]\nfile = f%d.png\n[sprite s]\nimage = f\n"
                      "frames = 1")
    desk.await_screen(lambda screen: tuple(screen[50, 0]) == ERROR_BAND)
    desk.studio.block("f1.png", GREEN)
    desk.await_scene()


def test_a_linked_scene_that_is_saved_stays_on_the_first_ones_screen(desk):
    desk.studio.sprite(rest="[keys]\nf1 = scene other.ini")
    desk.await_scene()
    for colour in "lime", "blue":
        desk.studio.write(f"[scene]\nsize = 50x100\nbackground = {colour}", "other.ini")
        desk.do("mousemove", "100", "50", "key", "F1")
        desk.await_scene("--do", "0s scene other.ini")
    desk.do("key", "Escape")
    assert json.loads(desk.process.communicate(timeout=60)[0])["width"] == 200


def test_sound_goes_to_the_named_device(tmp_path, display):
    """The device is ALSA's plugin that writes to a file."""
    with wave.open(str(tmp_path / "hum.wav"), "wb") as writer:
        writer.setparams((1, 2, 48000, 0, "NONE", ""))
        writer.writeframes(np.full(4800, 1234, "<i2").tobytes())
    (tmp_path / "scene.ini").write_text("[scene]\nsize = 200x100\n[sound hum]\nfile = hum.wav\n"
                                        "loop = on\n[timer start]\nafter = 0.1s\ndo = play hum\n")
    played = tmp_path / "played.raw"
    played.touch()
    environment = {**os.environ, "DISPLAY": display, "SDL_RENDER_DRIVER": "software"}
    environment.pop("SDL_VIDEODRIVER", None)
    with subprocess.Popen([PREVIEW, "scene.ini", "--audio", "file:played.raw,raw"], cwd=tmp_path,
                          env=environment) as preview:
        try:
            deadline = time.monotonic() + 60
            while (np.fromfile(played, "<i2") == 1234).sum() < 4800:
                assert preview.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)
        finally:
            preview.kill()


def test_with_no_desktop_it_says_so(display):
    result = subprocess.run([PREVIEW], env={}, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1 and "kmsprite render" in result.stderr
