"""`edgewise trust`: give or withdraw consent for a workspace."""

from argparse import Namespace

from edgewise import consent
from edgewise.cli import exit_codes
from edgewise.cli.selection import current_root, existing_folder
from edgewise.cli.terminal import Line, show


def trust(arguments: Namespace) -> int:
    folder = existing_folder(arguments.folder) if arguments.folder else current_root()
    if arguments.revoke:
        consent.revoke(folder)
        show([Line(f"Edgewise will ask before it runs code from {folder} in an editor.")])
    else:
        consent.grant(folder)
        show([Line(f"Edgewise may now run code from {folder} in an editor without asking.")])
    return exit_codes.OK
