"""When it cannot play, it says which obstacle it met and what to type."""

import json

from vm import Hardware


def refusal(machine, user="root"):
    """The one line with which `run` gives up. `probe` must have foreseen it."""
    result = machine.run(f"su {user} -c 'kmsprite run --duration 1s'")
    assert (result.returncode, result.stdout) == (1, b"")
    [line] = result.stderr.decode().splitlines()
    obstacle = json.loads(machine.output(f"su {user} -c 'kmsprite probe --json'"))["obstacle"]
    assert obstacle and obstacle in line
    return line


def test_probe_finds_the_card_and_the_keyboard_and_no_obstacle(machine):
    text = machine.output("kmsprite probe --json")
    survey = json.loads(text)
    assert survey["obstacle"] is None
    assert "/dev/dri/card0" in survey["choice"].values()
    assert "QEMU USB Keyboard" in text


def test_probe_lists_the_one_plane_of_a_simple_card(machine):
    [card] = json.loads(machine.output("kmsprite probe --json"))["cards"]
    [plane] = card["planes"]
    assert plane.pop("id") > 0
    assert plane == {
        "type": "primary", "formats": ["xrgb8888"], "alpha": False, "zpos": None, "shared": False}
    assert "    1 primary plane  xrgb8888" in machine.output("kmsprite probe").splitlines()


def test_with_no_card_it_says_so_and_offers_render(boot):
    with boot(Hardware(cards=[])) as machine:
        line = refusal(machine)
    assert "no display" in line
    assert "kmsprite render" in line


def test_with_the_cable_out_it_says_that_nothing_is_connected(machine):
    status = "/sys/class/drm/card0-Virtual-1/status"
    machine.output(f"echo off >{status}")
    try:
        assert "connected" in refusal(machine)
    finally:
        machine.output(f"echo detect >{status}")


def test_without_permission_it_names_the_group_to_join(machine):
    machine.output("chgrp video /dev/dri/card0 && chmod 660 /dev/dri/card0")
    line = refusal(machine, "visitor")
    assert "/dev/dri/card0" in line
    assert "permission" in line.lower()
    assert "usermod" in line and "video" in line


def test_a_card_held_by_another_program_is_named_and_left_alone(stage):
    holder = stage.play("five")
    line = refusal(stage.machine)
    assert "/dev/dri/card0" in line
    assert "another program" in line
    assert "Ctrl+Alt+F" in line

    stage.await_screen(stage.render("five")[0])
    stage.machine.press("kp_add")
    assert stage.quit(holder)["sprites"] == 6
