"""Measures what any tool reaches in the same way: by probes in a copy of the library."""

import functools
import shutil
from pathlib import Path

from contest import syntax
from edgewise.digests import digest

LOG = "reached.log"
RUNNERS = Path(__file__).with_name("runners")


@functools.cache
def version():
    """Trials with other probes cannot be compared."""
    return digest(*(Path(each.__file__).read_text() for each in syntax.LANGUAGES.values()))


def install(case, packages, cache):
    language = syntax.LANGUAGES[case.language]
    for target in case.targets:
        for path in [*packages.glob(f"{target}.py"), *packages.glob(f"{target}/**/*")]:
            if path.suffix in language.SUFFIXES and path.is_file():
                file = path.relative_to(packages).as_posix()
                path.write_bytes(language.with_probes(file, path.read_bytes(), cache))
    source, place = language.METER
    (packages / place).parent.mkdir(exist_ok=True)
    shutil.copyfile(RUNNERS / source, packages / place)


def reached(folder, until):
    """The probes that any process passed by that time of day."""
    lines = map(str.split, (folder / LOG).read_text().splitlines())
    return sorted({name for name, seconds in lines if float(seconds) <= until})
