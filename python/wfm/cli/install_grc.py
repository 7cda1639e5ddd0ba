"""wfm install-grc"""

import argparse
import sys

from ..core.files import replacing
from . import companion


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take the blocks out again")


def run(arguments: argparse.Namespace) -> None:
    """Companion searches below its user folder, so a folder of our own touches nothing of the user's."""
    folder = companion.user_folder() / "gr-wfm"
    for old in folder.glob("wfm_*.block.yml"):
        old.unlink()
    if arguments.remove:
        print(f"Removed the blocks from {folder}")
        return
    folder.mkdir(parents=True, exist_ok=True)
    for definition in companion.definitions():
        with replacing(folder / definition.name) as file:
            file.write(definition.read_bytes())
    print(f"Put {len(companion.definitions())} blocks in {folder}. Companion lists them under WFM after Reload Blocks.")
    for launcher, program in companion.missing_launchers().items():
        with replacing(launcher) as file:
            file.write(
                f'#!{sys.executable}\nimport runpy\n\nrunpy.run_path({program!r}, run_name="__main__")\n'.encode()
            )
        launcher.chmod(0o755)
        print(f"Added {launcher}, which runs on this environment's Python: start that one.")
