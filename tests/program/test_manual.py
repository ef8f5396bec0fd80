"""The manual's examples load, and its links lead somewhere."""

import re

import pytest

from studio import BLUE, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLES = [example for page in ("docs/scenes.md", "docs/text.md", "docs/fonts.md",
                                 "docs/pictures.md", "docs/tweens.md", "docs/variables.md",
                                 "README.md")
            for example in re.findall(r"```ini\n(.*?)```", (ROOT / page).read_text(), re.S)]
CHANGES = [(page.stem, example) for page in sorted(ROOT.glob("docs/cookbook/*.md"))
           for example in re.findall(r"```ini\n(.*?)```", page.read_text(), re.S)]


def sections_of(text):
    """The lines of each section, by its header."""
    _, *parts = re.split(r"^(\[.*\])$", text, flags=re.M)
    return {header: body.splitlines() for header, body in zip(parts[::2], parts[1::2])}


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_loads(studio, example):
    studio.block("logo.png", BLUE)
    studio.block("photo.jpg", BLUE)
    studio.block("tiles.png", BLUE, (32, 16))
    studio.write("0,1,0,1,0,1,0,1,0,1\n" * 7, "field.csv")
    assert b": ok" in studio.output("check", studio.write(example))


@pytest.mark.parametrize("kind, example", CHANGES, ids=[kind for kind, _ in CHANGES])
def test_a_change_from_the_cookbook_suits_its_scene(studio, kind, example):
    scene = studio.new(kind) / "scene.ini"
    sections = sections_of(scene.read_text())
    for header, lines in sections_of(example).items():
        keys = {line.split(" = ")[0] for line in lines}
        kept = [line for line in sections.get(header, []) if line.split(" = ")[0] not in keys]
        sections[header] = kept + lines
    scene.write_text("\n".join(line for header, lines in sections.items()
                               for line in (header, *lines)))
    verdict, = studio.output("check", scene).splitlines()
    assert b": ok" in verdict


def test_the_first_scene_has_ten_lines_at_most():
    assert 0 < len([line for line in EXAMPLES[0].splitlines() if line]) <= 10


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
