"""Sound on a real kernel: an Intel HDA card that QEMU records, and the loopback card.

The guest's clock counts instructions, so each experiment is one script.
"""

import io
import json
import subprocess
import wave
from pathlib import Path

import numpy as np
import pytest

from stage import ROOT
from vm import Hardware, program_files, vkms

RATE = 48000
WAV_HEADER_BYTES = 44
LEVEL = 12000
HERTZ = (1000, 440)  # left and right
CARD = "plughw:CARD=Intel,DEV=0"

SCENE = """\
[scene]
[text moving]
text = o
velocity = 1, 1 px/frame
edge = bounce
[sound tone]
file = tone.wav
[sound hum]
file = tone.wav
loop = on
[sound beep]
file = beep.wav
"""
LIBRARY_SCENE = """\
[scene]
[sound tone]
file = tone.wav
[timer start]
after = 0.2s
do = play tone
[timer end]
after = 1s
do = quit
"""
STILL_SCENE = "[scene]\n[sound beep]\nfile = beep.wav\n"

SCRIPT = """
set -e
ctl() {{ kmsprite ctl --socket /run/player "$@" >/dev/null; }}
await() {{ for _ in $(seq 100); do "$@" 2>/dev/null && return; sleep 0.1; done; return 1; }}
logged() {{ [ "$(wc -l </run/log)" -ge $1 ]; }}
driver=/sys/bus/pci/drivers/snd_hda_intel
unplug() {{ echo 0000:00:10.0 >$driver/unbind; }}
plug() {{ echo 0000:00:10.0 >$driver/bind; await test -e /dev/snd/controlC0; }}
{before}
kmsprite run {scene} --mode 320x240 --socket /run/player --report /run/report {options} \
    2>/run/log &
player=$!
trap 'kill $player 2>/dev/null || true' EXIT
await ctl status
sleep 0.2
{script}
ctl quit
wait $player
"""


def tone(seconds):
    time = np.arange(round(seconds * RATE))[:, None] / RATE
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((2, 2, RATE, 0, "NONE", ""))
        writer.writeframes((LEVEL * np.sin(2 * np.pi * time * HERTZ)).astype("<i2").tobytes())
    return file.getvalue()


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    return tmp_path_factory.mktemp("sound") / "recording.wav"


@pytest.fixture(scope="module")
def machine(boot, recording):
    subprocess.run(["make", "--silent", "build/listener", "build/chime"], cwd=ROOT, check=True)
    hardware = Hardware(
        [vkms()], counted_time=True,
        extra_modules=["snd_hda_codec_generic", "snd_hda_intel", "snd_aloop"],
        extra_kernel_arguments=["snd-aloop.index=1"],
        extra_qemu_arguments=[
            "-audiodev", f"wav,id=wav,path={recording},out.frequency={RATE}",
            "-device", "intel-hda,addr=10", "-device", "hda-output,audiodev=wav,mixer=off"])
    files = {**program_files(ROOT / "build/listener"), **program_files(ROOT / "build/chime"),
             "/usr/share/alsa": Path("/usr/share/alsa"),
             "/sound/scene.ini": SCENE.encode(), "/sound/still.ini": STILL_SCENE.encode(),
             "/sound/library.ini": LIBRARY_SCENE.encode(),
             "/sound/tone.wav": tone(0.5), "/sound/beep.wav": tone(0.02)}
    with boot(hardware, files) as machine:
        machine.output("until [ -e /dev/snd/controlC0 ]; do sleep 0.1; done")
        yield machine


def sounds_in(recording, offset):
    """The runs of samples after an offset in the file that have 50 ms of silence between them."""
    data = recording.read_bytes()[max(offset, WAV_HEADER_BYTES) // 4 * 4:]
    samples = np.frombuffer(data[:len(data) // 4 * 4], "<i2").reshape(-1, 2).astype(int)
    loud = np.flatnonzero(np.abs(samples).max(axis=1) > LEVEL / 10)
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > RATE / 20) + 1)
    return [samples[run[0]:run[-1] + 1] for run in runs if len(run)]


class Run:
    """What a player printed, reported and played while a script ran."""

    def __init__(self, machine, recording, script, options="", before="", scene="/sound/scene.ini"):
        start = recording.stat().st_size
        self.output = machine.output(
            SCRIPT.format(before=before, scene=scene, options=options, script=script))
        self.log = machine.output("cat /run/log").splitlines()
        self.report = json.loads(machine.output("cat /run/report"))
        self.sounds = sounds_in(recording, start)


@pytest.fixture
def run(machine, recording):
    return lambda *arguments, **keywords: Run(machine, recording, *arguments, **keywords)


def assert_is_the_tone(samples):
    for channel, hertz in zip(samples.T, HERTZ):
        peak = np.abs(np.fft.rfft(channel, RATE)).argmax()
        assert peak == pytest.approx(hertz, abs=3)
        assert channel.std() * np.sqrt(2) == pytest.approx(LEVEL, rel=0.05)


@pytest.mark.parametrize("options", ["", "--options /run/options.txt"])
def test_a_tone_is_recorded_whole_and_with_no_click(run, options):
    played = run("ctl play tone; sleep 0.8", options,
                 before=f"echo 'audio = {CARD}' >/run/options.txt")
    sound, = played.sounds
    assert_is_the_tone(sound)
    assert len(sound) / RATE == pytest.approx(0.5, abs=0.003)
    steepest = LEVEL * 2 * np.pi * HERTZ[0] / RATE
    assert np.abs(np.diff(sound[:, 0])).max() < 1.02 * steepest
    assert played.log == [] and played.report["missed"] == 0


def test_pause_holds_the_sound_and_it_goes_on_afterwards(run):
    played = run("ctl play tone; sleep 0.2; ctl pause; sleep 0.4; ctl resume; sleep 0.6",
                 f"--audio {CARD}")
    first, second = played.sounds
    assert_is_the_tone(second)
    assert (len(first) + len(second)) / RATE == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("before, fault, cure, reason", [
    ("unplug", "", "plug", "no such device"),
    ("", "unplug", "plug", "no such device"),
    ("sleep 100 >/dev/snd/pcmC0D0p & other=$!", "", "kill $other", "another program"),
], ids=["absent", "unplugged", "busy"])
def test_a_lost_card_costs_no_frame_is_logged_once_and_sound_returns(run, before, fault, cure,
                                                                     reason):
    played = run(f"""{fault}
                     await logged 1; sleep 1.2
                     {cure}
                     await logged 2; ctl play tone; sleep 0.7""", f"--audio {CARD}", before)
    lost, back = played.log
    assert f"no sound on {CARD}" in lost and reason in lost
    assert back.endswith(f"sound plays on {CARD}")
    assert_is_the_tone(played.sounds[-1])
    assert played.report["missed"] == 0 and played.report["frames"] > 150


def test_underruns_are_logged_once_and_sound_goes_on(run):
    stall = "kill -STOP $player; sleep 0.2; kill -CONT $player; sleep 0.2"
    played = run(f"{stall}; {stall}; ctl play tone; sleep 0.7", f"--audio {CARD}")
    line, = played.log
    assert "had a gap" in line
    assert_is_the_tone(played.sounds[-1])


@pytest.mark.parametrize("scene, options, action", [("/sound/scene.ini", "--audio off", "play hum"),
                                                    ("/scenes/moving.ini", "", "status")])
def test_with_audio_off_or_no_sound_in_the_scene_no_device_is_open(run, scene, options, action):
    played = run(f"ctl {action}; sleep 0.1; ls -l /proc/$player/fd", options, scene=scene)
    assert "/dev/dri/" in played.output and "/dev/snd/" not in played.output
    assert played.log == []


@pytest.mark.parametrize("scene", ["/sound/scene.ini", "/sound/still.ini"])
def test_a_sound_starts_within_50_ms_of_its_action(run, scene):
    played = run("listener /run/player 'play beep' 10", "--audio hw:Loopback,0", scene=scene)
    delays_ms = [float(line) for line in played.output.split()]
    print(f"\n{scene}: from {min(delays_ms)} to {max(delays_ms)} ms")
    assert len(delays_ms) == 10 and min(delays_ms) > 0 and max(delays_ms) < 50


@pytest.mark.parametrize("device, count", [("", 1), ("hw:Loopback", 0), ("off", 0)])
def test_the_library_plays_on_the_device_that_it_is_given(machine, recording, device, count):
    start = recording.stat().st_size
    assert machine.output(f"chime /sound/library.ini {device} 2>&1") == ""
    sounds = sounds_in(recording, start)
    assert len(sounds) == count
    for sound in sounds:
        assert_is_the_tone(sound)


def test_probe_lists_the_devices_and_what_keeps_a_user_from_them(machine):
    devices = json.loads(machine.output("kmsprite probe --json"))["sound"]
    assert [device["device"] for device in devices] == [
        CARD, "plughw:CARD=Loopback,DEV=0", "plughw:CARD=Loopback,DEV=1"]
    assert devices[0]["name"].startswith("HDA Intel, ") and devices[0]["obstacle"] is None
    assert f"Sound devices:\n  {CARD}  HDA Intel, " in machine.output("kmsprite probe")

    refused = machine.run("su visitor -c 'kmsprite probe'")
    assert b'controlC0  permission denied; add the user to the group "audio"' in refused.stdout
    assert refused.stderr == b""
