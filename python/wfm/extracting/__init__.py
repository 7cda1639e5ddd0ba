"""Getting a signal that the scanner found out of its band, for a decoder: into a file, or as a stream."""
