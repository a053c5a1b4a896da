"""The search, and the manual that it reads."""

import re

import pytest

from gimbalscope.model import manual
from gimbalscope.model.examples import guided_path
from gimbalscope.model.search import Index, help_entries


@pytest.fixture(scope="module")
def index():
    return Index(help_entries())


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("upside down", "problems.md#my-object-turns-the-wrong-way"),
        ("jitter", "problems.md#it-twitches-while-the-game-runs"),
        ("JITTERING!", "unity-console"),
        ("wrong pixel", "wrong-pixel"),
        ("my turret is aiming backwards", "turret-faces-away"),
        ("character walks backwards", "model-on-its-side"),
        ("model is huge", "model-on-its-side"),
        ("mouse click to world ray", "minimap"),
        ("compare trajectory", "compare.md#compare-two-trajectories"),
        ("gimble lock", "gimbal-lock"),
        ("z-figh", "z-fighting"),
        ("what is a lever arm", "glossary.md#glossary"),
    ],
)
def test_own_words_find_it_among_the_first_four(index, query, wanted):
    assert wanted in [entry.key for entry in index.find(query, 4)]


@pytest.mark.parametrize("query", ["", "  ", "?!*(", "xyzzyplugh"])
def test_nonsense_finds_nothing(index, query):
    assert index.find(query) == []


def test_each_problem_has_steps_a_picture_and_examples():
    names = {stop.name for stop in guided_path()}
    for problem in manual.problems():
        assert "\n1. " in problem.text and "![" in problem.text and problem.other_words, problem.title
        assert problem.examples and set(problem.examples) <= names, problem.title


def test_each_link_to_a_heading_reaches_one():
    pages = manual.page_titles()
    addresses = {section.address for page in pages for section in manual.sections_of(page)}
    for page in pages:
        for target, heading in re.findall(r"\]\(([\w.-]*)#([^)]+)\)", manual.page_text(page)):
            assert f"{target or page}#{heading}" in addresses, page


def test_a_hand_is_not_hand_eye_calibration(index):
    assert "trajectory-error" not in [each.key for each in index.find("weapon offset in hand is wrong", 4)]
    assert "unknown-mounting" in [each.key for each in index.find("hand eye", 4)]
