"""A copy of a shipped scene from `kmsprite new`, and pictures of what it should show."""

import json
import os
import re

import numpy as np


def script(entries):
    return [f"--do={entry}" for entry in entries]


def assert_same(seen, expected):
    assert np.count_nonzero(seen != expected) == 0


class SceneCopy:
    def __init__(self, studio, kind, size):
        self.studio = studio
        self.folder = studio.new(kind)
        self.size = size

    def frame(self, time, *entries, options=(), file="scene.ini"):
        return self.studio.frame(self.folder / file, "--size", self.size, "--start", time,
                                 *script(entries), *options)

    def emitted(self, time, *entries):
        lines = self.studio.output("render", self.folder, "--size", "16x9", "--start", time,
                                   *script(entries), "--events", "-", "-o", os.devnull)
        return [event["text"] for event in map(json.loads, lines.splitlines())
                if event["event"] == "emit"]

    def expected(self, texts, shown=(), time="1s", entries=()):
        """A frame of the layout with fixed words, which rests on no variable or condition.

        `texts` gives the words of layers by name. A layer with a `when` shows only if it is in
        `texts` or `shown`.
        """
        def fix(section):
            name, lines = section[1], section[0]
            is_shown = name in texts or name in shown
            lines = re.sub(r"(?m)^when = .*", f"visible = {is_shown}", lines)
            if name in texts:
                lines = re.sub(r"(?m)^text = .*", f"text = {texts[name]}", lines)
            return lines

        scene = (self.folder / "scene.ini").read_text()
        fixed = re.sub(r"(?m)^\[\w+ (\S+)\]\n(?:.+\n)*", fix, scene)
        (self.folder / "expected.ini").write_text(fixed)
        return self.frame(time, *entries, file="expected.ini")
