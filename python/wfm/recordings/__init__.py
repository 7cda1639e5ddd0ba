"""Recordings in any usual form, behind one interface."""

from .opening import is_recording, main_file, open_recording
from .recording import Recording

__all__ = ["Recording", "is_recording", "main_file", "open_recording"]
