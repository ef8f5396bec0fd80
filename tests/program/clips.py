"""Small video and sound files, made by the ffmpeg command. Each frame shows its number."""

import subprocess

import numpy as np

# A frame is a row of bars, white or black, for the bits of its number, the lowest on the left.
# Its bottom quarter is one colour, which tells clips apart and shows which way is up.
BITS = 8
SIZE = (64, 32)
H264 = ("-c:v", "libx264", "-preset", "veryfast", "-crf", "12", "-pix_fmt", "yuv420p")
VP9 = ("-c:v", "libvpx-vp9", "-deadline", "realtime", "-crf", "12", "-pix_fmt", "yuv420p")


def ffmpeg(*arguments, data=None):
    return subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], input=data or b"",
                          stdout=subprocess.PIPE, check=True).stdout


def numbered_frame(number, size=SIZE, colour=(255, 0, 0)):
    width, height = size
    frame = np.empty((height, width, 3), np.uint8)
    frame[:] = (255 * (number >> np.arange(width) * BITS // width & 1))[None, :, None]
    frame[height * 3 // 4:] = colour
    return frame


def number_of(frame):
    """The number that an RGB frame shows. The clip must fill the array, at any scale."""
    height, width, _ = frame.shape
    return sum(int(frame[height // 3, (2 * bit + 1) * width // (2 * BITS), 1] > 127) << bit
               for bit in range(BITS))


def numbered_clip(path, count=10, rate=25, *, first=1, size=SIZE, colour=(255, 0, 0), sound=None,
                  options=None):
    """Frames from number `first` on; black reads as 0. `sound` is a source of lavfi, such as
    "sine=440:d=1". `options` replace the codec's, which is VP9 in .webm and otherwise H.264."""
    frames = b"".join(numbered_frame(first + i, size, colour).tobytes() for i in range(count))
    codec = VP9 if str(path).endswith(".webm") else H264
    ffmpeg("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "{}x{}".format(*size), "-r", rate,
           "-i", "-", *(("-f", "lavfi", "-i", sound) if sound else ()),
           *(codec if options is None else options), path, data=frames)
    return path


def sound_clip(path, source="sine=440:d=1", options=()):
    ffmpeg("-f", "lavfi", "-i", source, *options, path)
    return path
