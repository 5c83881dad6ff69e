import zipfile
from pathlib import Path

import pytest

from support.editors.code_server import package_extension

STAND_INS = Path(__file__).with_name("stand_ins")


@pytest.fixture(scope="session")
def extensions(tmp_path_factory):
    """Edgewise's, and stand-ins for the two that only Microsoft's marketplace has."""
    folder = tmp_path_factory.mktemp("extensions")
    for stand_in in STAND_INS.iterdir():
        with zipfile.ZipFile(folder / f"{stand_in.name}.vsix", "w") as archive:
            for file in stand_in.iterdir():
                archive.write(file, f"extension/{file.name}")
    package_extension(folder)
    return sorted(folder.glob("*.vsix"))
