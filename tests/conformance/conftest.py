"""Every test here runs on both workers, unless it is marked `only`."""

import pytest

from support.languages import LANGUAGES


@pytest.fixture(scope="module", params=LANGUAGES)
def language(request):
    return LANGUAGES[request.param]


@pytest.fixture(scope="module")
def copy_of(language, tmp_path_factory):
    """Makes a project of a scratch copy of a fixture."""
    return lambda name: language.copy(tmp_path_factory.mktemp(name), name)
