"""The names of the invariant front end's features, in the order in which the network gets them.

Correlations and steadiness are given as -log(1.002 - x), which spreads out values near 1. The rest are logs too, but
for the slopes and the flags. `tests/helpers/reference.py` has the formula of each.
"""

from ._kernels import DELAYS

FAST_SCALES, SLOW_SCALES = (1, 2, 4, 8, 16, 32, 64, 128, 256), (512, 1024, 2048, 4096)  # samples in a block
SHORT_LAGS, WINDOW_LAGS = (3, 6, 12, 24), (4, 16, 64, 256)  # samples
# At each time scale. Steadiness compares the frequency with that of 1, 2 or 4 blocks before.
_OF_A_SCALE = (
    "correlation", "steadiness_1", "steadiness_2", "steadiness_4", "frequency_slope", "step_spread", "roughness"
)  # fmt: skip

PATCH = (
    "relative_power",
    "kurtosis",
    "share_near_dc",
    "relative_power_with_dc",
    *(f"{name}@{scale}" for scale in FAST_SCALES for name in _OF_A_SCALE),
    *(f"correlation@{lag}" for lag in SHORT_LAGS),
    *(f"delay_correlation_{index}" for index in range(DELAYS)),
    "rate_hint",
)
# "Recent" is over the last 16 windows.
CONTEXT = (
    "dc_power",
    *(f"window_correlation@{lag}" for lag in WINDOW_LAGS),
    *(f"{name}@{scale}" for scale in SLOW_SCALES for name in _OF_A_SCALE),
    *(f"delay_correlation_{index}" for index in range(DELAYS)),
    *(f"recent_delay_correlation_{index}" for index in range(DELAYS)),
    "rise_over_quietest_patch",
    "rise_over_quietest_window",
    "fall_below_loudest_patch",
    "neighbour_correlation",
    "neighbour_correlation_change",
    "dc_step",
    "recent_dc_step",
    "recent_phase_flips",
    "recent_frequency_hops",
    "recent_roughness",
    "windows_seen",
    "is_first_window",
    "unused",
    "rate_hint",
    "has_rate",
)
