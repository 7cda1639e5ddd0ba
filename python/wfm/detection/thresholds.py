"""Every threshold of the stages in this package. The box search has its own, in lib/regions.h.

Ratios are of powers. Times are in seconds, and frequencies in Hz.
"""

# The spectrogram
BIN_WIDTH = 1200  # the widest bin that parts 12.5 kHz channels, for as long as MOST_BINS allows
FEWEST_BINS, MOST_BINS = 128, 2048
WIDEBAND = 14e6  # above this rate no bins part narrow channels, and half as many suit the brief packets
BLOCK = 0.27  # a longer signal is measured in pieces
BLOCK_SAMPLES = (1 << 14, 1 << 21)
STEPS = 4  # in a block. The detector looks for signals that have ended after each,
LONGEST_STRIDE = 0.035  # and also half way through a step that is longer than this,
CLEARLY_ON, WIDEST_VOICE = 16, 10e3  # for those that lie this far above the floor, and are wider than this

# The floor
QUIET_SHARE = 0.2  # of the rows, from which the floor is taken
FLOOR_SPAN = 1 / 8  # of the band: anything narrower is no part of the floor
PLATEAU = 4  # a plateau of the floor reaches this far below its top
STOPBAND = 1000  # what lies this far below the passband's noise did not come through the antenna
DRIFT = 1.5  # a smaller change of level is none
GAIN_DRIFT = 3  # the floor follows a rise of the whole band up to this untested
GAIN_STEP = 10  # and up to this, if it is noise; or any rise of noise that lasts

# What noise does not show
FLAT_ENVELOPE = (1.2, 1.4)  # kurtosis, of the whole band and of a part; noise has 2, and 1.3 if it is clipped hard
GAP_DEPTH = 6  # brief gaps lie this far below the mean
ECHO = 0.35  # the correlation at twice a lag, over that at the lag
SYMBOL_LINE = 0.022  # a line in the envelope's spectrum, or a correlation, over the mean power
SIGNIFICANCE = 4.6  # times the scatter that noise gives to a line, which one in 10^9 reaches

# The detector
PAUSE = (2.5e-4, 0.012)  # the silence that a box outlasts, for the widest and the narrowest signals
PAUSE_CYCLES = 200  # between those limits it is this over the bandwidth
WIDEST_PULSE = 100e3  # up to this, a brief box waits the longest for the next pulse of a train

# A crowded band
CROWD = 32  # lasting signals, beyond which the detector looks only once a block
TURNS = 8  # blocks, in one of which an established signal is examined
WIDER = 1.15  # times the width at which it last was, from which it is examined at once
SKIPPED_SAMPLES = 1 << 15  # of a baseband: so long a piece is enough to name it, so the others are not extracted

# Parts of one signal, and its leakage
LINE_BINS = 5  # the widest that a bare tone is
WIDEST_SHIFT = 600e3  # between two tones of an FSK
STEADIER = 0.72  # the variance of the power of two parts in sum, over that of two independent signals
KEEPS_STEP = 0.5  # the correlation of two powers
TAKES_TURNS = 0.18  # and the least that it is below 0, for parts of an FSK that start or stop together
NOISE_LIKE = 1.7  # the kurtosis from which a part may be OFDM's
DEEPEST_FADE, GUARD_BAND = 100, 0.02  # a guard band lies deeper or in the noise, over this share of both neighbours
KEYED = 0.25  # the scatter of a keyed signal's power from row to row, over its mean
LIKE_POWER = 30  # parts of one signal are within this of each other
LEAKAGE = 8  # leakage is at least this far below its source
SIDEBAND = 300  # a steady signal's own sidebands are this far below it
SPURIOUS = 20_000  # and this far below it, all that starts and stops with it is its own
ESTABLISHED, RECHECK = 2, 16  # blocks: after which a lasting signal stands alone, and between doubts of that
SOURCES = 2  # of the nearest signals, and of the strongest, whose leakage a box may be; and its mirror's
DOMINANT = 0.25  # the share of the band's power from which one signal may clip the receiver

# Extraction and measurement
OVERSAMPLING = 2.8  # the baseband's rate over the box's width
SLOWEST_RATE = 8e3
FAINTEST = 1.7  # times the noise in its band; less is not clearly above it
OCCUPIED = 0.9  # the share of the power that defines the band
CARRIER_WIDTH = 20  # a bare carrier stays within this for CARRIER_TIME
SPUR_WIDTH, SPUR_LEVEL = 600, 300  # or this, if it never stops and is below that level in its bin
FAINT_LINE = 3  # times the noise of its bins; no modulation can be told in a fainter line
SPEECH = (200, 2500)  # where most of a voice's power lies
FAINTEST_SPEECH = 1000  # times below its carrier
AUDIBLE = 30  # times the noise of its bin; a weaker carrier is not searched for speech
CARRIER_TIME = 0.14
CARRIER_PURITY = 200  # over its modulation, if that can be seen above the noise at all
