"""What vkms showed at each refresh. It must be the machine's first card."""

import json
import re
import zlib

import numpy as np

# The guest's time races between commands, so an experiment is one script.
WATCH_AND_PLAY = """
cd /sys/kernel/debug/dri/0/crtc-0/crc
echo auto >control
rm -f /tmp/crcs
cat data >/tmp/crcs &
watcher=$!
until test -s /tmp/crcs; do sleep 0.02; done
kmsprite run /scenes/{scene}.ini --device /dev/dri/card0 --mode {mode} \
    --duration 2s --report - {options} &
player=$!
sleep 1
{meanwhile}
wait $player
status=$?
kill $watcher
wait
exit $status
"""


def vkms_crc(picture):
    """Over A, R, G and B of 16 bits each."""
    channels = np.roll(np.asarray(picture.convert("RGBA")), 1, axis=2).astype("<u2") * 257
    return zlib.crc32(channels.astype("<u2").tobytes(), 0xffffffff) ^ 0xffffffff


def record(stage, scene, meanwhile="", options=""):
    """The report of a run of 2 s, and each refresh's number and CRC."""
    mode = "{}x{}".format(*stage.machine.hardware.cards[0].size)
    report = json.loads(stage.machine.output(
        WATCH_AND_PLAY.format(scene=scene, mode=mode, meanwhile=meanwhile, options=options)))
    lines = re.findall(r"(0x\w+) (0x\w+)", stage.machine.output("cat /tmp/crcs"))
    return report, [(int(refresh, 16), int(crc, 16)) for refresh, crc in lines]
