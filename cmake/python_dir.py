"""Print the folder below an install prefix where this Python looks for packages."""

import site
import sys
import sysconfig
from pathlib import Path

prefix = Path(sys.argv[1]).resolve()
searched = [Path(folder).resolve() for folder in site.getsitepackages()]
usual = Path(sysconfig.get_path("platlib", "posix_prefix", {"platbase": str(prefix)}))
folder = next((path for path in searched if path.parents[2] == prefix), usual)
print(folder.relative_to(prefix))
