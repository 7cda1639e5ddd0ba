// What the scanner does on either side of an FFT. All arrays hold interleaved I and Q.
#pragma once

#include "kernels.h"
#include "normalise.h"
#include "simd.h"

namespace {

inline float mean(const float* iq, int count, float* out) {
    const Moments moments = moments_of(iq, count);
    out[0] = moments.mean_re, out[1] = moments.mean_im;
    return moments.power() + moments.dc_power();
}

inline void taper(const float* __restrict iq, float offset_re, float offset_im, const float* __restrict weights, int count,
                  float* __restrict out) {
    for (int i = 0; i < 2 * count; i += 2) out[i] = (iq[i] - offset_re) * weights[i], out[i + 1] = (iq[i + 1] - offset_im) * weights[i + 1];
}

inline void mean_power(const float* __restrict spectra, int frames, int bins, float* __restrict power) {
    [[maybe_unused]] const FlushDenormals flush;
    const float share = 1.0f / frames;
    clear(power, bins);
    for (int frame = 0; frame < frames; ++frame, spectra += 2 * bins)
        for (int i = 0; i < bins; ++i) power[i] += (spectra[2 * i] * spectra[2 * i] + spectra[2 * i + 1] * spectra[2 * i + 1]) * share;
}

inline void overlap_add(const float* __restrict frames, int count, int half, float gain, bool turning, float* __restrict out) {
    const float later = (half + turning) % 2 ? -1 : 1;  // the second frame's sign, against the first's
    if (half % 2) gain = -gain;
    Vec signs;
    for (int lane = 0; lane < kLanes; ++lane) signs[lane] = lane & 2 ? -1 : 1;
    for (int frame = 0; frame + 1 < count; ++frame, frames += 4 * half, out += 2 * half) {
        const float *first = frames + 2 * half, *second = frames + 4 * half;
        const Vec gains = signs * gain;
        int i = 0;
        for (; i + kLanes <= 2 * half; i += kLanes) store(out + i, (load(first + i) + later * load(second + i)) * gains);
        for (; i < 2 * half; ++i) out[i] = (first[i] + later * second[i]) * (i & 2 ? -gain : gain);
        if (turning) gain = -gain;
    }
}

}  // namespace
