"""[sound], its actions, WAV files, and the mix that `render --audio` writes."""

import io
import os
import struct
import subprocess
import wave

import numpy as np
import pytest

RATE = 48000
NOISE = np.random.default_rng(1).integers(-9000, 9000, (4801, 2))
PCM_GUID_TAIL = bytes.fromhex("000000001000800000aa00389b71")


def chunk(name, data, length=None):
    return name + struct.pack("<I", len(data) if length is None else length) + data + \
        b"\0" * (len(data) % 2)


def wav_bytes(data, channels=2, rate=RATE, bits=16, tag=1, speakers=None, length=None, extra=b""):
    block = channels * bits // 8
    form = struct.pack("<HHIIHH", tag if speakers is None else 0xfffe, channels, rate,
                       rate * block, block, bits)
    if speakers is not None:
        form += struct.pack("<HHIH", 22, bits, speakers, tag) + PCM_GUID_TAIL
    body = b"WAVE" + extra + chunk(b"fmt ", form) + extra + chunk(b"data", data, length)
    return chunk(b"RIFF", body + (extra if length is None else b""), length)


def pcm(samples):
    return np.asarray(samples).astype("<i2").tobytes()


def scene(studio, rest="", keys="", file="a.wav", name="scene.ini", top=""):
    if not (studio.folder / "a.wav").exists():
        studio.write(wav_bytes(pcm(NOISE)), "a.wav")
    return studio.write(
        f"[scene]\nsize = 8x8\n{top}\n[sound a]\nfile = {file}\n{keys}\n{rest}\n", name)


def read_mix(studio):
    data = (studio.folder / "mix.wav").read_bytes()
    with wave.open(io.BytesIO(data)) as file:
        assert file.getparams()[:4] == (2, 2, RATE, (len(data) - 44) // 4)
    return np.frombuffer(data[44:], "<i2").reshape(-1, 2).astype(int)


def mix(studio, *actions, frames=10, refresh=10, start="0s"):
    studio.output("render", "scene.ini", "-o", os.devnull, "--audio", "mix.wav", "--frames", frames,
                  "--refresh", refresh, "--start", start,
                  *(word for action in actions for word in ("--do", action)))
    return read_mix(studio)


def placed(*parts, length=RATE):
    """Each part is a time in milliseconds and the samples that start then."""
    total = np.zeros((length, 2))
    for time, samples in parts:
        first = time * RATE // 1000
        total[first:first + len(samples)] += samples[:length - first]
    return np.clip(np.floor(total + 0.5), -32768, 32767)


def looped(length, first=0):
    return NOISE[(first + np.arange(length)) % len(NOISE)]


def assert_same(actual, expected):
    np.testing.assert_array_equal(actual, expected)


def tone(hertz, rate, length):
    return 20000 * np.sin(2 * np.pi * hertz * np.arange(length) / rate)


@pytest.mark.parametrize("rate", [1, 25, 60])
def test_the_mix_is_exact_however_time_is_cut_into_frames(studio, rate):
    scene(studio, "[timer t]\nevery = 333ms\ndo = play a")
    assert_same(mix(studio, "7ms play a", "340ms play a", frames=rate, refresh=rate),
                placed(*((time, NOISE) for time in (7, 333, 340, 666, 999))))


def test_the_mix_is_as_long_as_the_frames_and_silent_with_no_sound(studio):
    studio.sprite()
    assert_same(mix(studio, frames=5, refresh="60000/1001"), np.zeros((4004, 2)))


def test_the_report_and_events_are_the_same_with_and_without_audio(studio):
    scene(studio, "[timer t]\nevery = 10ms\ndo = play a\ndo = emit x")
    arguments = ("scene.ini", "--frames", 3, "--events")
    plain = studio.report(*arguments, "plain")
    assert studio.report(*arguments, "heard", "--audio", "mix.wav")["scene_ms"] == plain["scene_ms"]
    assert (studio.folder / "plain").read_text() == (studio.folder / "heard").read_text()


def test_start_joins_a_sound_in_its_middle_and_a_loop_after_900_days(studio):
    scene(studio)
    assert_same(mix(studio, "1s play a", start="1050ms"), placed((0, NOISE[2400:])))
    scene(studio, keys="loop = on")
    seconds = 900 * 86400
    assert_same(mix(studio, "1s play a", start=f"{seconds}s"), looped(RATE, (seconds - 1) * RATE))


def test_stop_ends_all_voices_of_one_sound(studio):
    scene(studio, "[sound b]\nfile = a.wav")
    assert_same(mix(studio, "0s play a", "10ms play a", "20ms play b", "50ms stop A"),
                placed((0, NOISE[:2400]), (10, NOISE[:1920]), (20, NOISE)))


def test_stop_takes_both_a_timer_and_a_sound_of_one_name(studio):
    scene(studio, "[timer a]\nevery = 200ms\ndo = play a")
    assert_same(mix(studio, "250ms stop a"), placed((200, NOISE[:2400])))


def test_a_value_may_name_the_sound_and_give_the_volume(studio):
    scene(studio, "[var which]\nvalue = a\n[var level]\nvalue = 50\n"
                  "[timer t]\nafter = 0s\ndo = volume {level}%\ndo = play {which}\n"
                  "[timer u]\nafter = 50ms\ndo = stop {which}")
    assert_same(mix(studio), placed((0, NOISE[:2400] / 2)))


def test_playing_a_loop_again_restarts_it(studio):
    scene(studio, keys="loop = on")
    assert_same(mix(studio, "0s play a", "250ms play a"),
                placed((0, looped(12000)), (250, looped(RATE))))


def test_the_sum_saturates_only_at_the_end(studio):
    scene(studio)
    plays = ["0s play a"] * 8
    assert_same(mix(studio, *plays), placed((0, NOISE * 8)))
    assert_same(mix(studio, "0s volume 12.5%", *plays), placed((0, NOISE)))


def test_the_oldest_sound_that_is_no_loop_gives_way_to_the_65th(studio):
    studio.write(wav_bytes(pcm([[1, 0]] * 4800)), "one.wav")
    studio.write(wav_bytes(pcm([[0, 100]] * 4800)), "first.wav")
    scene(studio, "[sound one]\nfile = one.wav\n[sound first]\nfile = first.wav", "loop = on")
    assert_same(mix(studio, "0s play a", "0s play first", *["10ms play one"] * 62, "20ms play one"),
                placed((0, looped(RATE)), (0, np.tile([0, 100], (960, 1))),
                       (10, np.tile([62, 0], (4800, 1))), (20, np.tile([1, 0], (4800, 1)))))


def test_volumes_multiply_and_change_at_their_sample(studio):
    scene(studio, keys="volume = 50%")
    assert_same(mix(studio, "0s play a", "50ms volume 50%"),
                placed((0, NOISE[:2400] / 2), (50, NOISE[2400:] / 4)))


def test_many_changes_of_volume_lose_no_voice(studio):
    studio.write(wav_bytes(pcm([[2, 4]] * RATE)), "a.wav")
    scene(studio)
    changes = [f"{time}ms volume {(100, 50)[time % 2]}%" for time in range(1, 21)]
    gains = np.repeat([1, 0.5] * 10 + [1] * 980, 48)
    assert_same(mix(studio, *["0s play a"] * 64, *changes), np.outer(gains, [128, 256]))


def test_pause_holds_what_sounds_and_what_is_played_meanwhile(studio):
    scene(studio)
    actions = ("0s play a", "50ms pause", "60ms pause", "200ms play a", "500ms resume")
    assert_same(mix(studio, *actions),
                placed((0, NOISE[:2400]), (500, NOISE[2400:]), (500, NOISE)))


def test_time_scale_moves_the_actions_and_keeps_the_pitch(studio):
    scene(studio, "[timer t]\nafter = 1s\ndo = play a", top="time-scale = 4")
    assert_same(mix(studio), placed((250, NOISE)))


def test_the_volume_of_one_sound_changes_at_its_sample_and_holds_for_later_plays(studio):
    scene(studio, "[sound b]\nfile = a.wav\n[var which]\nvalue = a\n"
                  "[timer t]\nafter = 50ms\ndo = volume {which} 50 %", "volume = 50%")
    assert_same(mix(studio, "0s play a", "0s play b", "200ms play a", "230ms volume a 100%"),
                placed((0, NOISE), (0, NOISE[:2400] / 2), (50, NOISE[2400:] / 4),
                       (200, NOISE[:1440] / 4), (230, NOISE[1440:] / 2)))


def test_the_volume_of_one_sound_ends_with_its_scene(studio):
    scene(studio)
    assert_same(mix(studio, "0s volume a 50%", "0s play a", "20ms reload", "30ms play a",
                    "40ms volume a 0%"), placed((0, NOISE / 2), (30, NOISE[:480])))


@pytest.mark.parametrize("transition", ["off", "fade 50ms"])
def test_the_click_of_a_button_plays_to_its_end_in_the_next_scene(studio, transition):
    scene(studio, "[button go]\ntext = Go\nsize = 8x8\non-tap = play a\ndo = scene next.ini")
    scene(studio, "[timer t]\nafter = 20ms\ndo = play a\n[timer u]\nafter = 30ms\ndo = stop a",
          name="next.ini", top=f"transition = {transition}")
    assert_same(mix(studio, "100ms tap 4, 4"), placed((100, NOISE), (120, NOISE[:480])))


def test_a_change_of_scene_stops_a_sound_of_over_5_s(studio):
    studio.write(wav_bytes(pcm(looped(5 * RATE + 1))), "a.wav")
    scene(studio)
    scene(studio, name="next.ini")
    assert_same(mix(studio, "0s play a", "230ms scene next.ini"), placed((0, looped(11040))))


def test_a_change_of_scene_stops_a_loop_and_keeps_the_volume(studio):
    scene(studio, keys="loop = on")
    scene(studio, "[timer t]\nafter = 20ms\ndo = play a", name="next.ini")
    assert_same(mix(studio, "0s volume 50%", "0s play a", "230ms scene next.ini"),
                placed((0, looped(11040) / 2), (250, NOISE / 2)))


def test_a_transition_fades_the_old_sound_out(studio):
    scene(studio, "[timer t]\nafter = 300ms\ndo = play a", "loop = on")
    studio.write("[scene]\nsize = 8x8\ntransition = fade 500ms", "next.ini")
    gains = np.clip((35040 - np.arange(RATE)) / 24000, 0, 1)
    actual = mix(studio, "0s play a", "230ms scene next.ini")
    assert np.abs(actual - looped(RATE) * gains[:, None]).max() < 1


def test_quit_leaves_a_whole_file_as_long_as_the_frames_drawn(studio):
    scene(studio, keys="loop = on")
    assert_same(mix(studio, "0s play a", "250ms quit"), looped(14400))


WIDE = (NOISE * 65536).astype("<i4")
WAV_FILES = {
    "8 bits": (wav_bytes((NOISE // 256 + 128).astype("u1").tobytes(), bits=8), NOISE // 256 * 256),
    "24 bits": (wav_bytes(WIDE.view("u1").reshape(-1, 4)[:, 1:].tobytes(), bits=24), NOISE),
    "32 bits, rounded": (wav_bytes((WIDE - 100).tobytes(), bits=32), NOISE),
    "float": (wav_bytes((NOISE / 32768).astype("<f4").tobytes(), bits=32, tag=3), NOISE),
    "double": (wav_bytes((NOISE / 32768).astype("<f8").tobytes(), bits=64, tag=3), NOISE),
    "wild floats": (wav_bytes(np.array([1, -7, np.inf, np.nan], "<f4").tobytes(), bits=32, tag=3),
                    [[32767, -32768], [32767, 0]]),
    "extensible": (wav_bytes((NOISE / 32768).astype("<f4").tobytes(), bits=32, tag=3, speakers=3),
                   NOISE),
    "mono": (wav_bytes(pcm(NOISE[:, 0]), channels=1), NOISE[:, [0, 0]]),
    "5.1": (wav_bytes(pcm(2400 * np.eye(6)), channels=6, speakers=0x3f),
            [[1000, 0], [0, 1000], [700, 700], [0, 0], [700, 0], [0, 700]]),
    "extra chunks": (wav_bytes(pcm(NOISE), extra=chunk(b"LIST", b"odd")), NOISE),
    **{f"length {length:x}": (wav_bytes(pcm(NOISE), length=length), NOISE)
       for length in (0, 0x7ffff000, 0xffffffff)},
}


@pytest.mark.parametrize("kind", WAV_FILES)
def test_a_wav_file_plays_with_no_decoder(studio, monkeypatch, kind):
    contents, samples = WAV_FILES[kind]
    monkeypatch.setenv("KMSPRITE_MEDIA", str(studio.folder / "missing"))
    studio.write(contents, "a.wav")
    scene(studio)
    assert_same(mix(studio, "0s play a", frames=2), placed((0, np.array(samples)), length=9600))


@pytest.mark.parametrize("rate, hertz", [(8000, 3000), (11025, 1000), (22050, 9000), (44100, 18000),
                                         (44110, 1000), (96000, 19000)])
def test_a_loop_at_another_rate_is_the_same_tone_also_at_its_join(studio, rate, hertz):
    studio.write(wav_bytes(pcm(tone(hertz, rate, rate // 5).round()), 1, rate), "a.wav")
    scene(studio, keys="loop = on")
    error = mix(studio, "0s play a", frames=5)[:, 1] - tone(hertz, RATE, 24000)
    assert np.abs(error).max() < 10


def test_a_tone_too_high_for_the_mix_is_filtered_out(studio):
    studio.write(wav_bytes(pcm(tone(26000, 96000, 9600).round()), 1, 96000), "a.wav")
    scene(studio, keys="loop = on")
    assert np.abs(mix(studio, "0s play a", frames=1)).max() < 10


BROKEN_FILES = {
    "cut short": wav_bytes(pcm(NOISE))[:-100],
    "is cut": wav_bytes(pcm(NOISE))[:30],
    "no samples": wav_bytes(b""),
    "0 channels": wav_bytes(b"ab", channels=0),
    "7 samples a second": wav_bytes(b"abcd", rate=7),
    "damaged header": wav_bytes(b"abcd", tag=3),
    "not a WAV file": b"<html>Not found</html>",
}


@pytest.mark.parametrize("cause", BROKEN_FILES)
def test_a_broken_file_is_refused_at_its_line(studio, cause):
    studio.write(BROKEN_FILES[cause], "a.wav")
    message = studio.refusal("check", scene(studio))
    assert "scene.ini:5: " in message and "a.wav" in message and cause in message


@pytest.mark.parametrize("action, cause", [
    ("play", "no name"), ("play aa", 'did you mean "a"'), ("play b", '"b" is a [box]'),
    ("stop aa", 'did you mean "a"'), ("stop tt", 'did you mean "t"'),
    ("start a", "no timer or tween"),
    ("volume aa 5%", 'did you mean "a"'), ("volume b 5%", 'no sound, video or slideshow "b"'),
    ("volume", "no percentage"), ("volume 50", "a volume from 0% to 100%"),
])
def test_a_wrong_action_is_refused(studio, action, cause):
    scene(studio, f"[box b]\nsize = 2x2\n[timer t]\nafter = 1s\ndo = {action}")
    assert cause in studio.refusal("check", "scene.ini")


def test_sounds_count_towards_max_memory(studio):
    studio.write(wav_bytes(bytes(8000), channels=1, rate=1000, bits=8), "a.wav")
    assert "--max-memory" in studio.refusal("check", scene(studio), "--max-memory", "1M")


def test_audio_takes_only_a_wav_file_that_is_not_being_played(studio):
    render = ("render", scene(studio), "-o", os.devnull, "--audio")
    assert "mix.wav" in studio.refusal(*render, "hw:0")
    assert "being played" in studio.refusal(*render, "a.wav")
    assert "6 hours" in studio.refusal(*render, "mix.wav", "--frames", 1500000)
    (studio.folder / "full.wav").symlink_to("/dev/full")
    assert "No space" in studio.refusal(*render, "full.wav", status=1)
    studio.output(*render, "off")
    assert not (studio.folder / "off").exists()
    assert (studio.folder / "a.wav").read_bytes() == wav_bytes(pcm(NOISE))


def encode(studio, samples, name, *options):
    subprocess.run(["ffmpeg", "-v", "error", "-f", "s16le", "-ar", str(RATE), "-ac", "2", "-i", "-",
                    *options, name], input=pcm(samples), cwd=studio.folder, check=True)


def test_a_short_flac_file_is_exact_and_overlaps_itself(studio):
    encode(studio, NOISE, "a.flac")
    scene(studio, file="a.flac")
    assert_same(mix(studio, "0s play a", "30ms play a"), placed((0, NOISE), (30, NOISE)))


@pytest.mark.parametrize("name, codec", [("b.mp3", "libmp3lame"), ("b.ogg", "libvorbis"),
                                         ("b.wav", "adpcm_ms")])
def test_a_compressed_file_starts_at_its_sample(studio, name, codec):
    samples = np.column_stack([tone(440, RATE, 9600) * np.hanning(9600)] * 2)
    encode(studio, samples, name, "-c:a", codec)
    scene(studio, file=name)
    assert np.abs(mix(studio, "100ms play a") - placed((100, samples))).max() < 1500


def test_long_music_is_streamed_and_loops_exactly(studio):
    music = np.zeros((31 * RATE, 2), int)
    music[:len(NOISE)], music[-len(NOISE):] = NOISE, -NOISE
    encode(studio, music, "long.flac")
    scene(studio, keys="loop = on", file="long.flac")
    studio.output("check", "scene.ini", "--max-memory", "1M")
    assert_same(mix(studio, "0s play a", "3100200ms play a", start="3099500ms"),
                placed((0, music[-24000:]), (500, NOISE), (700, NOISE)))
