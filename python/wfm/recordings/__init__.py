"""Recordings in any usual form, behind one interface."""

from .opening import open_recording
from .recording import Recording

__all__ = ["Recording", "open_recording"]
