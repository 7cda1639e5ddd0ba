"""Teaching a model a class from recordings, without training.

The scanner finds and measures the signals of a recording. The model keeps the fingerprint of the one that is meant.
"""
