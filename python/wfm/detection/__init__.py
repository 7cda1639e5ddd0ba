"""What is on the air, without a model: samples in, measured bursts at baseband out.

spectrogram -> floor -> detector -> grouping -> extraction -> measurement; `finder` joins them.
"""
