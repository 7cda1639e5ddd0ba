"""Naming the one signal in a band, window by window. Like `core`, this needs no GNU Radio."""
