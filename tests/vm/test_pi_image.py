"""The SD image on paper, for what no emulator runs: the Pi's firmware, vc4, and the Pi 4."""

import fnmatch
import json
import os
import re
import struct
import subprocess
from pathlib import Path

import pytest

from card import good_image, make_image
from stage import ROOT
from vm import read_card

# The filters of config.txt that each board matches, and the model that its device tree must name.
BOARDS = {
    "Raspberry Pi Zero 2 W": ["pi0", "pi0w", "pi02", "board-type=0x12"],
    "Raspberry Pi 3 Model A+": ["pi3", "pi3+", "board-type=0xe"],
    "Raspberry Pi 3 Model B": ["pi3", "board-type=0x8"],
    "Raspberry Pi 3 Model B+": ["pi3", "pi3+", "board-type=0xd"],
    "Raspberry Pi 4 Model B": ["pi4", "board-type=0x11"],
    "Raspberry Pi 400": ["pi4", "pi400", "board-type=0x13"],
}
# Each board has at least one enabled node for each of these.
DUTIES = {
    "display": "brcm,bcm*-vc[45]", "compositor": "brcm,bcm*-hvs",
    "HDMI": "brcm,bcm*-hdmi brcm,bcm*-hdmi[01]",
    "timing": "brcm,bcm*-pixelvalve?", "watchdog": "brcm,bcm2835-pm-wdt",
    "USB": "brcm,bcm2835-usb brcm,bcm2711-pcie", "SD": "brcm,bcm2835-sdhost brcm,bcm2711-emmc2",
}
# Properties that name other nodes, and the property of those that counts their arguments.
LINKS = {
    "clocks": "#clock-cells", "resets": "#reset-cells", "dmas": "#dma-cells", "phys": "#phy-cells",
    "power-domains": "#power-domain-cells", "mboxes": "#mbox-cells", "*gpios": "#gpio-cells",
    "gpio": "#gpio-cells", "*-supply": None, "ddc": None, "firmware": None,
    "interrupt-parent": None, "pinctrl-[0-9]": None,
}


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    return good_image(tmp_path_factory.mktemp("image"))


@pytest.fixture(scope="module")
def card(image, tmp_path_factory):
    return read_card(image, tmp_path_factory.mktemp("card"))


class System:
    """The drivers of the image's kernel and initramfs."""

    def __init__(self, card, folder):
        archive = subprocess.check_output(["zstd", "-dc", card / "initrd.img"])
        subprocess.run(["cpio", "--quiet", "-id"], input=archive, cwd=folder, check=True)
        [self.folder] = folder.glob("lib/modules/*")
        self.root = folder
        self.kernel = (card / "vmlinuz").read_bytes()
        self.files = {self.name(path.name): path for path in self.folder.rglob("*.ko")}
        self.aliases = re.findall(r"^alias (\S+) (\S+)$",
                                  (self.folder / "modules.alias").read_text(), re.M)
        listed = re.findall(r"^[^#\s]+", (folder / "etc/modules").read_text(), re.M)
        listed += re.findall(r"^modprobe (\S+)", (folder / "init").read_text(), re.M)
        self.loaded = set().union(*(self.with_needs(self.name(name)) for name in listed))

    @staticmethod
    def name(text):
        return text.removesuffix(".ko").replace("-", "_")

    def with_needs(self, module):
        """By the module's own word, since depmod is silent about one that is missing."""
        assert module in self.files, f"{module} is not in the initramfs"
        needs = re.search(rb"\0depends=([^\0]*)", self.files[module].read_bytes())[1].decode()
        return {module}.union(*(self.with_needs(self.name(need))
                                for need in needs.split(",") if need))

    def modules_for(self, alias):
        return {module for pattern, module in self.aliases if fnmatch.fnmatchcase(alias, pattern)}

    def drives(self, compatible):
        """A driver's table has the word padded with zeros, in the kernel or a loaded module."""
        entry = b"\0" * 32 + compatible.encode().ljust(128, b"\0")
        return entry in self.kernel or any(entry in self.files[module].read_bytes()
                                           for module in self.loaded)


@pytest.fixture(scope="module")
def system(card, tmp_path_factory):
    return System(card, tmp_path_factory.mktemp("initramfs"))


class Tree:
    def __init__(self, path):
        import libfdt  # installed with the image's tools, so not before the fixtures have run
        fdt = libfdt.Fdt(path.read_bytes())
        self.nodes, trail, (offset, depth) = {}, [], (0, 0)
        while offset >= 0 and depth >= 0:
            trail[depth:] = [fdt.get_name(offset)]
            node = self.nodes["/".join(trail)] = {}
            at = fdt.first_property_offset(offset, libfdt.QUIET_NOTFOUND)
            while at >= 0:
                node[fdt.get_property_by_offset(at).name] = bytes(fdt.get_property_by_offset(at))
                at = fdt.next_property_offset(at, libfdt.QUIET_NOTFOUND)
            offset, depth = fdt.next_node(offset, depth, libfdt.QUIET_NOTFOUND)
        self.handles = {self.cells(path, "phandle")[0]: path
                        for path, node in self.nodes.items() if "phandle" in node}

    def cells(self, path, name):
        return [cell for cell, in struct.iter_unpack(">I", self.nodes[path][name])]

    def words(self, path, name):
        return self.nodes[path].get(name, b"").decode().split("\0")[:-1]

    def enabled(self, patterns):
        return {path for path in self.nodes if self.words(path, "status") in ([], ["okay"])
                and any(fnmatch.filter(self.words(path, "compatible"), pattern)
                        for pattern in patterns.split())}

    def suppliers(self, path):
        if path:
            yield path.rpartition("/")[0]
        for pattern, counter in LINKS.items():
            for name in fnmatch.filter(self.nodes[path], pattern):
                cells = self.cells(path, name)
                while cells:
                    yield (supplier := self.handles[cells[0]])
                    del cells[:1 + (self.cells(supplier, counter)[0] if counter else 0)]

    def with_suppliers(self, paths):
        found = set()
        while paths := paths - found:
            found |= paths
            paths = {supplier for path in paths for supplier in self.suppliers(path)}
        return found


def settings(card, board):
    """config.txt as the firmware reads it on that board."""
    found, applies = {}, True
    for line in (card / "config.txt").read_text().splitlines():
        if line.startswith("["):
            applies = line[1:-1] in ["all", *BOARDS[board]]
        elif applies and line and not line.startswith("#"):
            name, value = re.split("[= ]", line)[:2]
            found[name] = value
    return found


def test_the_image_is_at_most_128_mib_of_sound_fat_and_journalled_ext4(image, tmp_path):
    tools = {"env": {"PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"}}
    table = json.loads(subprocess.check_output(["sfdisk", "--json", image], **tools))
    boot, state = table["partitiontable"]["partitions"]
    assert (table["partitiontable"]["label"], boot["type"], state["type"]) == ("dos", "c", "83")
    assert image.stat().st_size <= 128 << 20
    for name, partition in ("boot", boot), ("state", state):
        contents = image.read_bytes()[512 * partition["start"]:][:512 * partition["size"]]
        (tmp_path / name).write_bytes(contents)
    subprocess.run(["fsck.vfat", "-n", tmp_path / "boot"], check=True, **tools)
    subprocess.run(["e2fsck", "-fn", tmp_path / "state"], check=True, **tools)
    assert b"has_journal" in subprocess.check_output(["dumpe2fs", tmp_path / "state"], **tools)


@pytest.mark.parametrize("board", BOARDS)
def test_the_firmware_finds_its_files_and_the_boards_own_device_tree(card, board):
    config = settings(card, board)
    firmware = (["start4.elf", "fixup4.dat"] if "pi4" in BOARDS[board]
                else ["bootcode.bin", "start.elf", "fixup.dat"])
    for name in firmware + [config[key] for key in ("kernel", "initramfs", "cmdline")]:
        assert (card / name).stat().st_size > 0
    assert Tree(card / config["device_tree"]).words("", "model") == [board]
    assert config["arm_64bit"] == config["upstream_kernel"] == "1"
    assert (card / config["kernel"]).read_bytes()[56:60] == b"ARM\x64"
    assert len((card / config["cmdline"]).read_text().splitlines()) == 1


@pytest.mark.parametrize("board", BOARDS)
def test_the_display_usb_and_sd_nodes_and_all_they_rest_on_have_drivers(card, system, board):
    tree = Tree(card / settings(card, board)["device_tree"])
    assert [duty for duty, patterns in DUTIES.items() if not tree.enabled(patterns)] == []
    nodes = tree.enabled(" ".join(DUTIES.values()))
    nodes |= {path for path in tree.nodes if path.startswith(tuple(f"{node}/" for node in nodes))}
    compatibles = [tree.words(path, "compatible") for path in tree.with_suppliers(nodes) if path]
    # A board's own hub and Ethernet chip are found on the bus, like anything that is plugged in.
    compatibles = [words for words in compatibles if words and not words[0].startswith("usb424,")]
    assert [words for words in compatibles if not any(map(system.drives, words))] == []


def test_drivers_that_no_device_tree_names_are_loaded_too(system):
    vl805 = "pci:v00001106d00003483sv00001106sd00003483bc0Csc03i30"
    for alias in (vl805, "platform:hdmi-audio-codec", "platform:bcm2835-wdt", "fs-vfat", "fs-ext4",
                  "crypto-crc32c"):
        assert system.modules_for(alias) & system.loaded, alias


@pytest.mark.parametrize("board", BOARDS)
def test_each_board_runs_at_its_full_speed(card, system, board):
    config = settings(card, board)
    if "pi4" in BOARDS[board]:
        assert config["arm_boost"] == "1"
    else:
        assert config["force_turbo"] == "1"  # or enable_uart slows the core clock
    assert "cpufreq.default_governor=performance" in (card / config["cmdline"]).read_text().split()
    assert "/cpufreq_performance.ko" in (system.folder / "modules.builtin").read_text()
    assert b"cpufreq.parmtype=default_governor:" in (
        system.folder / "modules.builtin.modinfo").read_bytes()


def test_alsa_has_the_files_and_the_group_for_hdmi_sound(system):
    for name in "alsa.conf", "cards/aliases.conf", "cards/vc4-hdmi.conf", "pcm/hdmi.conf":
        assert (system.root / "usr/share/alsa" / name).stat().st_size > 0
    assert re.search("^audio:", (system.root / "etc/group").read_text(), re.M)
    assert {"snd_pcm", "snd_soc_hdmi_codec"} <= system.loaded


def test_the_key_map_of_a_televisions_remote_is_loaded(system):
    assert "cec" in system.loaded
    assert any(b"\0rc-cec\0" in system.files[module].read_bytes()
               for module in system.loaded if module.startswith("rc_"))


@pytest.mark.parametrize("alias, driver", [
    ("usb:v1234p5678d0100dc00dsc00dp00ic03isc01ip01in00", "usbhid"),
    ("hid:b0003g0001v00001234p00005678", "hid_generic"),
    ("hid:b0003g0004v00001234p00005678", "hid_multitouch"),
    ("usb:v0EEFp0001d0100dcFFdscFFdpFFicFFiscFFipFFin00", "usbtouchscreen"),
    ("hid:b0003g0001v0000054Cp000005C4", "hid_sony"),
    ("usb:v0D8Cp0014d0100dc00dsc00dp00ic01isc01ip00in00", "snd_usb_audio"),
    ("usb:v045Ep028Ed0114dcFFdscFFdpFFicFFisc5Dip01in00", "xpad"),
])
def test_what_may_be_plugged_in_has_its_driver(system, alias, driver):
    assert driver in system.modules_for(alias)
    assert system.with_needs(driver)


def test_all_that_the_image_carries_has_its_licence(card):
    licences = card / "licences"
    packages = dict(re.findall(r"^(\w+) +(\S+)$", (ROOT / "board/rpi/libraries").read_text(), re.M))
    link = subprocess.check_output([ROOT / "scripts/cross", "arm64", "BUILD=build/rpi", "--dry-run",
                                    "--what-if=src/cli/main.c", "static"], text=True)
    assert set(re.findall(r" -l(\S+)", link)) | {"c", "gcc"} == set(packages)
    for name in (*packages.values(), "kmsprite", "linux-*", "busybox-static", "raspi-firmware",
                 "libasound2-data"):
        [notice] = licences.glob(f"{name}.txt")
        assert "copyright" in notice.read_text().lower()
    assert {"GPL-2", "LGPL-2.1"} <= set(os.listdir(licences / "common-licenses"))
    for source in "linux", "busybox", "glibc", "fribidi", "harfbuzz", "lcms2", "libunibreak":
        assert re.search(rf"\b{source} \(= \d", (licences / "sources.txt").read_text())


BALL = ROOT / "assets/builtin/ball.png"
FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf")


def test_the_image_grows_for_a_large_font_of_the_users_own_in_a_linked_scene(tmp_path, monkeypatch):
    fonts, show = tmp_path / "my data/fonts", tmp_path / "show"
    for folder in fonts, show, tmp_path / "card":
        folder.mkdir(parents=True)
    large = FONT.read_bytes() + bytes(90 << 20)
    (fonts / "my font.ttf").write_bytes(large)
    (fonts / "OFL.txt").write_text("Its licence")
    (tmp_path / "fonts.conf").write_text(
        f"<fontconfig><dir>{fonts}</dir><cachedir>{tmp_path}/cache</cachedir></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    (show / "scene.ini").write_text("[timer on]\nafter = 1s\ndo = scene next.ini")
    (show / "next.ini").write_text("[text words]\ntext = Words\nfont = DejaVu Serif")
    image = good_image(tmp_path, show)
    assert image.stat().st_size == 256 << 20
    card = read_card(image, tmp_path / "card")
    assert (card / "fonts/OFL.txt").read_text() == "Its licence"
    assert (card / "fonts/my font.ttf").stat().st_size == len(large)


@pytest.mark.parametrize("files, complaint", [
    ({"other.ini": "[scene]"}, "there is no"),
    ({"scene.ini": "[scene]\nbackgrund = red"}, "scene.ini:2: unknown key"),
    ({"scene.ini": "[scene]", "options.txt": "rotate = 9"}, "options.txt:1: rotate"),
    ({"scene.ini": f"[image ball]\nfile = {BALL}\n[sprite ball]\nimage = ball"},
     "would not be on the card"),
    ({"scene.ini": f"[text words]\ntext = Words\nfont = {FONT}"}, "name a font by its family"),
    ({"scene.ini": "[video film]\nfile = film.mp4", "film.mp4": "x"}, "with VIDEO=yes"),
    ({"scene.ini": "[scene]", "a.png": "1", "A.png": "2"}, "letter case"),
    ({"scene.ini": "[scene]", "film.gif": "x" * (100 << 20)}, "has room for"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_scene_that_would_not_play_is_refused_and_the_old_image_kept(tmp_path, files, complaint):
    (tmp_path / "my show").mkdir()
    for name, text in files.items():
        (tmp_path / "my show" / name).write_text(text)
    (tmp_path / "kmsprite-rpi.img").write_text("old")
    image, result = make_image(tmp_path, tmp_path / "my show")
    assert result.returncode != 0 and complaint in result.stderr
    assert image.read_text() == "old"
