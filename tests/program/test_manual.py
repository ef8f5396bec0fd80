"""The manual's examples load, and its links lead somewhere."""

import re

import pytest

from studio import BLUE, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [example for page in ("docs/scenes.md", "docs/text.md", "docs/fonts.md",
                                 "docs/pictures.md", "docs/tweens.md", "docs/variables.md",
                                 "README.md")
            for example in re.findall(r"```ini\n(.*?)```", (ROOT / page).read_text(), re.S)]


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_loads(studio, example):
    studio.block("logo.png", BLUE)
    studio.block("photo.jpg", BLUE)
    studio.block("tiles.png", BLUE, (32, 16))
    studio.write("0,1,0,1,0,1,0,1,0,1\n" * 7, "field.csv")
    assert b": ok" in studio.output("check", studio.write(example))


def test_the_first_scene_has_ten_lines_at_most():
    assert 0 < len([line for line in EXAMPLES[0].splitlines() if line]) <= 10


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
