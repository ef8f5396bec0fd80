"""Where the bursts of sprites on a map's path start."""

import numpy as np
import pytest

from studio import GREEN, RED


def path_scene(studio, keys, images="red"):
    """Cells are 10x10, and the path starts at x = 107. A spark stays where it starts."""
    studio.block("red.png", RED)
    studio.block("twice.png", RED, (20, 10))
    studio.block("green.png", GREEN, (1, 1))
    studio.write(",".join(["-1"] * 20), "row.csv")
    return studio.write(f"""[scene]
        size = 220x30
        [image red]
        file = red.png
        [image twice]
        file = twice.png
        frame-size = 10x10
        [image green]
        file = green.png
        [map row]
        file = row.csv
        tiles = red
        position = 7, 10
        [sprite ants]
        image = {images}
        map = row
        path = 10,0 19,0 0,0
        step = 1s
        loop = once
        frame-time = 2s
        on-end = burst sparks 1
        {keys}
        [emitter sparks]
        image = green
        life = 99s""")


def sparks(frame):
    return np.argwhere((frame == GREEN).all(axis=2))[:, ::-1].tolist()


@pytest.mark.parametrize("count", [1, 7])
def test_sprites_that_end_together_each_burst_where_they_were_drawn(studio, count):
    frame = studio.frame(path_scene(studio, f"count = {count}\nposition = 0, 3"), "--start", "3s")
    assert sparks(frame) == [[132 - 10 * behind, 18] for behind in reversed(range(count))]


def test_a_sprite_that_has_moved_up_the_line_bursts_at_its_new_place(studio):
    """The first two end at 2 s, and the five that were added then lead the line."""
    frame = studio.frame(path_scene(studio, "count = 2"), "--do", "0.5s add ants 5",
                         "--start", "3s")
    assert [x for x, _ in sparks(frame)] == sorted([132, 122] + [137, 127, 117, 107, 97])


def test_a_sprite_that_ends_before_those_ahead_of_it_bursts_at_its_own_place(studio):
    """Every second sprite ends at 2 s. The others close up, and end at 4 s."""
    frame = studio.frame(path_scene(studio, "count = 6", "twice, red"), "--start", "5s")
    assert [x for x, _ in sparks(frame)] == sorted([122, 102, 82] + [152, 142, 132])
