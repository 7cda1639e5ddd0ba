"""Sources of labelled clips, and the store of examples that training reads."""
