"""The GNU Radio blocks, one to a file, and the pieces that they share."""
