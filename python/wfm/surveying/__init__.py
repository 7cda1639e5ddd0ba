"""From events to answers: which emitters are on a band, how they use it, and which of them are new."""
