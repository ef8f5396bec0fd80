"""The SD image, booted on QEMU's Raspberry Pi 3."""

import io
import re
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from card import STATE_BYTES, damage_state_partition, edited, good_image, remove_state_partition
from stage import PROGRAM, ROOT, SCENE, difference
from vm import MachineError, Pi, read_card, wait_for

SIZE = (640, 480)
BAND = (0x8c, 0x1d, 0x18)
# Left to itself, mtools would change the first two names.
ART = ["café.png", "żółw.png", "日本 の 絵.png"]
SHOW = SCENE.format("count = 5").replace("noise.png", ART[0]) + "".join(
    f"[image art{n}]\nfile = {name}\n[sprite art{n}]\nimage = art{n}\nposition = random\n"
    for n, name in enumerate(ART[1:])
) + "[button more]\ntext = More\nanchor = center\nsize = 120x60\ndo = count 40\n"
# A family, a generic name, and characters that only other installed fonts have.
SHOW += "".join(f"[text in{y}]\nfont = {font}\ntext = Aa नमस्ते ไทย 😀\nposition = 20, {y}\n"
                for y, font in [(330, "Cantarell"), (400, "serif")])
# The card's clock stands in 1970, and this zone's name and offset are the same as then.
SHOW += """[clock tokyo]
zone = Asia/Tokyo
format = %Z %z
position = 20, 20
[data menu]
file = menu.csv
[text price]
text = {menu.Tea.price}
position = 20, 60
"""
TICKET = "[var ticket]\nkeep = on\n"

# The number of sprites, two more than the test types, tells this what to do to the player.
SABOTEUR = """
await() { until kmsprite ctl status 2>&1 | grep -q "\\"sprites\\": $1,"; do sleep 0.5; done; }
player() { pidof kmsprite | tr ' ' '\\n' | sort -n | head -1; }
await 7
dmesg -n 7
echo "test: modules" $(cut -d' ' -f1 /proc/modules) "end"
echo "test: $(grep /card /proc/mounts)"
(kmsprite ctl watch >/run/events; echo "test: watch ended with $? after $(tail -1 /run/events)") &
until [ -s /run/events ]; do kmsprite ctl emit hello; sleep 0.5; done
kmsprite ctl set ticket A007
modprobe xpad && echo "test: xpad loads"
await 22
kill -KILL $(player)
await 32
kill -STOP $(player)
echo "test: the player is stopped"
"""

# Once a keyboard is plugged in, this plays the scene that has only the variable.
TICKET_READER = """
until [ -e /dev/input/event0 ]; do sleep 0.5; done
dmesg -n 7
kmsprite ctl scene /card/scene/ticket.ini
echo "test: the ticket is $(kmsprite ctl get ticket)."
"""


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pi") / "Zoë's $HOME, a show"
    folder.mkdir()
    for seed, name in enumerate(ART):
        noise = np.random.default_rng(seed).integers(0, 256, (23, 37, 4), dtype=np.uint8)
        Image.fromarray(noise).save(folder / name)
    (folder / "scene.ini").write_text(SHOW + TICKET)
    (folder / "menu.csv").write_text("Item;Price\nTea;2,50\n")
    (folder / "ticket.ini").write_text(TICKET)
    return folder


@pytest.fixture(scope="module")
def image(show):
    return good_image(show.parent, show)


def render(show, *options):
    return Image.open(io.BytesIO(subprocess.check_output(
        [PROGRAM, "render", show / "scene.ini", "-o", "-", "--size", "{}x{}".format(*SIZE),
         *options])))


def await_screen(pi, expected, meanwhile=lambda screen: None):
    def look():
        screen = pi.screendump()
        return difference(screen, expected) is None or meanwhile(screen)
    try:
        wait_for("the expected picture", look, 120)
    except MachineError:
        pi.screendump().save(ROOT / "build/screen-seen.png")
        expected.save(ROOT / "build/screen-expected.png")
        pytest.fail(f"see build/screen-*.png\n{pi.log()}")


def set_count(pi, show, count):
    """Keys are lost until the player has opened the keypad, so this types until it works."""
    def type_it(_):
        pi.press("kp_0", "kp_0", *(f"kp_{digit}" for digit in str(count)), "kp_enter")
        time.sleep(0.5)
    await_screen(pi, render(show, "--sprites", str(count)), type_it)


def type_until_logged(pi, count, words):
    """A count that is typed once may be lost on a busy host, so this types it again every 10 s."""
    typed_at = -10

    def look():
        nonlocal typed_at
        if words in pi.log():
            return True
        if time.monotonic() > typed_at + 10:
            pi.press(*(f"kp_{digit}" for digit in str(count)), "kp_enter")
            typed_at = time.monotonic()
        return False
    wait_for(repr(words), look)


def await_band(pi, name):
    """The error screen, which is kept as build/NAME.png."""
    def look():
        screen = np.array(pi.screendump())
        # Once it stands still, it is not half drawn.
        return ((screen[SIZE[1] // 2] == BAND).all(axis=1).any()
                and np.array_equal(screen, pi.screendump()) and [screen])
    pi.await_player()
    [screen] = wait_for("the error's band", look)
    Image.fromarray(screen).save(ROOT / f"build/{name}.png")
    return screen


def assert_reads(screen, message, folder):
    """Compares the band's words with a scene's [text] of the same words."""
    size = min(screen.shape[1] // 32, screen.shape[0] // 20)
    (folder / "words.ini").write_text(
        f"[scene]\nbackground = #8c1d18\n[text words]\ntext = {message}\nfont-size = {size}\n")
    words = Image.open(io.BytesIO(subprocess.check_output(
        [PROGRAM, "render", folder / "words.ini", "-o", "-"])))
    words = np.array(words.crop(difference(words, Image.new("RGB", words.size, BAND))))
    places = np.lib.stride_tricks.sliding_window_view(screen[..., 1], words.shape[:2])
    # Glyphs stand at whole pixels, so the words are the same wherever they start a line.
    assert any((row == words[..., 1]).all(axis=(1, 2)).any() for row in places), message


def test_the_card_has_just_the_scenes_fonts_and_their_licences(image, show, tmp_path):
    report = subprocess.check_output([PROGRAM, "check", show / "scene.ini"], text=True)
    used = set(re.findall(r"uses the installed font .*/(.*)", report))
    card = read_card(image, tmp_path)
    assert {file.name for file in card.glob("fonts/**/*.?tf")} == used and len(used) >= 4
    for package in "fonts-cantarell", "fonts-noto-color-emoji":
        assert "OFL" in (card / f"licences/{package}.txt").read_text()
        assert f"{package} (= " in (card / "licences/sources.txt").read_text()


class TestTheCardAsMade:
    """One boot, with nothing in it but the image and what the emulator needs."""

    @pytest.fixture(scope="class")
    def pi(self, image):
        with Pi(image, SIZE) as pi:
            yield pi

    def test_the_screen_is_black_until_the_cards_scene_shows(self, pi, show):
        expected, started_s, blacks = render(show), time.monotonic(), []

        def is_black_or_partly_drawn(screen):
            pixels = np.array(screen)
            assert ((pixels == 0) | (pixels == np.array(expected))).all()
            blacks.append(not pixels.any())
        await_screen(pi, expected, is_black_or_partly_drawn)
        print(f"\nthe first frame came {time.monotonic() - started_s:.1f} s after the kernel")
        assert any(blacks)

    def test_a_keypad_plugged_in_later_adds_sprites_and_cannot_quit(self, pi, show):
        pi.await_player()
        pi.plug("usb-kbd")
        set_count(pi, show, 7)
        pi.press("esc", "kp_add")
        await_screen(pi, render(show, "--sprites", "8"))
        assert "the player ended" not in pi.log()

    def test_a_touch_device_plugged_in_later_presses_a_button(self, pi, show):
        def tap(_):
            middle = [{"type": "abs", "data": {"axis": axis, "value": 1 << 14}} for axis in "xy"]
            for down in True, False:
                button = {"type": "btn", "data": {"button": "left", "down": down}}
                pi.monitor.execute("input-send-event", events=[*middle, button])
                time.sleep(0.2)

        def top(picture):
            """Away from the button, on which a pointer may be drawn."""
            return picture.crop((0, 0, SIZE[0], 200))
        expected = top(render(show, "--sprites", "40"))
        pi.plug("usb-tablet")
        wait_for("the button to act",
                 lambda: difference(top(pi.screendump()), expected) is None or tap(pi))


def test_a_broken_scene_shows_its_line_turned_by_options_from_windows(image, tmp_path):
    (tmp_path / "first").mkdir()
    card = edited(image, tmp_path / "first", "options.txt", "\ufeffrotate=180 \r\n".encode())
    card = edited(card, tmp_path, "scene.ini", b"[scene]\r\nbackgrund = red\r\n")
    damage_state_partition(card)
    with Pi(card, SIZE) as pi:
        screen = await_band(pi, "pi-broken-scene")
        assert "the state partition is absent or damaged" in pi.log()
    assert_reads(np.rot90(screen, 2), "scene/scene.ini:2: unknown key", tmp_path)


def test_the_screen_tells_of_a_bad_option_also_with_no_state_partition(image, tmp_path):
    card = edited(image, tmp_path, "options.txt", b"# Mine\n\nrotate = $(reboot)")
    remove_state_partition(card)
    with Pi(card, SIZE) as pi:
        assert_reads(await_band(pi, "pi-options.txt"), "scene/options.txt:3: rotate:", tmp_path)
        assert "the state partition is absent or damaged" in pi.log()


class TestOneCardThroughAReset:
    """Two boots. The first ends with no warning, and the second finds what it left on the card."""

    @pytest.fixture(scope="class")
    def card(self, image, tmp_path_factory):
        return edited(image, tmp_path_factory.mktemp("reset"), "options.txt", None)

    def test_a_killed_player_starts_again_and_a_hung_one_resets_the_board(self, card, show):
        boot_partition = Path(card).read_bytes()[:-STATE_BYTES]
        with Pi(card, SIZE, script=SABOTEUR, writable=True) as pi:
            pi.plug("usb-kbd")
            pi.await_log("test: xpad loads")
            loaded = pi.log().partition("test: modules ")[2].partition(" end")[0].split()
            assert {"vc4", "xhci_pci", "bcm2835_wdt"} <= set(loaded) and "wacom" not in loaded
            assert "/card vfat ro," in pi.log()
            pi.plug("usb-wacom-tablet")  # hid-generic leaves it to a driver of its own
            pi.await_log("input: Wacom")

            set_count(pi, show, 7)
            type_until_logged(pi, 20, "the player ended with status 137")
            pi.await_log('with 1 after {"event": "variable", "name": "ticket", "value": "A007"')
            await_screen(pi, render(show))

            set_count(pi, show, 7)
            assert "does not answer" not in pi.log()
            type_until_logged(pi, 30, "test: the player is stopped")
            pi.await_log("the player does not answer")
            pi.await_log("softdog: Initiating system reboot")
            wait_for("the reset", lambda: not pi.running())
        assert Path(card).read_bytes()[:-STATE_BYTES] == boot_partition

    def test_the_screen_tells_of_no_scene_and_a_kept_value_is_back(self, card, tmp_path):
        with Pi(edited(card, tmp_path, "scene.ini", None), SIZE, script=TICKET_READER) as pi:
            screen = await_band(pi, "pi-scene.ini")
            pi.plug("usb-kbd")
            pi.await_log("test: the ticket is")
            assert "test: the ticket is A007." in pi.log()
        assert_reads(screen, 'there is no file "scene/scene.ini"', tmp_path)
