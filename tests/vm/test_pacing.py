"""Time, cost and planes, on a guest whose clock counts instructions and not the host's load."""

import base64
import io
import json
import re

import numpy as np
import pytest
from PIL import Image

from crcs import record, vkms_crc
from vm import Hardware, bochs, vkms

ON_VKMS = "--device /dev/dri/card0 --mode 320x240"
ON_BOCHS = "--device /dev/dri/card1"

STEER_TICKER = f"""
ctl() {{ kmsprite ctl --socket /run/ticker "$@" >&2; }}
status() {{ kmsprite ctl --socket /run/ticker status | tr -d '\\n'; echo; }}
await() {{ until status 2>/dev/null | grep -q "$1"; do sleep 0.05; done; }}
cable() {{ (cd /sys/class/drm/card0 && echo $1 >card0-Virtual-1/status && echo change >uevent); }}
crc() {{ (cd /sys/kernel/debug/dri/0/crtc-0/crc && echo auto >control &&
          head -n 3 data | awk 'END {{ print "\\"" $2 "\\"" }}'); }}
kmsprite run /scenes/ticker.ini {ON_VKMS} --socket /run/ticker --kiosk &
await '"frames": [1-9][0-9]'
SCRIPT
ctl quit
wait $!
"""


@pytest.fixture(scope="module")
def machine(boot):
    with boot(Hardware([vkms(320, 240), bochs()], counted_time=True,
                       extra_kernel_arguments=["vkms.enable_overlay=1"])) as machine:
        yield machine


def watch(stage, stop_s=None, scene="moving", pictures=None, options=""):
    """The report, and what the kernel saw: each new picture as (refresh, its index)."""
    stop = f"kill -STOP $player; sleep {stop_s}; kill -CONT $player" if stop_s else ""
    report, crcs = record(stage, scene, stop, options)
    pictures = pictures or stage.render(scene, frames=150)
    frame_of = {vkms_crc(picture): frame for frame, picture in enumerate(pictures)}
    assert len(frame_of) == len(pictures)

    seen = [(refresh, frame_of.get(crc)) for refresh, crc in crcs]
    playing = [index for index, (_, frame) in enumerate(seen) if frame is not None]
    assert playing, "no refresh showed a frame of the scene"
    assert len(playing) == playing[-1] - playing[0] + 1, "a refresh showed no frame of the scene"
    return report, [seen[index] for index in playing if seen[index][1] != seen[index - 1][1]]


def assert_report_tells_what_was_seen(report, shown):
    # One more flip may have been on its way as the player ended.
    assert len(shown) - report["frames"] in (0, 1)
    refreshes = [refresh for refresh, _ in shown[:report["frames"]]]
    assert report["frames"] + report["missed"] == refreshes[-1] - refreshes[0] + 1
    assert report["worst_lag"] == max(np.diff(refreshes)) - 1


def delays(shown):
    """For each picture, by how many refreshes the scene was behind an undisturbed one."""
    first_refresh, first_frame = shown[0]
    return [(refresh - first_refresh) - (frame - first_frame) for refresh, frame in shown]


def test_on_vkms_every_refresh_shows_the_next_frame(stage):
    report, shown = watch(stage)
    assert (report["driver"], report["pacing"], report["missed"]) == ("vkms", "vblank", 0)
    assert [frame for _, frame in shown] == list(range(len(shown)))
    assert report["frames"] == pytest.approx(2 * report["refresh_hz"], abs=2)
    assert_report_tells_what_was_seen(report, shown)


def test_a_change_of_scene_has_no_black_frame_and_misses_no_refresh(stage):
    stage.machine.output("(cat /scenes/moving.ini; printf '[timer t]\\nafter = 1s\\n"
                         "do = scene other.ini') >/scenes/linked.ini")
    pictures = stage.render("moving", frames=150) + stage.render("other", frames=150)
    report, shown = watch(stage, scene="linked", pictures=pictures)
    assert (report["scene"], report["missed"]) == ("/scenes/other.ini", 0)
    assert set(np.diff([refresh for refresh, _ in shown])) == {1}
    frames = [frame for _, frame in shown]
    change = frames.index(150)
    assert 60 <= change <= 66
    assert frames == [*range(change), *range(150, 150 + len(frames) - change)]


# The second player starts later, and the clock is stepped back under the first.
PLAY_IN_STEP = f"""
play() {{ kmsprite run /scenes/crowd.ini --sync 60s --socket /run/$1 --report /tmp/$1.json $2 & }}
ctl() {{ player=$1; shift; kmsprite ctl --socket /run/$player "$@"; }}
await() {{ until ctl $1 status 2>/dev/null | grep -q "$2"; do sleep 0.05; done; }}
date -u -s '2030-01-01 12:00:20' >&2
play a '{ON_VKMS}'; a=$!
await a '"frames": [1-9][0-9]'
date -u -s '2030-01-01 12:00:05' >&2
play b '{ON_BOCHS} --mode 640x480'; b=$!
await b '"frames": [1-9][0-9]'
for p in a b; do
    ctl $p --at '2030-01-01 12:00:06.25Z' pause >&2
    ctl $p --at '2030-01-01 12:00:07.00Z' resume >&2
done
for p in a b; do await $p '"paused": true'; ctl $p screenshot /tmp/$p.png >&2; done
for p in a b; do await $p '"paused": false'; done
sleep 0.2
kill $a $b
wait
for p in a b; do tr -d '\\n' </tmp/$p.json; echo; base64 /tmp/$p.png | tr -d '\\n'; echo; done
"""


def test_two_players_that_start_at_different_times_show_the_same(stage, tmp_path):
    scene = (b"[scene]\nsize = 320x240\n[image dot]\nfile = dot.png\n[sprite dots]\nimage = dot\n"
             b"count = 12\nposition = random\nspeed = 1..3 px/frame\ncollide = dots\n")
    (tmp_path / "crowd.ini").write_bytes(scene)
    Image.new("RGB", (20, 20), "red").save(tmp_path / "dot.png")
    for file in tmp_path.iterdir():
        stage.machine.write(f"/scenes/{file.name}", file.read_bytes())
    lines = stage.machine.output(PLAY_IN_STEP).splitlines()
    first, second = map(json.loads, lines[::2])
    for report in first, second:
        assert abs(report["sync_offset_ms"]) < 1000 / 60
    # Each has drawn up to two refreshes ahead when it ends.
    assert abs(first["scene_ms"] - second["scene_ms"]) <= 2000 / 60
    for line in lines[1::2]:
        seen = Image.open(io.BytesIO(base64.b64decode(line))).convert("RGB")
        expected, = stage.render(tmp_path / "crowd", size=seen.size, start="6.25s")
        assert seen.tobytes() == expected.tobytes()


def test_a_fade_starts_from_the_old_picture_and_misses_no_refresh(stage):
    stage.machine.write("/scenes/red.ini", b"[scene]\nbackground = red\n"
                        b"[timer t]\nafter = 1s\ndo = scene blue.ini")
    stage.machine.write("/scenes/blue.ini", b"[scene]\nbackground = blue\ntransition = fade 500ms")
    mixes = [Image.new("RGB", (320, 240), (255 - level, 0, level)) for level in range(256)]
    report, shown = watch(stage, scene="red", pictures=mixes)
    refreshes, levels = zip(*shown)
    assert (report["missed"], levels[0], levels[-1]) == (0, 0, 255)
    assert set(np.diff(refreshes[1:])) == {1}
    step = 255 / (0.5 * report["refresh_hz"])
    assert levels == pytest.approx([min(n * step, 255) for n in range(len(levels))], abs=0.6)


def test_short_texts_and_whole_pages_from_ctl_miss_no_refresh(stage):
    """Each page is in a size whose glyphs are not cached yet, and takes longer than a refresh."""
    layers = "".join(f"[text page{size}]\nfont-size = {size}\nwidth = 1920\noutline = 1 red\n"
                     for size in (22, 24, 26))
    stage.machine.write("/tmp/layers", layers.encode())
    page = "Sphinx of black quartz, judge my vow; pack my box with five dozen liquor jugs. " * 90
    ctl = "kmsprite ctl --socket /run/pages"
    report = json.loads(stage.machine.output(f"""
        cat /scenes/moving.ini /tmp/layers >/scenes/pages.ini
        kmsprite run /scenes/pages.ini {ON_VKMS} --socket /run/pages --report - &
        until {ctl} status 2>/dev/null | grep -q '"frames": [1-9]'; do sleep 0.1; done
        for size in 22 24 26; do
            {ctl} text page$size '{page}' >&2 && sleep 0.1 &&
                {ctl} text page$size Now serving ticket $size >&2 || kill -9 $!
        done
        {ctl} quit >&2
        wait $!"""))
    assert report["missed"] == 0 and report["frames"] > 18


def test_after_a_60_ms_stop_the_sprites_stand_where_an_unstopped_run_has_them(stage):
    report, shown = watch(stage, stop_s=0.06)
    assert report["missed"] >= 2
    assert_report_tells_what_was_seen(report, shown)
    # Only what was drawn before the stop, into the two spare buffers, may come late.
    assert np.count_nonzero(delays(shown)) <= 2
    assert set(delays(shown)[-30:]) == {0}


def test_a_long_stop_counts_for_max_lag_only(stage):
    report, shown = watch(stage, stop_s=0.5)
    assert report["missed"] >= 28
    assert_report_tells_what_was_seen(report, shown)
    lag_made_up = report["missed"] - delays(shown)[-1]
    assert lag_made_up == pytest.approx(0.1 * report["refresh_hz"], abs=1)


def test_probe_lists_the_overlays(machine):
    assert "    8 overlay planes  xrgb8888 rgb565 argb8888\n" in machine.output("kmsprite probe")


@pytest.mark.parametrize("rotation", ["0", "90"])
def test_on_planes_every_refresh_shows_the_next_frame_that_software_draws(stage, rotation):
    pictures = stage.render("ticker", frames=150, options=["--rotate", rotation])
    report, shown = watch(stage, scene="ticker", pictures=pictures, options=f"--rotate {rotation}")
    assert (report["planes"], report["missed"]) == (3, 0)
    assert [frame for _, frame in shown] == list(range(len(shown)))
    assert_report_tells_what_was_seen(report, shown)


def test_options_txt_can_switch_planes_off(machine):
    report = json.loads(machine.output(f"""
        echo 'planes = off' >/tmp/options.txt
        kmsprite run /scenes/ticker.ini {ON_VKMS} --planes all --options /tmp/options.txt \\
            --duration 100ms --report -"""))
    assert report["planes"] == 1


def test_a_scene_that_vkms_cannot_scale_is_scaled_in_software(stage, scenes):
    text = (scenes / "ticker.ini").read_text().replace("[scene]", "[scene]\nsize = 280x210")
    (scenes / "fitted.ini").write_text(text)
    stage.machine.write("/scenes/fitted.ini", text.encode())
    report, shown = watch(stage, scene="fitted", options="--planes all")
    assert (report["planes"], report["recoveries"]) == (1, 0)
    assert len(shown) > 100


def steer_ticker(machine, script):
    """Plays the ticker with a socket while the script runs. Returns the JSON that it prints."""
    lines = machine.output(STEER_TICKER.replace("SCRIPT", script)).splitlines()
    return [json.loads(line) for line in lines]


def test_a_ticker_and_a_sprite_over_a_photo_write_no_pixels(machine):
    before, after = steer_ticker(machine, "status; sleep 1; status")
    assert after["frames"] - before["frames"] >= int(after["refresh_hz"]) - 1
    assert (after["planes"], after["missed"]) == (3, 0)
    assert after["bytes_written"] == before["bytes_written"] > 0


def test_a_screenshot_is_what_the_planes_show_and_they_come_back_after_each_absence(machine):
    absences = {"chvt 2": "chvt 1", "ctl blank on": "ctl blank off", "cable off": "cable detect"}
    script = "ctl pause; sleep 0.1; ctl screenshot /tmp/shot.ppm; crc; status"
    for leave, come_back in absences.items():
        script += f"""
            {leave}; await '"planes": 0'
            {come_back}; await '"planes": 3'; sleep 0.1; crc; status"""
    printed = steer_ticker(machine, script)
    shot = Image.open(io.BytesIO(base64.b64decode(machine.output("base64 /tmp/shot.ppm"))))
    assert [int(crc, 16) for crc in printed[::2]] == [vkms_crc(shot)] * 4
    assert [(status["planes"], status["recoveries"]) for status in printed[1::2]] == [
        (3, 0), (3, 0), (3, 0), (3, 1)]
    state = machine.output("cat /sys/kernel/debug/dri/0/state")
    assert len(re.findall(r"^plane.*\n\tcrtc=crtc", state, re.M)) == 1, "an overlay was left on"


def test_on_bochs_a_timer_paces_it_and_it_does_not_spin(machine):
    report = json.loads(machine.output(
        f"time -o /tmp/times -f '%U %S' kmsprite run {ON_BOCHS} --duration 3s --report -"))
    assert report["pacing"] == "timer"
    assert report["frames"] == pytest.approx(3 * report["refresh_hz"], abs=3)
    busy_s = sum(map(float, machine.output("cat /tmp/times").split()))
    assert busy_s < 0.3


def test_the_demo_at_1080p_takes_at_most_8_mb_beyond_its_display_buffers(machine):
    report = json.loads(machine.output(f"""
        kmsprite run {ON_BOCHS} --mode 1920x1080 --duration 2s --report - &
        sleep 1.5
        cat /proc/$!/status /proc/$!/smaps >/tmp/memory
        wait $!"""))
    assert (report["width"], report["height"]) == (1920, 1080)

    memory = machine.output("cat /tmp/memory")
    peak_kb = int(re.search(r"VmHWM:\s*(\d+)", memory)[1])
    buffers_kb = [int(kb) for kb in re.findall(r"/dev/dri/card1\n.*?Rss:\s*(\d+)", memory, re.S)]
    assert len(buffers_kb) in (2, 3)
    assert (peak_kb - sum(buffers_kb)) * 1024 <= 8_000_000
