"""The cookbook's wall of four screens, with the scene and the commands of its page."""

import re
import shlex

import numpy as np

from studio import ROOT, cut

PAGE = (ROOT / "docs/cookbook/wall.md").read_text()


def test_the_four_players_of_the_cookbook_show_one_picture(studio):
    studio.write(re.search(r"```ini\n(.*?)```", PAGE, re.S)[1], "wall.ini")
    commands = [shlex.split(line, comments=True)[1:]
                for line in re.findall(r"^kmsprite .*", PAGE, re.M)]
    players = [command for command in commands if command[0] == "wall.ini"]
    assert len(players) == 4
    for command in commands:
        if command not in players:
            studio.output(*command)

    now = "--now", "2026-06-01 12:00:07Z"
    whole = studio.frame("wall.ini", "--sync", players[0][players[0].index("--sync") + 1], *now)
    for player in players:
        viewport = player[player.index("--viewport") + 1]
        assert np.array_equal(studio.frame(*player, *now), cut(whole, viewport))
