"""The Qt widgets of `wfm.display`."""
