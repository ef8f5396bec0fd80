"""Writes small Tiled maps, and the pictures that they should give."""

import base64
import json
import os
import subprocess
from xml.etree import ElementTree

import numpy as np
from PIL import Image

TILES = np.random.default_rng(1).integers(1, 256, (6, 4, 4, 3), np.uint8)
GRID = [[0, 1, 2], [3, -1, 5]]
NUMBERS = np.array(GRID, "<i4").ravel() + 1
TILESET = ('<tileset firstgid="1" tilewidth="4" tileheight="4"><image source="tiles.png"/>{}'
           '</tileset>')
IMAGE = "[image tiles]\nfile = tiles.png\nframe-size = 4x4\n"
LARGE = ('<tileset firstgid="1" tilewidth="7" tileheight="3" margin="1" spacing="1">'
         '<tileoffset x="-1" y="1"/><image source="tiles.png"/></tileset>')


def picture_of(grid):
    return np.vstack([np.hstack([TILES[n] * (n >= 0) for n in row]) for row in grid])


def tmx(layers, tileset=TILESET.format(""), size=(3, 2), more=""):
    return (f'<map orientation="orthogonal" width="{size[0]}" height="{size[1]}" tilewidth="4" '
            f'tileheight="4" {more}>{tileset}{layers}</map>')


def layer(text=",".join(map(str, NUMBERS)), form='encoding="csv"', size=(3, 2), more=""):
    return f'<layer width="{size[0]}" height="{size[1]}" {more}><data {form}>{text}</data></layer>'


def packed(data, compression, size=(3, 2)):
    return layer(base64.b64encode(data).decode(),
                 f'encoding="base64" compression="{compression}"', size)


def scene(studio, name, text, keys="", size="12x8"):
    if text is not None:
        studio.write(text, name)
    tiles = "tiles = tiles" if name.endswith(".csv") else ""
    return studio.write(f"[scene]\nsize = {size}\n{IMAGE}[map m]\nfile = {name}\n{tiles}\n{keys}\n")


def json_of(element):
    """An element of a TMX file, as Tiled's JSON has it."""
    result = {key: json.loads(value) if value.lstrip("-").replace(".", "").isdigit() else value
              for key, value in element.attrib.items()}
    for key in {"repeatx", "repeaty", "infinite", "bold", "italic", "wrap"} & set(result):
        result[key] = bool(result[key])
    for child in element:
        if child.tag in ("layer", "group", "imagelayer", "objectgroup"):
            kind = "tilelayer" if child.tag == "layer" else child.tag
            result.setdefault("layers", []).append(dict(json_of(child), type=kind))
        elif child.tag in ("tileset", "chunk", "object"):
            result.setdefault(child.tag + "s", []).append(json_of(child))
        elif child.tag == "image":
            result["image"] = child.get("source")
        elif child.tag == "data":
            result.update(json_of(child))
        else:
            result[child.tag] = json_of(child)
    if element.text and element.tag == "text":
        result["text"] = element.text
    elif element.text and element.tag in ("data", "chunk"):
        is_list = element.get("encoding") != "base64"
        result["data"] = json.loads(f"[{element.text}]") if is_list else element.text
    return result


def map_scene(studio, name, text, keys="", size="12x8"):
    """`text` is TMX, and is converted if the name ends in .tmj."""
    if name.endswith(".tmj"):
        text = json.dumps(json_of(ElementTree.fromstring(text)))
    return scene(studio, name, text, keys, size)


def placed(picture, x, y, width, height):
    canvas = Image.new("RGB", (width, height))
    canvas.paste(Image.fromarray(picture), (x, y))
    return np.array(canvas)


def assert_like_tiled(studio, path, hidden=(), twin=None, size=None):
    """Tiled draws `twin` if there is one. `size` cuts off the room it adds for offsets."""
    hiding = [word for name in hidden for word in ("--hide-layer", name)]
    subprocess.run(["tmxrasterizer", "--no-smoothing", *hiding, twin or path, "tiled.png"],
                   check=True, cwd=studio.folder, env=dict(os.environ, QT_QPA_PLATFORM="offscreen"))
    drawn = Image.open(studio.folder / "tiled.png").convert("RGBA")
    expected = np.array(Image.alpha_composite(Image.new("RGBA", drawn.size, "black"), drawn))
    width, height = size or drawn.size
    expected = expected[:height, :width, :3]
    # tmxrasterizer ignores parallax, which moves nothing when the map starts at the scene's centre.
    keys = f"filter = nearest\nposition = {width}, {height}"
    frame = studio.frame(scene(studio, str(path), None, keys, f"{2 * width}x{2 * height}"))
    frame = frame[height:, width:]
    assert np.abs(frame.astype(int) - expected).max() <= 2
