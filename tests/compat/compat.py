"""Runs today's program, and reduces what it gives to values that can be recorded."""

import hashlib
import io
import json
import os
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAM = Path(os.environ.get("KMSPRITE", HERE.parents[1] / "build/kmsprite")).resolve()
LIBRARY = PROGRAM.with_name("libkmsprite.so.0")
ACTIONS = "scenes/actions.ini"

# A device that does not exist, so that no test takes the display of the machine it runs on.
NO_CARD = ("--device", "no-card")

JSON_TYPES = {type(None): "null", bool: "boolean", int: "integer", float: "real", str: "string"}


def run(*arguments):
    return subprocess.run([PROGRAM, *map(str, arguments)], stdin=subprocess.DEVNULL,
                          capture_output=True, timeout=120)


def output(*arguments):
    result = run(*arguments)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout


def build_with_library(source, header_folder, program):
    subprocess.run(["cc", "-Wall", "-Werror", f"-I{header_folder}", source, LIBRARY,
                    f"-Wl,-rpath,{LIBRARY.parent}", "-o", program], check=True)


def frame_hashes(ppm_stream):
    """The size of each frame, and a hash of its pixels."""
    stream, hashes = io.BytesIO(ppm_stream), []
    while magic := stream.readline():
        width, height = map(int, stream.readline().split())
        assert (magic, stream.readline()) == (b"P6\n", b"255\n")
        digest = hashlib.sha256(stream.read(width * height * 3)).hexdigest()
        hashes.append(f"{width}x{height} {digest[:16]}")
    return hashes


def render(*arguments):
    """The frames, and the report without the fields that depend on the machine."""
    frames = frame_hashes(output("render", *arguments, "-o", "-", "--report", "report.json"))
    report = json.loads(Path("report.json").read_text())
    return {"frames": frames, "report": without(report, "cpu", "threads", "render_ms")}


def without(fields, *names):
    return {name: value for name, value in fields.items() if name not in names}


def types_of(value):
    if isinstance(value, dict):
        return {name: types_of(field) for name, field in value.items()}
    if isinstance(value, list):
        return [types_of(item) for item in value]
    return JSON_TYPES[type(value)]


def cut_to(value, expected):
    """The value without the fields that have been added since the expected one was recorded."""
    if isinstance(value, dict) and isinstance(expected, dict):
        return {name: cut_to(value[name], expected[name]) for name in expected if name in value}
    if isinstance(value, list) and isinstance(expected, list) and len(value) == len(expected):
        return list(map(cut_to, value, expected))
    return value
