"""[video], and videos in a [slideshow], as `render` and `check` show them."""

import os
import shutil
import subprocess
import wave
from fractions import Fraction

import numpy as np
import pytest

from clips import number_of, numbered_clip, sound_clip
from studio import BLACK, BLUE, GREEN, PROGRAM, RED, box_of, read_stream

COUNT = 7  # frames in each clip
RATES = {"24": 24, "25": 25, "30": 30, "ntsc": Fraction(30000, 1001)}
SECOND_CLIP = 101  # the number on its first frame; the others start at 1


@pytest.fixture(scope="module")
def clip_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    for name, rate in RATES.items():
        numbered_clip(folder / f"{name}.mp4", COUNT, rate)
    numbered_clip(folder / "second.mp4", COUNT, 25, first=SECOND_CLIP, colour=BLUE)
    # 400 ms, in which each sample is a quarter of full scale.
    numbered_clip(folder / "loud.mov", 10, 25, sound="aevalsrc=0.25|0.25:s=48000:d=0.4",
                  options=("-c:v", "libx264", "-pix_fmt", "yuv420p", "-c:a", "pcm_s16le"))
    return folder


@pytest.fixture
def studio(studio, clip_folder):
    shutil.copytree(clip_folder, studio.folder, dirs_exist_ok=True)
    return studio


def scene(studio, text, size="64x32", name="scene.ini"):
    return studio.write(f"[scene]\nsize = {size}\n{text}\n", name)


def film(studio, keys="", file="25.mp4", size="64x32"):
    return scene(studio, f"[video film]\nfile = {file}\n{keys}", size)


def script(*entries):
    return [word for entry in entries for word in ("--do", entry)]


def numbers(studio, count, *more, refresh=25):
    frames = studio.frames("scene.ini", "--frames", count, "--refresh", refresh, *more)
    return [number_of(frame) for frame in frames]


def in_turn(clips, time):
    """The number at this time, if clips of (first number, rate) follow each other for ever."""
    time %= sum(Fraction(COUNT) / rate for _, rate in clips)
    for first, rate in clips:
        if time * rate < COUNT:
            return first + int(time * rate)
        time -= Fraction(COUNT) / rate


def is_near(pixel, colour):
    return np.abs(pixel.astype(int) - colour).max() <= 8


def folder_of(studio, *files):
    (studio.folder / "p").mkdir()
    for place, file in enumerate(files):
        shutil.copy(studio.folder / file, studio.folder / f"p/{place}-{file}")


@pytest.mark.parametrize("refresh", [50, 60])
@pytest.mark.parametrize("name", RATES)
def test_each_refresh_has_the_right_frame_in_a_loop_and_from_clip_to_clip(studio, name, refresh):
    """From the top: a loop, two videos that start each other, and a slideshow."""
    folder_of(studio, f"{name}.mp4", "second.mp4")
    scene(studio, f"""[video film]\nfile = {name}.mp4
        [video a]\nfile = {name}.mp4\nposition = 0, 32\nloop = off
        on-end = hide a\non-end = show b\non-end = play b
        [video b]\nfile = second.mp4\nposition = 0, 32\nloop = off\nvisible = off
        on-end = hide b\non-end = show a\non-end = play a
        [slideshow s]\nfiles = p\nsize = 64x32\nposition = 0, 64\ntransition = off""", "64x96")
    frames = studio.frames("scene.ini", "--frames", 80, "--refresh", refresh)
    one, two = [(1, RATES[name])], [(1, RATES[name]), (SECOND_CLIP, 25)]
    assert ([[number_of(part) for part in np.split(frame, 3)] for frame in frames] ==
            [[in_turn(clips, Fraction(i, refresh)) for clips in (one, two, two)]
             for i in range(80)])


@pytest.mark.parametrize("start, seconds", [("0.2s", Fraction(1, 5)), ("900d", 900 * 86400)])
def test_start_seeks(studio, start, seconds):
    film(studio, file="ntsc.mp4")
    assert numbers(studio, 20, "--start", start, refresh=60) == [
        in_turn([(1, RATES["ntsc"])], seconds + Fraction(i, 60)) for i in range(20)]


def test_start_seeks_in_a_slideshow(studio):
    folder_of(studio, "24.mp4", "second.mp4")
    scene(studio, "[slideshow s]\nfiles = p\ntransition = off")
    assert numbers(studio, 20, "--start", "3600s") == [
        in_turn([(1, 24), (SECOND_CLIP, 25)], 3600 + Fraction(i, 25)) for i in range(20)]


@pytest.mark.parametrize("keys, entries, expected", [
    ("loop = off", [], [1, 2, 3, 4, 5, 6, 7, 7, 7, 7]),
    ("loop = off", ["320ms play film"], [1, 2, 3, 4, 5, 6, 7, 7, 1, 2]),
    ("loop = off\non-end = play film", [], [1, 2, 3, 4, 5, 6, 7, 1, 2, 3]),
    ("running = off", ["120ms play film"], [1, 1, 1, 1, 2, 3, 4, 5, 6, 7]),
    ("", ["80ms stop film", "200ms play film"], [1, 2, 3, 3, 3, 1, 2, 3, 4, 5]),
    ("", ["80ms hide film", "200ms show film"], [1, 2, 0, 0, 0, 3, 4, 5, 6, 7]),
    ("", ["80ms pause", "200ms resume"], [1, 2, 3, 3, 3, 3, 4, 5, 6, 7]),
    ("", ["120ms reload"], [1, 2, 3, 1, 2, 3, 4, 5, 6, 7]),
    ("when = v\n[var v]", ["120ms set v 1"], [0, 0, 0, 1, 2, 3, 4, 5, 6, 7]),
    ("on-tap = stop film", ["80ms tap 5, 5"], [1, 2, 3, 3, 3, 3, 3, 3, 3, 3]),
    ("parent = c\n[container c]", ["40ms hide c", "120ms show c"], [1, 0, 0, 2, 3, 4, 5, 6, 7, 1]),
])
def test_keys_and_actions_choose_the_frame(studio, keys, entries, expected):
    film(studio, keys)
    assert numbers(studio, 10, *script(*entries)) == expected


def test_on_end_runs_at_the_end_of_each_pass(studio):
    film(studio, "on-end = inc n\n[var n]")
    assert studio.output("render", "scene.ini", "--start", "1s", "-o", os.devnull,
                         *script("839ms get n", "840ms get n")).split() == [b"2", b"3"]


@pytest.mark.parametrize("keys, box", [
    ("anchor = bottom-right", (64, 96, 64, 32)),
    ("size = fill", (0, 32, 128, 64)),
    ("size = 32x32", (0, 8, 32, 16)),
    ("size = 40x60\nfit = stretch", (0, 0, 40, 60)),
    ("size = 32x32\nfit = crop\nposition = 50, 50", (50, 50, 32, 32)),
])
def test_size_and_fit_place_the_picture(studio, keys, box):
    scene(studio, f"background = #00ff00\n[video film]\nfile = 25.mp4\n{keys}", "128x128")
    frame = studio.frame("scene.ini", "--start", "160ms")
    is_video = (frame != GREEN).any(axis=2, keepdims=True)
    assert box_of(is_video, True) == box
    x, y, width, height = box
    if "crop" in keys:  # the bars of bits 2 to 5 are left
        assert [frame[y + 8, x + 4 + 8 * i, 1] > 127 for i in range(4)] == [1, 0, 0, 0]
    else:
        assert number_of(frame[y:y + height, x:x + width]) == 5


def test_sprites_and_text_go_over_a_video(studio):
    over = ("[image green]\nfile = green.png\n[sprite block]\nimage = green\nposition = 50, 20\n"
            "[text t]\ntext = H\nfont-size = 24\ncolor = #00ff00\nposition = 4, 0")
    studio.block("green.png", GREEN)
    alone = studio.frame(scene(studio, over))
    video, both = studio.frame(film(studio)), studio.frame(film(studio, over))
    covered, free = (alone == GREEN).all(axis=2), (alone == BLACK).all(axis=2)
    assert covered.sum() > 120
    assert (both[covered] == GREEN).all() and (both[free] == video[free]).all()


def test_tweens_move_fade_and_turn_a_playing_video(studio):
    film(studio, "[tween t]\nlayer = film\nposition = 0, 0 -> 64, 0\nopacity = 100% -> 20%\n"
         "angle = 0 -> 360\ntime = 320ms", size="128x32")
    frame = studio.frame("scene.ini", "--start", "160ms")[::-1, ::-1]
    assert not frame[:, :31].any() and not frame[:, 97:].any()
    assert number_of(frame[:, 32:96]) == 5 and is_near(frame[29, 64], (153, 0, 0))


def test_both_videos_play_on_in_a_transition_between_scenes(studio):
    film(studio, "loop = off")
    scene(studio, "transition = fade 160ms\n[video v]\nfile = second.mp4", name="next.ini")
    frames = studio.frames("scene.ini", "--frames", 6, "--refresh", 25, "--do",
                           "40ms scene next.ini")
    assert number_of(frames[1]) == 2 and number_of(frames[5]) == SECOND_CLIP + 4
    # Half way, 4 and 103 share only bit 2.
    assert is_near(frames[3][10, 4::8, 1], [128, 128, 255, 0, 0, 128, 128, 0])
    assert is_near(frames[3][29, 32], (128, 0, 128))


def test_a_slideshow_fades_between_photos_and_videos(studio):
    studio.block("green.png", GREEN, (64, 32))
    folder_of(studio, "green.png", "25.mp4")
    scene(studio, "[slideshow s]\nfiles = p\ntime = 200ms\ntransition = fade 80ms")
    frames = studio.frames("scene.ini", "--frames", 20, "--refresh", 25)
    half = (128, 128, 0)
    expected = [GREEN] * 6 + [half] + [RED] * 6 + [half] + [GREEN] * 4 + [half, RED]
    assert [is_near(frame[29, 32], colour) for frame, colour in zip(frames, expected)] == [1] * 20
    assert [number_of(frame) for frame in frames[7:13]] == [3, 4, 5, 6, 7, 7]


def test_a_lone_video_in_a_slideshow_loops_and_a_broken_one_is_logged_once(studio):
    studio.write("text", "broken.mp4")
    folder_of(studio, "broken.mp4", "25.mp4")
    scene(studio, "[slideshow s]\nfiles = p")
    result = studio.run("render", "scene.ini", "--frames", 21, "--refresh", 25, "-o", "-")
    assert [number_of(frame) for frame in read_stream(result.stdout)] == [1, 2, 3, 4, 5, 6, 7] * 3
    assert [b"0-broken.mp4" in line for line in result.stderr.splitlines()] == [True]


def levels(studio, *entries):
    """The sound's level in each 100 ms of a second, in eighths of full scale."""
    studio.output("render", "scene.ini", "--frames", 10, "--refresh", 10, "-o", os.devnull,
                  "--audio", "mix.wav", *script(*entries))
    with wave.open(str(studio.folder / "mix.wav")) as mix:
        left = np.frombuffer(mix.readframes(48000), "<i2")[::2]
    return "".join("/".join(f"{level / 4096:g}" for level in np.unique(part))
                   for part in np.split(left, 10))


@pytest.mark.parametrize("keys, entries, expected", [
    ("", [], "2222222222"),
    ("loop = off\nvolume = 50%", ["600ms play film"], "1111001111"),
    ("running = off", ["200ms play film", "700ms stop film"], "0022222000"),
    ("loop = off", ["100ms hide film", "500ms show film"], "2000022200"),
    ("loop = off", ["100ms pause", "500ms resume"], "2000022200"),
    ("", ["200ms volume film 0%", "500ms volume film 50%", "700ms play film"], "2200011111"),
    ("visible = off", [], "0000000000"),
])
def test_the_sound_follows_the_picture(studio, keys, entries, expected):
    film(studio, keys, "loud.mov")
    assert levels(studio, *entries) == expected


def test_a_slide_sounds_during_its_turn(studio):
    folder_of(studio, "red.png", "loud.mov")
    scene(studio, "[slideshow s]\nfiles = p\ntime = 100ms\nvolume = 50%")
    assert levels(studio) == "0111101111"
    assert levels(studio, "200ms next s", "400ms hide s", "600ms show s") == "0101001110"
    assert levels(studio, "200ms volume s 0%", "700ms volume s 100%") == "0100000111"


@pytest.mark.parametrize("name", ["a.avi", "a.ts", "a.mts", "a.m2ts", "a.3gp", "a.ogv"])
def test_a_slideshow_takes_the_containers_that_a_video_takes(studio, name):
    codec = {"a.ogv": ("-c:v", "libtheora", "-q:v", "10"), "a.avi": ("-c:v", "mjpeg")}
    numbered_clip(studio.folder / name, 25, options=codec.get(name))
    scene(studio, "[slideshow s]\nfiles = a.*")
    assert numbers(studio, 3) == [1, 2, 3]


def test_check_warns_of_each_file_that_a_slideshow_skips(studio):
    studio.write("text", "bad.mp4")
    studio.write("text", "bad.png")
    folder_of(studio, "bad.mp4", "bad.png", "25.mp4")
    result = studio.run("check", scene(studio, "[slideshow s]\nfiles = p"))
    assert result.returncode == 0 and b": ok" in result.stdout
    video, photo = result.stderr.decode().splitlines()
    assert "warning: " in video and "0-bad.mp4" in video
    assert "warning: " in photo and "1-bad.png" in photo


def test_check_says_what_is_wrong_with_the_file(studio):
    sound_clip(studio.folder / "tone.wav")
    studio.write("text", "text.mp4")
    studio.write("", "none.mp4")
    for file, words in [("gone.mp4", "no file"), ("tone.wav", "no video"), ("text.mp4", "damaged"),
                        ("none.mp4", "is empty"), ("red.png", "[image]")]:
        message = studio.refusal("check", film(studio, file=file))
        assert "scene.ini:4:" in message and file in message and words in message
    assert "[video]" in studio.refusal("check", scene(studio, "[image i]\nfile = 25.mp4"))
    assert "file = film.mp4" in studio.refusal("check", scene(studio, "[video v]"))


def test_the_frames_count_towards_max_memory(studio):
    studio.output("check", film(studio), "--max-memory", "10M")
    assert "--max-memory" in studio.refusal("check", "scene.ini", "--max-memory", "4k")


def test_render_drops_no_frame(studio):
    assert studio.report(film(studio), "--frames", 30)["video_dropped"] == 0


def test_without_the_helper_a_video_is_refused_and_a_slideshow_plays_its_photos(studio):
    def run(*arguments):
        return subprocess.run([studio.folder / "kmsprite", *map(str, arguments)],
                              cwd=studio.folder, env=os.environ | {"PATH": str(studio.folder)},
                              capture_output=True, timeout=120)

    shutil.copy(PROGRAM, studio.folder / "kmsprite")
    for text in "[video v]\nfile = 25.mp4", "[slideshow s]\nfiles = *.mp4":
        refused = run("check", scene(studio, text))
        assert refused.returncode == 2 and b"package kmsprite-media" in refused.stderr
    studio.block("green.png", GREEN)
    folder_of(studio, "25.mp4", "red.png", "24.mp4", "green.png")
    scene(studio, "[slideshow s]\nfiles = p\ntime = 1s\ntransition = off")
    result = run("render", "scene.ini", "--frames", 6, "--refresh", 1, "-o", "-")
    assert [tuple(frame[16, 32]) for frame in read_stream(result.stdout)] == [RED, GREEN] * 3
    assert [b"kmsprite-media" in line for line in result.stderr.splitlines()] == [True]
    checked = run("check", "scene.ini")
    assert checked.returncode == 0
    assert b"warning: " in checked.stderr and b"package kmsprite-media" in checked.stderr
