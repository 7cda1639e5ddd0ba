"""Whether a radio's driver is installed, from files alone: no device is opened or looked for."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from gnuradio import gr

USRP = "usrp"
MODULES = {
    "lime": "lms7",
    "limesdr": "lms7",
    "miri": "mirisdr",
}  # Soapy modules that are not named as their drivers are
USB_VENDORS = {USRP: "2500", "rtlsdr": "0bda", "hackrf": "1d50"}
RULE_FOLDERS = ("/etc/udev/rules.d", "/lib/udev/rules.d", "/usr/lib/udev/rules.d")
Fault = tuple[str, str]  # what is wrong, and the fix


def soapy_driver(arguments: str) -> str | None:
    found = re.search(r"(?:^|,)\s*driver\s*=\s*(\w+)", arguments)
    return found[1] if found else None


def _prefixes() -> list[Path]:
    return [Path(gr.prefix()), *([Path("/usr/local")] if gr.prefix() == "/usr" else [])]


def _install(package: str) -> str:
    if Path(sys.base_prefix, "conda-meta").is_dir():
        return f"conda install -c conda-forge {package.removesuffix('-host')}"
    return f"sudo apt install {package}"


def _soapy_faults(driver: str) -> Iterator[Fault]:
    roots = [Path(root)] if (root := os.environ.get("SOAPY_SDR_ROOT")) else _prefixes()
    folders = [found for root in roots for lib in ("lib*", "lib/*") for found in root.glob(f"{lib}/SoapySDR/modules*")]
    folders += [Path(folder) for folder in os.environ.get("SOAPY_SDR_PLUGIN_PATH", "").split(os.pathsep) if folder]
    names = [path.name.lower() for folder in folders for path in (folder, *folder.glob("*")) if path.suffix == ".so"]
    module = MODULES.get(driver, driver)
    if not any(driver.lower() in name or module in name for name in names):
        yield f"Soapy has no module for {driver}", _install(f"soapysdr-module-{module}")


def _uhd_faults() -> Iterator[Fault]:
    folders = [prefix / "share/uhd" for prefix in _prefixes()]
    folders += [Path(folder) for folder in os.environ.get("UHD_IMAGES_DIR", "").split(os.pathsep) if folder]
    if not any(any(folder.rglob("usrp*_fw.*hex")) or any(folder.rglob("usrp*_fw.ihx")) for folder in folders):
        downloaders = [path for prefix in _prefixes() for path in prefix.glob("bin/uhd_images_downloader")]
        download = "sudo " * (not os.access(gr.prefix(), os.W_OK)) + "uhd_images_downloader"
        fix = download if downloaders else f"{_install('uhd-host')}, then {download}"
        yield "UHD has no firmware, which a USRP on USB needs", fix


def _has_usb_rule(vendor: str) -> bool:
    rules = (path for folder in RULE_FOLDERS for path in Path(folder).glob("*.rules") if os.access(path, os.R_OK))
    return any(f'{{idvendor}}=="{vendor}"'.encode() in path.read_bytes().lower() for path in rules)


def faults(radio: str) -> list[Fault]:
    """`radio` is `usrp`, or the name of a Soapy driver."""
    found = list(_uhd_faults() if radio == USRP else _soapy_faults(radio))
    if not found and os.geteuid() and radio in USB_VENDORS and not _has_usb_rule(USB_VENDORS[radio]):
        fix = (
            f"copy the driver's .rules file from below {gr.prefix()} to {RULE_FOLDERS[0]}, and plug the radio in again"
        )
        found.append((f"no udev rule lets users open a {radio} on USB", fix))
    return found
