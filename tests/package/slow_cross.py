"""The packages for ARM. scripts/test-package runs this, after building one for the host."""

import pytest

from checkout import ROOT, VERSION, run


def dependencies(package):
    relations = run("dpkg-deb", "--field", package, "Depends").split(",")
    return {relation.split()[0] for relation in relations}


@pytest.mark.parametrize("architecture, emulator",
                         [("arm64", "qemu-aarch64"), ("armhf", "qemu-arm")])
def test_a_cross_built_package_is_as_good_as_the_hosts(tmp_path, architecture, emulator):
    folder = ROOT / "build" / architecture
    package = folder / f"kmsprite_{VERSION}_{architecture}.deb"
    package.unlink(missing_ok=True)
    run("scripts/cross", architecture, "deb")
    assert run("dpkg-deb", "--field", package, "Architecture").strip() == architecture
    assert "hardening" not in run("lintian", "--display-info", "--fail-on=error,warning", package)

    [native] = ROOT.glob("build/package/old/kmsprite_*.deb")
    assert dependencies(package) - {"libgcc-s1"} == dependencies(native)

    frames = []
    for source, launcher in ((native, []), (package, [emulator, "-L", folder / "sysroot"])):
        tree = tmp_path / source.stem
        run("dpkg-deb", "--extract", source, tree)
        run(*launcher, tree / "usr/bin/kmsprite", "render", tree / "etc/kmsprite/scene.ini",
            "--size", "640x360", "--start", "2s", "-o", tree / "frame.ppm")
        frames.append((tree / "frame.ppm").read_bytes())
    assert frames[0] == frames[1]
