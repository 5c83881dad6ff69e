import shutil

import pytest

from edgewise.consent import grant, is_trusted, revoke
from edgewise.errors import UserError


def test_consent_is_stored_outside_the_workspace_and_can_be_revoked(tmp_path):
    assert not is_trusted(tmp_path)
    grant(tmp_path)
    assert is_trusted(tmp_path)
    assert not any(tmp_path.iterdir())
    revoke(tmp_path)
    assert not is_trusted(tmp_path)


def test_the_nearest_answer_counts(tmp_path):
    grant(tmp_path / "work")
    revoke(tmp_path / "work" / "downloads")
    assert is_trusted(tmp_path / "work" / "mine")
    assert not is_trusted(tmp_path / "work" / "downloads" / "theirs")
    assert not is_trusted(tmp_path / "workshop")
    assert not is_trusted(tmp_path)


def test_consent_belongs_to_the_real_folder(tmp_path):
    (tmp_path / "alias").symlink_to(tmp_path / "mine")
    grant(tmp_path / "alias")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "link").symlink_to(tmp_path / "theirs")
    assert is_trusted(tmp_path / "mine")
    assert not is_trusted(tmp_path / "mine" / "link")


def test_a_record_inside_the_workspace_grants_nothing(tmp_path, edgewise_home, monkeypatch):
    grant(tmp_path)
    shutil.copytree(edgewise_home / "state", tmp_path / "home" / "state")
    monkeypatch.setenv("EDGEWISE_HOME", str(tmp_path / "home"))
    assert not is_trusted(tmp_path)
    with pytest.raises(UserError, match="outside the workspace"):
        grant(tmp_path)


@pytest.mark.parametrize(("old", "new"), [('"format": 1', '"format": 2'), ("}", "")])
def test_an_unknown_or_damaged_record_grants_nothing(tmp_path, edgewise_home, old, new):
    grant(tmp_path)
    (record,) = edgewise_home.glob("state/consent/*")
    record.write_text(record.read_text().replace(old, new))
    assert not is_trusted(tmp_path)
