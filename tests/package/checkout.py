"""The project as a user gets it, and what its program and sources say of themselves."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("KMSPRITE", ROOT / "build/kmsprite")).resolve()
VERSION = re.search(r"^VERSION\s*:= (\S+)", (ROOT / "Makefile").read_text(), re.M)[1]
AUTHOR = "Package test <test@kmsprite.example>"
JOBS = f"-j{len(os.sched_getaffinity(0))}"


def attempt(*command, cwd=ROOT, **variables):
    """Runs a command as from a plain shell, whatever make or Debian's tools have been told."""
    plain = {name: value for name, value in os.environ.items()
             if not name.startswith(("MAKE", "DEB", "GIT_", "PREFIX", "DESTDIR"))}
    return subprocess.run(command, cwd=cwd, env={**plain, **variables}, text=True,
                          stdin=subprocess.DEVNULL, capture_output=True)


def run(*command, **settings):
    result = attempt(*command, **settings)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def clone(folder):
    """A clone by URL of the working tree, with the changes that are not yet committed."""
    origin, checkout = folder / "origin", folder / "my checkout"
    shutil.copytree(ROOT, origin, symlinks=True, ignore=lambda parent, _:
                    [".git", "build"] if Path(parent) == ROOT else [])
    name, email = AUTHOR.rstrip(">").split(" <")
    git = ["git", "-c", f"user.name={name}", "-c", f"user.email={email}"]
    for step in (["init"], ["add", "."], ["commit", "--message", "Everything"]):
        run(*git, *step, cwd=origin, GIT_CONFIG_GLOBAL=os.devnull)
    run("git", "clone", origin.as_uri(), checkout)
    shutil.rmtree(origin)
    return checkout


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def play_each_scene(prefix, folder):
    """Renders each installed scene, and each folder from the copy that `new` makes in `folder`."""
    program, scenes = prefix / "bin/kmsprite", prefix / "share/kmsprite/scenes"
    shipped = sorted(ROOT.glob("assets/scenes/**/*.ini"))
    assert shipped
    for name in (path.relative_to(ROOT / "assets/scenes") for path in shipped):
        scene = scenes / name
        if name.name == "scene.ini":
            scene = folder / name.parent
            run(program, "new", name.parent, scene, cwd="/")
        run(program, "render", scene, "--start", "1s", "--now", "2030-01-07 10:00", "--size",
            "320x180", "-o", folder / "frame.ppm", cwd="/")
        assert len(set(Image.open(folder / "frame.ppm").getdata())) > 2, name


def commands():
    return re.findall(r"^  kmsprite \[?(\w+)", run(PROGRAM, "--help"), re.M)


def long_options(command):
    return set(re.findall(r"^  (?:-., )?(--[\w-]+)", run(PROGRAM, command, "--help"), re.M))


def actions():
    """From the sources, so that an action which the table leaves out is noticed."""
    sources = [*ROOT.glob("src/scene/actions/*.c"), *ROOT.glob("src/player/effects/*.c")]
    return {name for source in sources
            for name in re.findall(r'\.name = "([\w-]+)"', source.read_text())}
