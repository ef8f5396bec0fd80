"""`ctl -` and `ctl watch` in pipes, and the folder that remote actions stay in."""

import json
import re
import select

from PIL import Image

from remote_player import GREEN, OK, RED, ROOT, wait_until


def test_each_line_gets_one_answer_and_a_bad_one_ends_nothing(player):
    longest = b"set note " + b"x" * 7991
    lines = [(b"\xef\xbb\xbfset note a\r", 0), (b"", 0), (b" \t\r", 0), (longest + b"\r", 0),
             (b"set note caf\xc3\xa9", 0), (longest + b"x", 2), (b" " * 100_000 + b"quit", 2),
             (b"set note \xff", 2), (b"quit\0now", 2), (b"ad 5", 2), (b"watch", 2),
             (b"get note", 0)]
    status, answers = player.send(b"\n".join(line for line, _ in lines))
    assert [answer["status"] for answer in answers] == [expected for _, expected in lines]
    assert (status, answers[-1]["answer"]) == (2, "café")
    assert player.send(b"set note b\n") == (0, [OK])
    assert player.send(b"") == (0, [])


def test_an_action_waits_for_its_time(player):
    assert player.ctl("--at", "+1h", "set", "note", "never") == "ok"
    assert player.ctl("--at", "+10ms", "set", "note", 'a "b"') == "ok"
    wait_until(lambda: player.ctl("get", "note") == 'a "b"')
    status, answers = player.send(b"at +10ms scene next.ini\nat +10ms scene leak.ini\n"
                                  b'at "2020-01-01 12:00" pause\n')
    assert (status, [answer["status"] for answer in answers]) == (2, [0, 2, 2])
    wait_until(lambda: player.playing().endswith("next.ini"))


def test_a_date_and_its_time_need_no_quotes(player):
    _, answers = player.send(b"at 2099-01-01 18:00:00 set note 6\n"
                             b"at 2020-01-01 18:00 -02:00 set note 6\n")
    assert answers[0] == OK and "2020-01-01 18:00 -02:00 was " in answers[1]["error"]


def test_a_late_at_and_a_second_socket_get_a_warning_and_change_no_result(player):
    def warning(*words):
        result = player.studio.run("ctl", *words)
        assert (result.returncode, result.stdout) == (0, b"ok\n")
        return result.stderr.decode()

    for words in ("9 --at +5s", "9 --at=+5s"):
        assert "ctl --at TIME ACTION" in warning("--socket", player.socket, "set", "note",
                                                 *words.split())
        assert player.ctl("get", "note") == words
    assert player.ctl("--", "set", "note", "--at") == "ok"
    assert "once for each socket" in warning("--socket", "other", "--socket", player.socket,
                                             "set", "note", "b")
    assert player.ctl("--socket", player.socket, "get", "note") == "b"


def test_the_manuals_example_prints_what_it_shows(player):
    page = (ROOT / "docs/remote.md").read_text().replace("ticket", "note")
    lines, shown = re.search(r"\$ printf '(.*?)' \| kmsprite ctl -\n(.*?)```", page, re.S).groups()
    _, answers = player.send(lines.replace("\\n", "\n").encode())
    assert answers == [json.loads(line) for line in shown.splitlines()]


def test_it_answers_at_once_and_outlives_the_player(player):
    with player.open_ctl("-") as ctl:
        def ask(line):
            ctl.stdin.write(line)
            return json.loads(ctl.stdout.readline())

        assert ask(b"set note a\n") == OK
        player.kill()
        assert ask(b"set note b\n")["status"] == 1
        player.start()
        assert ask(b"get note\n") == {"status": 0, "answer": "0"}
        assert ask(b"ad 5\n")["status"] == 2
    assert ctl.returncode == 1


def test_watch_prints_at_once_and_ends_when_its_reader_has_gone(player):
    with player.open_ctl("watch") as watch:
        wait_until(lambda: player.ctl("emit", "a\nb")
                   and select.select([watch.stdout], [], [], 0)[0])
        assert json.loads(watch.stdout.readline())["text"] == "a\nb"
        watch.stdout.close()
        wait_until(lambda: player.ctl("emit", "more") and watch.poll() is not None)


def test_paths_outside_the_folder_and_screenshots_are_refused(player):
    folder = player.studio.folder
    paths = ["../show-private/secret.ini", "..\\show-private\\secret.ini", "sub/../next.ini",
             f"{folder}/show-private/secret.ini", f'"{folder}/show/next.ini"', "leak.ini",
             "out/secret.ini", "out/back.ini", "out/b.png", "out/missing.ini", "OUT/secret.ini",
             "{page}.ini"]
    player.ctl("set", "page", "leak")
    lines = [f"{start} {path}" for path in paths
             for start in ("scene", " SCENE", "at +0s scene", "if page: if not note: scene")]
    lines += ["screenshot shot.png", '"Screenshot" shot.png']
    _, answers = player.send("\n".join(lines).encode())
    assert [(answer["status"], "remote action" in answer["error"])
            for answer in answers] == [(2, True)] * len(lines)
    for start in (b"if page:", b"at +0s", b"at +0s if page:"):
        assert player.send(start + b" screenshot shot.png")[0] == 2
    assert player.playing() == "show/scene.ini" and not list(folder.rglob("shot.png"))


def test_the_folder_stays_that_of_the_first_scene(player):
    for name in ("sub/deep.ini", "alias.ini"):
        assert player.send(f"scene {name}".encode()) == (0, [OK])
        assert player.playing() == f"show/{name}"
    player.ctl("scene", "show-private/secret.ini")
    assert player.send(b"scene secret.ini")[0] == 2
    assert player.send(b"scene next.ini") == (0, [OK])


def test_a_variable_leads_out_of_the_folder_only_until_the_first_remote_action(player):
    def colour():
        player.ctl("screenshot", "shot.png")
        return Image.open(player.studio.folder / "shot.png").convert("RGB").getpixel((0, 0))

    player.ctl("set", "picture", "leak")
    wait_until(lambda: colour() != RED)
    player.send(b"set picture green")
    wait_until(lambda: colour() == GREEN)
    player.send(b"set picture leak\nset page leak\nkey n")
    for name in ("leak.png", "leak.ini"):
        wait_until(lambda: f"{name}\" inside the scene's folder" in player.log.read_text())
    assert (colour(), player.playing()) == (GREEN, "show/scene.ini")
    player.send(b"set page next\nkey n")
    wait_until(lambda: player.playing() == "show/next.ini")
