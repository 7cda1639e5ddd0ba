"""Where GNU Radio Companion looks for blocks, and which Python it runs them on."""

import os
import shutil
import sys
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
PROGRAMS = ("gnuradio-companion", "grcc")


def definitions() -> list[Path]:
    return sorted((PACKAGE / "grc").glob("wfm_*.block.yml"))


def user_folder() -> Path:
    """Companion's own answer. The folder moved in 3.10.11, and making the new one would hide the old."""
    from gnuradio.grc.core.Config import Config

    return Path(Config.hier_block_lib_dir)


def block_folders() -> list[Path]:
    from gnuradio import gr

    listed = (
        os.environ.get("GRC_BLOCKS_PATH", ""),
        *(gr.prefs().get_string("grc", f"{kind}_blocks_path", "") for kind in ("local", "global")),
    )
    prefixes = [gr.prefix(), *(["/usr/local"] if gr.prefix() == "/usr" else [])]
    folders = [user_folder(), *(Path(prefix, "share/gnuradio/grc/blocks") for prefix in prefixes)]
    return folders + [Path(folder).expanduser() for paths in listed for folder in paths.split(os.pathsep) if folder]


def missing_launchers() -> dict[Path, str]:
    """In a venv, the system's Companion runs on a Python that cannot import gr-wfm.

    This gives the launchers that the venv lacks, and the programs that they would start.
    """
    own = Path(sys.prefix, "bin")
    if sys.prefix == sys.base_prefix:
        return {}
    search = os.pathsep.join([str(Path(sys.base_prefix, "bin")), os.environ.get("PATH", "")])
    return {
        own / name: found
        for name in PROGRAMS
        if not (own / name).exists() and (found := shutil.which(name, path=search))
    }
