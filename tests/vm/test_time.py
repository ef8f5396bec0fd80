"""Clocks and schedules on a kernel whose clock is set while the player sleeps."""

import time

SCENE = """\
[clock today]
format = %A %F
[schedule lunch]
time = 11:00-15:00
on-start = show soup
on-end = hide soup
[text soup]
text = Soup
anchor = center
"""


def test_a_sleeping_player_follows_the_clock_from_1970_to_2040_and_back(stage, scenes):
    def set_clock(now):
        stage.machine.output(f"date -u -s '{now}'")

    def await_picture(now):
        stage.await_screen(stage.render("clock", options=["--zone", "UTC", "--now", now])[0])

    (scenes / "clock.ini").write_text(SCENE)
    stage.machine.output(f"cat >/scenes/clock.ini <<'END'\n{SCENE}END\n")
    try:
        set_clock("1970-01-02 00:00:00")
        stage.start("kmsprite run /scenes/clock.ini --hud off")
        await_picture("1970-01-02")
        for now in ("2040-02-29 11:30:00", "2026-05-04 09:00:00"):
            set_clock(now)
            await_picture(now)
        set_clock("2026-05-04 10:59:59")
        await_picture("2026-05-04 11:00")
    finally:
        set_clock(time.strftime("%F %T", time.gmtime()))
