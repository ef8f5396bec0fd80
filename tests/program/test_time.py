"""Clocks and schedules, as `render --now` shows them."""

import os
import subprocess
import time

import numpy as np
import pytest

SCREEN = ("--size", "400x80")
MEALS = ("[schedule lunch]\ntime = 11:00-15:00\non-start = scene lunch.ini\n"
         "on-end = scene closed.ini\n"
         "[schedule breakfast]\ntime = 06:00-11:00\non-start = scene breakfast.ini\n"
         "on-end = scene closed.ini\n")


def frame_at(studio, scene, now, *more):
    return studio.frame(scene, *SCREEN, "--zone", "Europe/Berlin", "--now", now, *more)


def assert_shows(studio, frame, text):
    assert np.array_equal(frame, studio.frame(studio.write(f"[text t]\ntext = {text}\n", "t.ini"),
                                              *SCREEN))


@pytest.mark.parametrize("keys, now, start, text", [
    ("", "2026-03-29 01:59:50", "9.99s", "01:59"),
    ("", "2026-03-29 01:59:50", "10s", "03:00"),
    ("format = %H:%M %Z", "2026-10-25 02:59:50", "10s", "02:00 CET"),
    ("zone = Asia/Kathmandu", "2026-01-01 00:00Z", "0s", "05:45"),
    ("format = %F\\n%T", "2037-12-31 12:00", "900d", "2040-06-18\\n13:00:00"),
    ("until = 2026-03-30 12:00\nformat = %d, %T", "2026-03-28 12:00", "1s", "1, 22:59:59"),
    ("until = 2026-03-30 12:00", "2026-03-28 12:00", "9d", "00:00"),
    ("[scene]\ntime-scale = 5\n[timer t]\nafter = 1s\ndo = pause", "2026-01-01 08:00", "60s",
     "08:01")])
def test_a_clock_shows_the_time_of_its_zone(studio, keys, now, start, text):
    scene = studio.write(f"[clock c]\n{keys}\n")
    assert_shows(studio, frame_at(studio, scene, now, "--start", start), text)


def test_without_now_a_clock_shows_the_present_in_the_zone_of_tz(studio, monkeypatch):
    monkeypatch.setenv("TZ", "NPT-5:45")
    until = time.strftime("%F %TZ", time.gmtime(time.time() + 50.5 * 3600))
    for keys, text in (("format = %z", "+0545"), (f"format = %H\nuntil = {until}", "50")):
        assert_shows(studio, studio.frame(studio.write(f"[clock c]\n{keys}\n"), *SCREEN), text)


def test_a_locale_gives_the_names_of_days_and_months(studio, monkeypatch, tmp_path):
    source = ('LC_TIME\nday "Sonntag";"b";"c";"d";"e";"f";"g"\n'
              'mon "a";"b";"M<U00E4>rz";"d";"e";"f";"g";"h";"i";"j";"k";"l"\nEND LC_TIME\n')
    subprocess.run(["localedef", "--quiet", "-c", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"],
                   input=source.encode(), check=False)
    monkeypatch.setenv("LOCPATH", os.fspath(tmp_path))
    # glibc's newlocale() never frees its copy of LOCPATH.
    studio.write("leak:argz_add_sep\n", "leaks")
    monkeypatch.setenv("LSAN_OPTIONS", "suppressions=leaks:print_suppressions=0")
    scene = studio.write("[clock c]\nformat = %A, %B\nlocale = de-DE\n")
    assert_shows(studio, frame_at(studio, scene, "2026-03-29"), "Sonntag, März")


@pytest.mark.parametrize("now, start, text", [
    ("2026-05-04 11:30", "0s", "lunch 11:30"),
    ("2026-05-04 10:59:59", "0s", "breakfast 10:59"),
    ("2026-05-04 10:59:59", "2s", "lunch 11:00"),
    ("2026-05-04 05:00", "0s", "closed 05:00"),
    ("2026-05-04 05:00", "74h", "breakfast 07:00")])
def test_scenes_that_share_their_schedules_play_the_one_for_the_time(studio, now, start, text):
    for meal in ("breakfast", "lunch", "closed"):
        studio.write(f"[scene]\ntransition = fade 500ms\n[clock c]\nformat = {meal} %R\n{MEALS}",
                     f"{meal}.ini")
    assert_shows(studio, frame_at(studio, "breakfast.ini", now, "--start", start), text)


def test_the_first_frame_has_the_present_state_with_no_fade(studio):
    scene = studio.write(
        "[var meal]\nvalue = breakfast\n"
        "[schedule lunch]\ntime = 11-15\non-start = set meal lunch\non-start = hide c\n"
        "[text a]\ntext = Eggs\nwhen = meal == breakfast\nfade-out = 1s\n"
        "[text b]\ntext = Soup {lunch}\nwhen = lunch\nfade-in = 1s\n"
        "[text c]\ntext = Toast\nfade-out = 1s\n")
    assert_shows(studio, frame_at(studio, scene, "2026-05-04 11:30"), "Soup 1")


def test_ends_fire_before_starts_in_any_order_in_the_file(studio):
    scene = studio.write(
        "[var log]\nvalue = -\n[text t]\ntext = {log}\n"
        "[schedule b]\ntime = 11-15\non-start = set log {log}B\non-end = set log {log}b\n"
        "[schedule a]\ntime = 6-11\non-start = set log {log}A\non-end = set log {log}a\n"
        "[schedule c]\ntime = 15-16\non-start = set log {log}C\non-end = set log {log}c\n")
    assert_shows(studio, frame_at(studio, scene, "2026-05-04 10:00", "--start", "5h"), "-bcAaBbC")


def test_a_schedule_reloads_once_and_a_cycle_of_scenes_does_not_stop_the_clock(studio):
    scene = studio.write("[schedule s]\ntime = 3-4\non-start = reload\n")
    report = studio.report(scene, *SCREEN, "--now", "2026-05-04 02:59:59", "--start", "3s")
    assert report["scene_ms"] == 2000
    for name, other in ("ab", "ba"):
        studio.write(f"[schedule s]\ndays = daily\non-start = scene {other}.ini\n", f"{name}.ini")
    assert studio.report("a.ini", *SCREEN, "--start", "5ms")["frames"] == 1


@pytest.mark.parametrize("section, line, words", [
    ("clock", "zone = Berlin", 'did you mean "Europe/Berlin"?'),
    ("clock", "format = 100%", "%% for a percent sign"),
    ("clock", "format = %A\nuntil = 2030-01-01", "a countdown has no"),
    ("clock", "locale = xx_YY", "xx_YY.UTF-8 is not installed"),
    ("schedule", "dates = 01/12/2026", "year-month-day")])
def test_a_mistake_has_its_line_and_its_cure(studio, section, line, words):
    message = studio.refusal("check", studio.write(f"[{section} it]\n{line}\n"))
    assert message.startswith("scene.ini:2: ") and words in message


@pytest.mark.parametrize("line, words", [("zone = UTC+2", "west of Greenwich"),
                                         ("format = HH:mm", "as in %H:%M")])
def test_a_likely_slip_draws_a_warning(studio, line, words):
    result = studio.run("check", studio.write(f"[clock it]\n{line}\n"))
    assert result.returncode == 0 and words in result.stderr.decode()


def test_an_options_file_may_give_the_zone(studio):
    options = studio.write("zone = Asia/Tokyo\n", "options.txt")
    frame = studio.frame(studio.write("[clock c]\n"), *SCREEN, "--options", options,
                         "--now", "2026-05-04 00:00Z")
    assert_shows(studio, frame, "09:00")
