"""A spectrogram for the later stages to read."""

from gnuradio.wfm.detection.spectrogram import Spectrogram
from gnuradio.wfm.detection.transform import Transform


def transformed(samples, rate):
    spectrogram = Spectrogram(rate)
    transform = Transform(spectrogram)
    return spectrogram, range([*transform.push(samples), transform.finish()][-1].rows.stop)
