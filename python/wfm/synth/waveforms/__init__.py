"""Every waveform, by the label that it carries. A new module here is found by itself: see `emitter.waveform`."""

import importlib
import pkgutil

from ..emitter import WAVEFORMS as WAVEFORMS

for module in pkgutil.iter_modules(__path__):
    importlib.import_module(f".{module.name}", __name__)
