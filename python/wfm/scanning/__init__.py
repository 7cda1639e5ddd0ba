"""Finding every signal in a band, and naming each. Like `core`, this needs no GNU Radio."""
