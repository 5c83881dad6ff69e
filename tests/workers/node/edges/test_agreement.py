"""Rewritten code does what the original does, and counts its edges as V8's coverage does."""

import pytest

from support.rewritten import run_script

LIBRARIES = {
    "semver": "7.7.2",
    "js-yaml": "4.1.0",
    "decimal.js": "10.6.0",
    "acorn": "8.15.0",
    "zod": "3.25.76",
}


@pytest.fixture(scope="module")
def libraries():
    packages = ["fast-check@4.11.0", *(f"{name}@{pin}" for name, pin in LIBRARIES.items())]
    return run_script("libraries.cjs", {"names": list(LIBRARIES), "runs": 150}, packages)


@pytest.mark.parametrize("name", LIBRARIES)
def test_a_rewritten_library_gives_the_same_results(libraries, name):
    assert libraries[name]["distinct"] > 20
    assert libraries[name]["changed"] == libraries[name]["unsupported"] == []


@pytest.mark.parametrize("name", LIBRARIES)
def test_a_library_takes_each_edge_as_often_as_v8_says(libraries, name):
    assert libraries[name]["taken"] > 20
    assert libraries[name]["differing"] == []


def test_random_programs_keep_their_behaviour_and_agree_with_v8():
    report = run_script("random_programs.cjs", {"programs": 100})
    assert report["faults"][:1] == []
    assert report["taken"] > 500
