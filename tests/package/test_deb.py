"""make deb, from a fresh clone. slow_systemd.py installs the package."""

import re
import shutil

import pytest

from checkout import AUTHOR, ROOT, VERSION, attempt, clone, files_under, play_each_scene, run


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deb")
    checkout = clone(folder)
    run("make", "deb", cwd=checkout)
    assert run("git", "status", "--porcelain", "--ignored", cwd=checkout) == "!! build/\n"
    name = f"kmsprite_{VERSION}_{run('dpkg', '--print-architecture').strip()}.deb"
    for built in checkout.glob("build/*.deb"):
        built.rename(folder / built.name)
    shutil.rmtree(checkout)
    return folder / name


@pytest.fixture(scope="module")
def tree(package):
    """The player's package, with the files of kmsprite-media added."""
    [media] = package.parent.glob("kmsprite-media_*.deb")
    run("dpkg-deb", "--raw-extract", package, package.with_name("tree"))
    run("dpkg-deb", "--extract", media, package.with_name("tree"))
    return package.with_name("tree")


def names_in(relations):
    return {relation.split()[0] for relation in relations.split(",")}


def test_lintian_finds_no_error_warning_or_lack_of_hardening(package):
    findings = run("lintian", "--display-info", "--fail-on", "error,warning",
                   *package.parent.glob("*.deb"))
    assert "hardening" not in findings


def test_it_depends_on_just_the_libraries_that_the_program_loads(package, tree):
    needed = re.findall(r"NEEDED\s+(\S+)", run("objdump", "-p", tree / "usr/bin/kmsprite"))
    paths = dict(re.findall(r"(\S+) => (?:/usr)?(\S+)", run("ldd", tree / "usr/bin/kmsprite")))
    owners = {run("dpkg", "--search", f"*{paths[name]}").split(":")[0] for name in needed}
    depends = names_in(run("dpkg-deb", "--field", package, "Depends"))
    assert depends == {"systemd", "tzdata", *owners}


def test_it_only_suggests_the_package_that_needs_ffmpeg(package):
    assert "kmsprite-media" in names_in(run("dpkg-deb", "--field", package, "Suggests"))
    assert not re.search("libav|libsw|media",
                         run("dpkg-deb", "--field", package, "Depends", "Recommends"))


@pytest.mark.parametrize("name, file, needs", [
    ("kmsprite-media", "bin/kmsprite-media", "libavcodec"),
    ("kmsprite-mqtt", "bin/kmsprite-mqtt", "mosquitto-clients"),
    ("kmsprite-preview", "bin/kmsprite-preview", "libsdl2-2.0-0"),
    ("libkmsprite0", "libkmsprite.so.0", "libdrm2"),
    ("libkmsprite-dev", "example/catch.c", "libkmsprite0"),
])
def test_the_other_programs_and_the_library_are_packages_of_their_own(package, name, file, needs):
    [other] = package.parent.glob(f"{name}_*.deb")
    depends = names_in(run("dpkg-deb", "--field", other, "Depends"))
    assert any(dependency.startswith(needs) for dependency in depends)
    assert f"{file}\n" in run("dpkg-deb", "--contents", other)
    assert f"{file}\n" not in run("dpkg-deb", "--contents", package)


def test_the_build_dependencies_are_those_of_the_project():
    control = (ROOT / "board/debian/control").read_text()
    declared = names_in(re.search(r"Build-Depends:(.*?)\n\n", control, re.S)[1])
    listed = {package for name in ("build", "video")
              for package in (ROOT / "scripts/packages" / name).read_text().split()}
    assert listed - declared == {"gcc", "libc6-dev", "make"}  # which every Debian build has


def test_the_scene_and_the_options_are_the_users(tree):
    conffiles = set((tree / "DEBIAN/conffiles").read_text().split())
    assert conffiles == {f"/etc/{name}" for name in files_under(tree / "etc")}
    assert conffiles >= {"/etc/kmsprite/scene.ini", "/etc/default/kmsprite"}


def test_every_scene_in_it_loads(tree):
    scenes = sorted(tree.rglob("*.ini"))
    assert len(scenes) == len(list(ROOT.glob("assets/scenes/**/*.ini"))) + 1
    assert run(tree / "usr/bin/kmsprite", "check", *scenes, cwd="/").count(": ok") == len(scenes)


def test_every_shipped_scene_plays(tree, tmp_path):
    play_each_scene(tree / "usr", tmp_path)


def test_the_program_takes_the_command_line_of_the_service(tree):
    [unit] = tree.rglob("kmsprite.service")
    program, *words, options = re.search(r"^ExecStart=(.*)", unit.read_text(), re.M)[1].split()
    assert re.search(f"^{options[1:]}=", (tree / "etc/default/kmsprite").read_text(), re.M)
    assert run(f"{tree}{program}", *words, "--version") == f"kmsprite {VERSION}\n"


def test_the_maintainer_is_the_last_author(package):
    assert run("dpkg-deb", "--field", package, "Maintainer").strip() == AUTHOR


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    """Sources without git, whose build stops as soon as it has been laid out."""
    checkout = clone(tmp_path_factory.mktemp("tarball"))
    shutil.rmtree(checkout / ".git")
    (checkout / "board/debian/rules").write_text("#!/bin/sh\necho no luck; exit 1\n")
    return checkout


@pytest.mark.parametrize("variables", [
    {"DEBFULLNAME": "R&D / Zürich", "DEBEMAIL": "rd@kmsprite.example"},
    {"DEBEMAIL": "R&D / Zürich <rd@kmsprite.example>"},
    {"DEBFULLNAME": "R&D / Zürich", "DEBEMAIL": "Other <rd@kmsprite.example>"},
])
def test_debemail_names_the_maintainer_and_a_failed_build_shows_its_log(tarball, variables):
    result = attempt("make", "deb", cwd=tarball, **variables)
    assert result.returncode != 0 and "no luck" in result.stderr
    found = run("dpkg-parsechangelog", "-SMaintainer", cwd=tarball / "build/deb/kmsprite")
    assert found == "R&D / Zürich <rd@kmsprite.example>\n"


def test_with_no_author_it_asks_for_one(tarball):
    result = attempt("make", "deb", cwd=tarball)
    assert result.returncode != 0 and "set DEBFULLNAME and DEBEMAIL" in result.stderr
