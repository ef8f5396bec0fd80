"""Builds small TrueType fonts of rectangles, 1000 units to the em, for the tests."""

import struct
import zlib


def words(*values):
    return b"".join(struct.pack(">H", value & 0xffff) for value in values)


def rectangle(left, bottom, right, top):
    return (words(1, left, bottom, right, top, 3, 0) + bytes([1] * 4)
            + words(left, 0, right - left, 0, bottom, top - bottom, 0, bottom - top) + b"\0\0")


def tables_of(boxes, character, symbol=False):
    """Glyphs 1 and up are the boxes, where None is empty, and glyph 1 is that of the character."""
    glyphs = [b"", *(rectangle(*box) if box else b"" for box in boxes)]
    offsets = [sum(map(len, glyphs[:count])) // 2 for count in range(len(glyphs) + 1)]
    return {
        b"cmap": words(0, 1, 3, 0 if symbol else 1, 0, 12, 4, 32, 0, 4, 4, 1, 0, character, -1, 0,
                       character, -1, 1 - character, 1, 0, 0),
        b"glyf": b"".join(glyphs) + bytes(4),
        b"head": words(1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 3, 1000, *[0] * 10, 1000, 1000,
                       0, 8, 2, 0, 0),
        b"hhea": words(1, 0, 1000, 0, 0, 1000, 0, 0, 1000, 1, *[0] * 7, len(glyphs)),
        b"hmtx": b"".join(words(1000, box[0] if box else 0) for box in [None, *boxes]),
        b"loca": words(*offsets),
        b"maxp": words(1, 0, len(glyphs), 4, 1, 0, 0, 2, *[0] * 8)}


def color_tables(base, layers, palette):
    """A glyph in layers, each a glyph and an index into the palette of RGBA colours."""
    return {b"COLR": words(0, 1, 0, 14, 0, 20, len(layers), base, 0, len(layers),
                           *sum(layers, ())),
            b"CPAL": words(0, len(palette), 1, len(palette), 0, 14, 0)
            + b"".join(bytes([b, g, r, a]) for r, g, b, a in palette)}


def padded(data):
    return data + bytes(-len(data) % 4)


def truetype(tables):
    directory, body = words(1, 0, len(tables), 0, 0, 0), b""
    for tag, data in sorted(tables.items()):
        directory += tag + struct.pack(">III", 0, 12 + 16 * len(tables) + len(body), len(data))
        body += padded(data)
    return directory + body


def woff(font):
    """Packs a TrueType file."""
    count = int.from_bytes(font[4:6], "big")
    start, directory, body, unpacked = 44 + 20 * count, b"", b"", 12 + 16 * count
    for tag, checksum, offset, size in struct.iter_unpack(">4sIII", font[12:12 + 16 * count]):
        table = font[offset:offset + size]
        packed = min(table, zlib.compress(table, 1), key=len)
        directory += tag + struct.pack(">IIII", start + len(body), len(packed), size, checksum)
        body += padded(packed)
        unpacked += len(padded(table))
    return (b"wOFF" + font[:4] + struct.pack(">IHHI", start + len(body), count, 0, unpacked)
            + bytes(24) + directory + body)
