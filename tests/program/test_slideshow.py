"""[slideshow], as `render` and `check` show it."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from studio import BLACK, BLUE, GREEN, PROGRAM, RED, ROOT, WHITE, box_of, read_stream


def show(studio, keys="", files="p", scene="", rest=""):
    return studio.write(f"[scene]\nsize = 80x40\n{scene}\n"
                        f"[slideshow s]\nfiles = {files}\ntime = 1s\n{keys}\n{rest}\n")


def frame_at(studio, time, *more):
    return studio.frame("scene.ini", "--size", "80x40", "--start", time, *more)


def colours(studio, count, *more):
    """The colour at the centre in each second, after its transition, and what was logged."""
    result = studio.run("render", "scene.ini", "--size", "80x40", "--start", "0.9s", "--refresh", 1,
                        "--frames", count, "-o", "-", *more)
    assert result.returncode == 0, result.stderr
    return ([tuple(frame[20, 40]) for frame in read_stream(result.stdout)],
            result.stderr.decode().splitlines())


def three(studio):
    for name, colour in ("1", RED), ("2", GREEN), ("10", BLUE):
        studio.block(f"p/{name}.png", colour, (80, 40))


def encoded(kind):
    stream = io.BytesIO()
    noise = np.random.default_rng(1).integers(0, 256, (40, 80, 3), np.uint8)
    Image.fromarray(noise).save(stream, kind)
    return stream.getvalue()


def test_other_files_take_no_turn_and_each_broken_one_is_logged_once(studio):
    three(studio)
    for name in ".0.png", "0.png/inside.png":
        studio.block(f"p/{name}", WHITE)
    for name in "0.png.part", "0.doc", "0.heic", "3.HEIC", "4.jpg":
        studio.write("text", f"p/{name}")
    for kind in "jpeg", "png", "gif", "webp", "bmp":
        studio.write(encoded(kind)[:900], f"p/5.{kind}")
    show(studio)
    shown, log = colours(studio, 7)
    assert shown == [RED, GREEN, BLUE] * 2 + [RED]
    assert [line.split("p/")[1].split(":")[0] for line in log] == [
        "0.heic", "4.jpg", "5.bmp", "5.gif", "5.jpeg", "5.png", "5.webp"]
    assert colours(studio, 1, "--start", "300001.9s")[0] == [GREEN]


@pytest.mark.parametrize("name", ["0", "3"])
def test_a_file_that_is_damaged_in_its_middle_takes_no_turn(studio, name):
    three(studio)
    png = encoded("png")
    studio.write(png[:500] + png[-500:], f"p/{name}.png")
    show(studio)
    shown, log = colours(studio, 6)
    assert (shown, len(log)) == ([RED, GREEN, BLUE] * 2, 1)


@pytest.mark.parametrize("keys, rest", [
    ("on-end = previous s\non-end = next s", ""),
    ("on-end = inc n", "[var n]\n" + "on-change = next s\n" * 6)], ids=["itself", "a variable"])
def test_an_on_end_that_ends_the_next_round_does_not_stop_the_clock(studio, keys, rest):
    three(studio)
    show(studio, keys, rest=rest)
    shown, log = colours(studio, 7)
    assert shown == [RED, GREEN, BLUE] * 2 + [RED]
    assert ["[slideshow s] is cut short" in line for line in log] == [True]


def test_a_far_start_decodes_no_slide_that_it_passes(studio):
    """Decoding the damaged file would log it."""
    three(studio)
    for name in "11", "12":
        studio.block(f"p/{name}.png", WHITE)
    png = encoded("png")
    studio.write(png[:500] + png[-500:], "p/13.png")
    show(studio)
    assert colours(studio, 1, "--start", "6001.9s") == ([GREEN], [])


def test_a_pattern_ignores_letter_case_and_a_folder_is_taken_as_written(studio):
    for name, colour in ("A.PNG", RED), ("b.bmp", GREEN), ("c.png", BLUE):
        studio.block(f"Trip [1]/{name}", colour)
    show(studio, files="Trip [1]/*.png")
    assert colours(studio, 3) == ([RED, BLUE, RED], [])
    show(studio, files="Trip [1]")
    assert colours(studio, 3) == ([RED, GREEN, BLUE], [])


@pytest.mark.parametrize("alphas", [(255, 255), (255, 100), (100, 255), (200, 100)])
@pytest.mark.parametrize("keys", ["", "opacity = 50%", "zoom = 150%"])
def test_a_fade_between_shapes_is_a_true_mix_over_the_background(studio, alphas, keys):
    studio.block("p/1.png", (250, 200, 0, alphas[0]), (80, 20))
    studio.block("p/2.png", (0, 200, 250, alphas[1]), (20, 40))
    show(studio, f"transition = fade 800ms\n{keys}", scene="background = #804020")
    before, during, after = (frame_at(studio, time) for time in ("0.9s", "1.2s", "1.9s"))
    assert np.abs(during - (0.75 * before + 0.25 * after)).max() <= 2


@pytest.mark.parametrize("kind, red, green", [
    ("slide-left", (20, 10, 30, 20), (50, 10, 10, 20)),
    ("wipe-down", (20, 15, 40, 15), (20, 10, 40, 5))])
def test_slides_and_wipes_stay_in_the_box(studio, kind, red, green):
    three(studio)
    show(studio, f"size = 40x20\nanchor = center\ntransition = {kind} 800ms\nzoom = 130%")
    frame = frame_at(studio, "1.2s")
    assert (box_of(frame, RED), box_of(frame, GREEN)) == (red, green)


def test_a_zoom_runs_through_both_transitions_inside_the_slide_and_ends_sharp(studio):
    picture = Image.new("RGB", (80, 80), BLUE)
    picture.paste(RED, (30, 30, 50, 50))
    studio.save("p/1.png", picture)
    studio.block("p/2.png", BLACK)
    show(studio, "zoom = 200%\ntransition = wipe-right 1s in-cubic")
    frames = studio.frames("scene.ini", "--size", "80x40", "--refresh", 5, "--frames", 9)
    widths = [frame[20, :, 0].sum() / 255 for frame in frames]
    assert np.allclose(widths, np.arange(10, 19), atol=0.15)
    assert {box_of(frame, BLUE) for frame in frames} == {(20, 0, 40, 40)}
    assert all(np.isin(frame[20, :, 0], (0, 255), invert=True).sum() <= 2 for frame in frames)


def test_steps_count_however_quick_and_give_the_slide_its_full_time(studio):
    three(studio)
    show(studio, "transition = fade 200ms")
    steps = ("0.1s next s", "0.1s next s", "1.2s previous s", "1.3s previous s", "3.5s next s")
    shown, _ = colours(studio, 5, *(word for step in steps for word in ("--do", step)))
    assert shown == [BLUE, GREEN, BLUE, GREEN, BLUE]


def test_values_and_on_end_follow_the_slides(studio):
    three(studio)
    studio.write(b"\xef\xbb\xbfTwo\r\n{s.file}\r\n", "p/2.txt")
    studio.write(b"Caf\xe9", "p/10.txt")
    show(studio, "on-end = set seen {seen}|end", rest="[var seen]\n[timer t]\nevery = 1s\n"
         "do = set seen {seen}|{s.index}/{s.count} {s.file} {s.caption}.")
    result = studio.run("render", "scene.ini", "--size", "80x40", "--start", "7s",
                        "--do", "4s get seen", "-o", os.devnull)
    assert result.stdout.decode().removesuffix("\n").split("|")[1:] == [
        "2/3 2.png Two\n{s.file}.", "3/3 10.png .", "end", "1/3 1.png .",
        "2/3 2.png Two\n{s.file}."]
    assert result.stderr.count(b"\n") == 1 and b"10.txt: the caption is not UTF-8" in result.stderr


def test_a_caption_changes_in_the_frame_of_its_slide(studio):
    three(studio)
    studio.write("II", "p/2.txt")
    show(studio, "transition = off", rest="[text t]\ntext = {s.caption}\nfont-size = 30")
    frames = studio.frames("scene.ini", "--size", "80x40", "--refresh", 10, "--frames", 22)
    expected = [False] * 10 + [True] * 10 + [False] * 2
    assert [box_of(frame, GREEN) is not None for frame in frames] == expected
    assert [box_of(frame, WHITE) is not None for frame in frames] == expected


def test_a_frame_does_not_depend_on_the_steps_before_it(studio):
    three(studio)
    studio.write("Two", "p/2.txt")
    show(studio, "order = random\nzoom = 120%\nangle = 10", scene="seed = 5",
         rest="[text t]\ntext = {s.index} {s.caption}")
    frames = studio.frames("scene.ini", "--size", "80x40", "--refresh", 4, "--frames", 42)
    for index in 12, 13, 28, 41:
        assert (frame_at(studio, f"{index / 4}s") == frames[index]).all()


def test_an_animation_plays_from_the_start_of_its_turn(studio):
    studio.block("p/1.png", WHITE)
    first, *rest = (Image.new("RGB", (8, 4), colour) for colour in (RED, GREEN, BLUE))
    first.save(studio.folder / "p/2.gif", save_all=True, append_images=rest, duration=300, loop=0)
    show(studio, "transition = off")
    assert box_of(frame_at(studio, "1.1s"), RED) == (0, 0, 80, 40)
    assert [tuple(frame_at(studio, time)[20, 40]) for time in ("1.3s", "1.95s")] == [GREEN, RED]


@pytest.mark.parametrize("files, cause", [("nowhere", "cannot read the folder"),
                                          ("*.jpg", "has no picture to show")])
def test_no_files_is_a_mistake_for_check(studio, files, cause):
    show(studio, files=files)
    assert "scene.ini:5: " in (message := studio.refusal("check", "scene.ini")) and cause in message


def test_a_frame_is_not_written_over_a_slide(studio):
    three(studio)
    assert "being played" in studio.refusal("render", show(studio), "-o", "p/10.png")


def test_the_example_in_the_manual_loads(studio):
    studio.block("photos/a.jpg", BLUE)
    example = (ROOT / "docs/slideshows.md").read_text().split("```ini")[1].split("```")[0]
    assert b": ok" in studio.output("check", studio.write(example))


def test_memory_does_not_depend_on_the_number_of_files(studio):
    if studio.sanitized:
        pytest.skip("the sanitizer keeps freed memory")
    studio.block("photo.jpg", BLUE, (320, 240))

    def peak_kib(count):
        (studio.folder / str(count)).mkdir()
        for number in range(count):
            os.link(studio.folder / "photo.jpg", studio.folder / f"{count}/IMG_{number}.jpg")
        studio.write(f"[slideshow s]\nfiles = {count}\ntime = 1s\n")
        with subprocess.Popen([PROGRAM, "render", "scene.ini", "--size", "160x120",
                               "--refresh", "1", "--frames", str(count + 100), "-o", "-"],
                              cwd=studio.folder, stdout=subprocess.PIPE) as player:
            for _ in range(count + 2):
                assert len(player.stdout.read(160 * 120 * 3)) == 160 * 120 * 3
            status = Path(f"/proc/{player.pid}/status").read_text()
            player.kill()
        return int(status.split("VmHWM:")[1].split()[0])

    # A slide takes 77 KiB, so keeping them all would take 75 MiB.
    assert peak_kib(1000) - peak_kib(10) < 2048
