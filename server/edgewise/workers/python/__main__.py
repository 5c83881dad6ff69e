"""Start the launcher in the project's interpreter, which has nothing of ours installed.

Keep the syntax here plain: an interpreter that is too old must get far enough to say so.
"""

import importlib.util
import json
import os
import sys

OLDEST_PYTHON = (3, 10)


def main() -> None:
    if sys.version_info < OLDEST_PYTHON:
        found = ".".join(map(str, sys.version_info[:2]))
        sys.exit("is Python " + found + "; Edgewise runs tests on Python 3.10 or later")

    sys.dont_write_bytecode = True
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != here]

    # By location, because the folder above it holds our dependencies, not the project's.
    package = os.path.dirname(os.path.dirname(here))
    spec = importlib.util.spec_from_file_location("edgewise", os.path.join(package, "__init__.py"))
    assert spec is not None
    sys.modules["edgewise"] = importlib.util.module_from_spec(spec)

    if sys.argv[1:2] == ["debug"]:
        from edgewise.workers.python.debugging import debug

        debug(sys.argv[2])
        return

    from edgewise.workers.python.channel import call
    from edgewise.workers.python.launcher import serve

    serve(call(*json.loads(os.environ.pop("EDGEWISE_CALL"))))


main()
