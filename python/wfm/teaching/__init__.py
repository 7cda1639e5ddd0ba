"""Teaching a model a class from recordings, without training.

The signal's events, and those of impaired copies, give signatures. The model keeps some as
prototypes, each with a limit of similarity that stops short of the classes that it knows. Copies
that are slowed down and sped up show it how to read the signal's tempo from the evidence.
"""
