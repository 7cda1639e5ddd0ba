"""A seeded synthesiser: emitters (`waveforms`), heard through a `channel` by a `receiver`."""
