"""Small scenes that each need one of the libraries for text and pictures."""

import base64
import struct
import subprocess

import numpy as np
from PIL import Image, ImageCms

FONTS = ["dejavu/DejaVuSans.ttf", "dejavu/DejaVuSerif.ttf", "inter-vf/Inter-roman.var.ttf",
         "noto/NotoColorEmoji.ttf", "noto/NotoSansDevanagari-Regular.ttf",
         "noto/NotoSansThai-Regular.ttf", "wqy/wqy-microhei.ttc"]
WORDS = """
[text shaped]
text = office नमस्ते ที่นี่ سڵاو 日本語 😀 🇯🇵 👩‍🔬
font = serif, Noto Sans Devanagari
font-size = 24
lang = ja
width = 250
[text outlined]
text = Heavy ℃
font = Inter
font-weight = 800
font-size = 40
position = 8, 110
outline = 2 #c03020
shadow = 3, 3 #000000
"""
MAP = """<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="tiles.png"/></tileset>
<layer width="3" height="2"><data encoding="base64" compression="zstd">{}</data></layer></map>"""


def noise(seed, channels=4):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (32, 48, channels), "u1"))


def showing(*files):
    return "".join(f"[image i{n}]\nfile = {file}\n[sprite s{n}]\nimage = i{n}\n"
                   f"position = {50 * n}, 0\n" for n, file in enumerate(files))


def text(_):
    return WORDS


def family(_):
    return "[text words]\ntext = Words\nfont = DejaVu Serif\n"


def qr(_):
    return "[qr link]\ntext = https://example.org/café\nsize = 70x70\n"


def animate(file, **settings):
    noise(1).save(file, save_all=True, append_images=[noise(2), noise(3)], duration=200, **settings)


def webp(folder):
    noise(0).save(folder / "lossy.webp")
    animate(folder / "moving.webp", lossless=True)
    return showing("lossy.webp", "moving.webp")


def apng(folder):
    animate(folder / "moving.png", blend=1)
    return showing("moving.png")


def jpeg(folder):
    kinds = {"halved.jpg": {"subsampling": "4:2:0"}, "narrowed.jpg": {"subsampling": "4:2:2"},
             "progressive.jpg": {"subsampling": "4:4:4", "progressive": True}}
    for name, settings in kinds.items():
        noise(6, 3).save(folder / name, **settings)
    return showing(*kinds)


def profile(folder):
    """sRGB with its red and green primaries exchanged."""
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"____").replace(b"gXYZ", b"rXYZ").replace(b"____", b"gXYZ")
    noise(4, 3).save(folder / "profiled.png", icc_profile=swapped)
    return showing("profiled.png")


def zstd_map(folder):
    noise(5).save(folder / "tiles.png")
    packed = subprocess.check_output(["zstd"], input=struct.pack("<6i", 6, 1, 0, 3, 5, 2))
    (folder / "map.tmx").write_text(MAP.format(base64.b64encode(packed).decode()))
    return "[map map]\nfile = map.tmx\n"


def write(sample, folder):
    """Returns the scene's file."""
    scene = folder / f"{sample.__name__}.ini"
    scene.write_text(f"[scene]\nbackground = #406080\n{sample(folder)}")
    return scene
