"""The default keys, pressed on an emulated USB keyboard."""

import pytest


@pytest.mark.parametrize("keys, sprites", [
    ("kp_add kp_add kp_add", 8),
    ("kp_subtract kp_subtract", 3),
    ("kp_subtract " * 7 + "kp_add", 2),
    ("kp_multiply kp_multiply", 20),
    ("kp_add kp_divide", 3),
    ("kp_1 kp_2 kp_3 kp_0 kp_enter", 1230),
    ("kp_4 kp_5 kp_6 kp_enter", 456),
    ("num_lock kp_7 num_lock kp_8 num_lock kp_9 num_lock kp_enter", 789),
    ("equal shift+equal", 7),
    ("minus", 4),
    ("pgup pgup pgup pgdn", 20),
    ("1 2 3 0 ret", 1230),
    ("4 5 6 ret", 456),
    ("7 8 9 ret", 789),
])
def test_keys_change_a_count_of_five(stage, keys, sprites):
    player = stage.play("five")
    stage.machine.press(*keys.split())
    assert stage.quit(player)["sprites"] == sprites


def test_a_held_plus_repeats(stage):
    player = stage.play("five")
    stage.machine.hold("kp_add")
    try:
        for _ in range(4):
            stage.await_change(stage.machine.screendump())
    finally:
        stage.machine.release("kp_add")
    assert stage.quit(player)["sprites"] >= 5 + 3


@pytest.mark.parametrize("key", ["kp_enter", "spc"])
def test_a_key_pauses_and_resumes(stage, key):
    stage.play("moving")
    stage.machine.press(key)
    paused = stage.await_standstill()
    stage.machine.press(key)
    stage.await_change(paused)


@pytest.mark.parametrize("key", ["kp_decimal", "h"])
def test_a_key_goes_through_two_huds_and_back_to_none(stage, key):
    [bare] = stage.render("five")
    stage.play("five")
    stage.await_screen(bare)
    stage.machine.press(key)
    stage.await_change(bare)
    stage.machine.press(key, key)
    stage.await_screen(bare)


@pytest.mark.parametrize("key", ["esc", "q", "ctrl+c"])
def test_a_key_quits(stage, key):
    player = stage.play("five")
    stage.machine.press(key)
    assert player.wait() == 0


def test_keyboards_come_and_go_while_it_plays(stage):
    machine = stage.machine
    machine.unplug_keyboard()
    player = stage.play("five")
    for _ in range(2):
        machine.plug_keyboard()
        stage.await_keyboards(player)
        before = machine.screendump()
        machine.press("kp_multiply")
        stage.await_change(before)
        machine.unplug_keyboard()
    machine.plug_keyboard()
    stage.await_keyboards(player)
    assert not [name for name in player.open_files() if "deleted" in name]
    assert stage.quit(player)["sprites"] == 20


def test_a_keyboard_pulled_out_with_plus_held_stops_adding(stage):
    player = stage.play("five")
    before = stage.machine.screendump()
    stage.machine.hold("kp_add")
    stage.await_change(before)
    stage.machine.unplug_keyboard()
    stage.machine.plug_keyboard()
    stage.await_standstill()
    assert player.running()
