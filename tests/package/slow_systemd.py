"""The package in a small Debian under its real systemd. scripts/test-package runs this."""

import contextlib
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from checkout import ROOT, run
from vm import Hardware, Kernel, Machine, Slot, bochs, program_files, wait_for

GUEST = Path(__file__).with_name("guest")
SCENE = "/etc/kmsprite/scene.ini"
CLIPS = "/usr/share/kmsprite/scenes/video"
SHIPPED_BLUE = (0x1B, 0x44, 0x78)
OWN_SCENE = """\
[scene]
background = #803020
seed = 3

[image ball]
file = ball.png

[sprite balls]
image = ball
count = 4
position = random

[text title]
text = Our own scene
font = DejaVu Serif
"""


class System:
    """A copy of the disk, and the machine that runs on it."""

    def __init__(self, folder):
        self._folder = folder
        self._running = contextlib.ExitStack()
        run("cp", "--sparse=always", os.environ["KMSPRITE_DISK"], folder / "disk")
        run("dpkg-deb", "--extract", self._package("old"), folder / "unpacked")
        run("dpkg-deb", "--extract", self._package("old", "kmsprite-media"), folder / "unpacked")
        self._write_ffmpeg_disk()

    @staticmethod
    def _package(age, name="kmsprite"):
        [package] = (ROOT / "build/package" / age).glob(f"{name}_*.deb")
        return package

    def _write_ffmpeg_disk(self):
        """The host's libraries for kmsprite-media. Among the system's, they would hide one that the
        player's package forgets to ask for."""
        tree = self._folder / "ffmpeg"
        tree.mkdir()
        for file in program_files(self._folder / "unpacked/usr/bin/kmsprite-media").values():
            shutil.copy(file, tree)
        run("/sbin/mkfs.ext4", "-q", "-d", tree, self._folder / "ffmpeg-disk", "512M")
        shutil.rmtree(tree)

    def boot(self):
        kernel = Kernel.fetch()
        [release] = (kernel.folder / "lib/modules").iterdir()
        early = ["virtio_pci", "virtio_console", "virtio_blk", "crc32c_generic", "ext4"]
        media = ["snd_hda_intel", "snd_hda_codec_generic", "videodev"]
        hardware = Hardware([bochs()], extra_modules=early + media, extra_qemu_arguments=[
            "-drive", f"file={self._folder}/disk,format=raw,if=virtio",
            "-drive", f"file={self._folder}/ffmpeg-disk,format=raw,if=virtio",
            "-audiodev", f"wav,id=sound,path={self._folder}/heard.wav",
            "-device", "intel-hda", "-device", "hda-output,audiodev=sound,mixer=off",
            "-device", "usb-kbd"])
        # udev loads the drivers of the card and the keyboard, as on a real machine.
        late = {f"/additions/usr/lib/modules/{release.name}/{name}": module
                for name, module in kernel.modules(hardware.modules()).items()}
        self.machine = self._running.enter_context(Machine(kernel, hardware, {
            **late,
            "/init": GUEST / "init",
            "/etc/modules": "".join(f"{name}\n" for name in kernel.modules(early)).encode(),
            "/additions/etc/systemd/system/agent.service": GUEST / "agent.service",
            "/additions/opt/old.deb": self._package("old"),
            "/additions/opt/new.deb": self._package("new"),
            "/additions/opt/media.deb": self._package("old", "kmsprite-media"),
        }))
        self.output, self.succeeds = self.machine.output, self.machine.succeeds
        self.machine.run("systemctl is-system-running --wait")

    def pull_the_plug(self):
        self._running.close()

    def property(self, name, unit="kmsprite"):
        return self.output(f"systemctl show --value -p {name} {unit}").strip()

    def status(self):
        return json.loads(self.output("kmsprite ctl status"))

    def shows(self, color):
        screen = self.machine.screendump()
        return max(screen.getcolors(screen.width * screen.height))[1] == color

    def loudest_sample(self):
        recording = (self._folder / "heard.wav").read_bytes()[44:]
        return np.frombuffer(recording, "<i2", len(recording) // 2).max(initial=0)

    def await_own_scene(self, *options, text=OWN_SCENE):
        scene = self._folder / "unpacked" / SCENE.lstrip("/")
        scene.write_text(text)
        picture = self._folder / "expected.png"
        run(self._folder / "unpacked/usr/bin/kmsprite", "render", scene, "--size", "640x480",
            "-o", picture, *options)
        expected = Image.open(picture).convert("RGB").tobytes()
        wait_for("our own scene", lambda: self.machine.screendump().tobytes() == expected)

    def await_successor(self, pid):
        wait_for("another player", lambda: self.property("MainPID") not in (pid, "0")
                 and self.property("SubState") == "running")

    def keep_screen(self, name):
        self.machine.screendump().save(ROOT / f"build/package/{name}.png")


@pytest.fixture(scope="module")
def booted(tmp_path_factory):
    system = System(tmp_path_factory.mktemp("system"))
    system.boot()
    yield system
    system.pull_the_plug()


@pytest.fixture
def installed(booted):
    """The package as it comes, on a system that has a login on tty1."""
    booted.output("systemctl start getty@tty1 && dpkg --install /opt/old.deb")
    yield booted
    print(booted.output("journalctl --no-pager --lines 30 --unit kmsprite"))
    booted.output("dpkg --purge kmsprite; systemctl reset-failed")


@pytest.fixture
def playing(installed):
    installed.machine.write(SCENE, OWN_SCENE.encode())
    installed.output("systemctl enable --now kmsprite")
    installed.await_own_scene()
    return installed


@pytest.fixture
def with_media(playing):
    playing.output("mount -o ro /dev/vdb /usr/local/lib && ldconfig -X")
    playing.output("dpkg --force-depends --install /opt/media.deb")
    yield playing
    playing.output("systemctl stop kmsprite && dpkg --purge kmsprite-media")
    playing.output("umount --lazy /usr/local/lib && ldconfig -X")


def test_installing_and_upgrading_leave_the_screen_alone(installed):
    for step in (":", "dpkg --install /opt/new.deb"):
        installed.output(step)
        assert installed.property("UnitFileState") == "disabled"
        assert installed.property("ActiveState") == "inactive"
        assert installed.property("ActiveState", "getty@tty1") == "active"
        assert installed.shows((0, 0, 0))
    installed.keep_screen("installed")


def test_the_service_plays_on_tty1_as_its_own_user(installed):
    installed.output("systemctl enable --now kmsprite")
    wait_for("the shipped scene", lambda: installed.shows(SHIPPED_BLUE))
    installed.keep_screen("playing")
    before = installed.machine.screendump().tobytes()
    wait_for("the balls to move", lambda: installed.machine.screendump().tobytes() != before)

    pid = installed.property("MainPID")
    user, tty, groups = installed.output(f"ps -o user=,tty=,supgrp= -p {pid}").split()
    assert (user, tty) == ("kmsprite", "tty1")
    assert set(groups.split(",")) == {"kmsprite", "audio", "video", "input"}
    assert installed.property("ActiveState", "getty@tty1") == "inactive"


def test_the_player_is_confined(playing):
    pid = playing.property("MainPID")
    status = playing.output(f"cat /proc/{pid}/status").splitlines()
    assert {"CapBnd:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2"} <= set(status)
    assert "ro" in playing.output(f"findmnt --task {pid} -no VFS-OPTIONS /").strip().split(",")
    backlights = playing.output(f"findmnt --task {pid} -no VFS-OPTIONS --target /sys/devices")
    assert "rw" in backlights.strip().split(",")
    print(playing.output("systemd-analyze security --threshold=20 kmsprite"))


def test_the_keypad_steers_it(playing):
    pid = playing.property("MainPID")
    wait_for("the player to open the keyboard", lambda: (nodes := playing.machine.keyboards())
             and nodes <= set(playing.output(f"readlink /proc/{pid}/fd/*").split()))
    playing.machine.press("esc", "ctrl+c", "kp_add")
    playing.await_own_scene("--sprites", "5")
    assert playing.property("MainPID") == pid


def test_ctl_is_for_root_and_the_group(playing):
    caller = "setpriv --reuid nobody --regid nogroup {} kmsprite ctl add 2"
    refused = playing.machine.run(caller.format("--clear-groups"))
    assert refused.returncode == 1 and b"no permission" in refused.stderr
    playing.output(caller.format("--groups kmsprite"))
    playing.await_own_scene("--sprites", "6")
    assert playing.status()["sprites"] == 6
    playing.output("kmsprite ctl screenshot /run/now.png && test -s /run/now.png")


def test_a_kept_variable_outlasts_a_restart(playing):
    playing.output("printf '[var ticket]\\nkeep = on' > /run/kept.ini && chmod a+r /run/kept.ini")
    playing.output("kmsprite ctl scene /run/kept.ini && kmsprite ctl set ticket 007")
    playing.output("systemctl restart kmsprite && kmsprite ctl scene /run/kept.ini")
    assert playing.output("kmsprite ctl get ticket").strip() == "007"


@pytest.mark.parametrize("signal, verdict", [("KILL", "signal"), ("STOP", "watchdog")])
def test_it_comes_back_after_a_kill_or_a_hang(playing, signal, verdict):
    playing.output("kmsprite ctl add 3")
    playing.await_own_scene("--sprites", "7")
    pid = playing.property("MainPID")
    invocation = playing.property("InvocationID")
    playing.output(f"kill -s {signal} {pid}")
    playing.await_successor(pid)
    playing.await_own_scene()
    journal = playing.output(f"journalctl --sync; journalctl INVOCATION_ID={invocation}")
    assert f"Failed with result '{verdict}'" in journal


def test_it_never_gives_up(playing):
    for _ in range(7):  # systemd's usual limit is five
        pid = playing.property("MainPID")
        playing.output(f"kill -s KILL {pid}")
        playing.await_successor(pid)
    playing.await_own_scene()


def test_a_scene_may_take_five_minutes_to_load(playing):
    assert playing.property("TimeoutStartUSec") == "5min"


def test_the_service_may_open_cec_adapters(playing):
    assert "char-cec rw" in playing.property("DeviceAllow").splitlines()
    assert "modprobe@cec.service" in playing.property("After").split()


def test_a_film_is_seen_and_heard_under_the_service(with_media, tmp_path):
    system = with_media
    still = f"[video loop]\nfile = ../..{CLIPS}/loop.mp4\nrunning = off\n"
    system.machine.write(SCENE, still.encode())
    system.output("systemctl restart kmsprite")
    system.await_own_scene(text=still)
    assert system.loudest_sample() == 0

    # The emulated processor is too slow for the shipped film.
    run("ffmpeg", "-f", "lavfi", "-i", "testsrc=size=64x48:rate=2", "-f", "lavfi", "-i", "sine",
        "-t", "4", "-pix_fmt", "yuv420p", "-c:a", "flac", tmp_path / "film.mkv")
    system.machine.write("/opt/film.mkv", (tmp_path / "film.mkv").read_bytes())
    system.machine.write(SCENE, b"[video film]\nfile = /opt/film.mkv\n")
    system.output("systemctl reload kmsprite")
    wait_for("the film's tone", lambda: system.loudest_sample() > 1000)
    before = system.machine.screendump().tobytes()
    wait_for("the film to move", lambda: system.machine.screendump().tobytes() != before)
    for pid in system.output("pgrep -x kmsprite-media").split():
        assert "Seccomp:\t2" in system.output(f"cat /proc/{pid}/status")
    assert "video4linux" in system.output("cat /proc/devices"), "DeviceAllow needs the module"
    assert system.property("NRestarts") == "0"


def test_a_still_scene_feeds_the_watchdog(playing):
    pid = playing.property("MainPID")
    start_us = int(playing.property("ExecMainStartTimestampMonotonic"))
    wait_for("two timeouts to pass",
             lambda: int(playing.property("WatchdogTimestampMonotonic")) > start_us + 20e6)
    assert playing.property("MainPID") == pid


def test_reload_shows_an_edit_and_refuses_a_mistake(playing):
    pid = playing.property("MainPID")
    playing.output(f"sed -i 's/count = 4/count = 9/' {SCENE} && systemctl reload kmsprite")
    playing.await_own_scene("--sprites", "9")
    playing.output(f"sed -i 's/count = 9/cuont = 2/' {SCENE}")
    assert not playing.succeeds("systemctl reload kmsprite")
    wait_for("the log to name the line",
             lambda: f"{SCENE}:10:" in playing.output("systemctl status --full kmsprite"))
    playing.await_own_scene("--sprites", "9")
    assert playing.property("MainPID") == pid


def test_another_console_can_be_had_also_after_a_reload(playing):
    playing.output("systemctl reload kmsprite && chvt 2")
    wait_for("the player to let go", lambda: playing.status()["display"] == "away")
    wait_for("the console", lambda: playing.shows((0, 0, 0)))
    playing.output("chvt 1")
    playing.await_own_scene()


def test_a_scene_that_is_broken_at_the_start_can_be_mended(installed):
    installed.machine.write(SCENE, OWN_SCENE.replace("count", "cuont").encode())
    installed.output("systemctl start kmsprite")
    wait_for("the error screen", lambda: installed.status()["frames"] > 0)
    shot = "kmsprite ctl screenshot /run/error.ppm && tail -c 921600 /run/error.ppm"
    drawn = installed.machine.run(shot).stdout
    assert len(set(drawn)) > 100, "it has no smooth letters"
    wait_for("it to be on screen", lambda: installed.machine.screendump().tobytes() == drawn)
    installed.keep_screen("broken")
    installed.machine.write(SCENE, OWN_SCENE.encode())
    installed.output("systemctl reload kmsprite")
    installed.await_own_scene()


@pytest.mark.parametrize("line", [b'KMSPRITE_OPTIONS="--rotate 180 --sprites 2"\n',
                                  b'KMSPRITE_OPTIONS=--rotate 180 --sprites 2\r\n'])
def test_options_come_from_etc_default(playing, line):
    playing.machine.write("/etc/default/kmsprite", line)
    playing.output("systemctl restart kmsprite")
    playing.await_own_scene("--rotate", "180", "--sprites", "2")


def test_a_wrong_option_fails_the_start_and_is_named(installed):
    installed.machine.write("/etc/default/kmsprite", b'KMSPRITE_OPTIONS="--rotat 90"\n')
    assert not installed.succeeds("systemctl start kmsprite")
    assert installed.property("ActiveState") == "failed"
    wait_for("the log to name the option", lambda: b'did you mean "--rotate"?'
             in installed.machine.run("systemctl status --full kmsprite").stdout)


def test_it_follows_a_card_that_goes_and_comes(playing):
    slot = Slot(playing.machine)
    playing.output(slot.unbind)
    wait_for("the player to miss it", lambda: playing.status()["display"] == "waiting")
    playing.output(slot.bind)
    playing.await_own_scene()
    assert playing.status()["recoveries"] == 1


def test_it_plays_after_a_power_cut(playing):
    playing.output("sync")
    playing.pull_the_plug()
    playing.boot()
    playing.await_own_scene()
    assert playing.property("NRestarts") == "0"
    assert playing.property("ActiveState", "getty@tty1") == "inactive"


def test_an_upgrade_keeps_the_scene_and_options_and_restarts_the_player(playing):
    playing.machine.write("/etc/default/kmsprite", b'KMSPRITE_OPTIONS="--rotate 180"\n')
    playing.output("dpkg --install /opt/new.deb")
    assert playing.output(f"cat {SCENE}") == OWN_SCENE
    playing.await_own_scene("--rotate", "180")
    assert playing.output(f"/proc/{playing.property('MainPID')}/exe --version") == "kmsprite 2\n"
    assert playing.property("UnitFileState") == "enabled"


def test_removing_stops_it_and_purging_leaves_no_file(playing):
    playing.output("dpkg --remove kmsprite")
    assert not playing.succeeds("pgrep --uid kmsprite")
    wait_for("the console", lambda: playing.shows((0, 0, 0)))
    assert playing.output(f"cat {SCENE}") == OWN_SCENE
    playing.output("dpkg --purge kmsprite")
    assert playing.output("find /etc /run /usr /var -name '*kmsprite*'") == ""
