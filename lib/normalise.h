// Instance normalisation, the first step of both front ends.
#pragma once

#include "kernels.h"
#include "simd.h"

namespace {

struct Moments {
    float mean_re, mean_im, variance_re, variance_im;

    float power() const { return variance_re + variance_im; }
    float dc_power() const { return mean_re * mean_re + mean_im * mean_im; }

    // False for silence, a constant, NaN, infinity and levels that no receiver gives.
    bool usable() const { return power() > 1e-30f && power() < 1e30f && power() > 1e-10f * dc_power(); }
};

// Splits I from Q and takes each one's mean away. Samples past `valid` become zero.
inline Moments centre(const float* iq, int length, int valid, float* re, float* im) {
    const int whole = valid / kLanes * kLanes;
    Vec sum_re{}, sum_im{};
    for (int i = 0; i < whole; i += kLanes) {
        const Vec a = load(iq + 2 * i), b = load(iq + 2 * i + kLanes);
        const Vec r = evens(a, b), q = odds(a, b);
        store(re + i, r), store(im + i, q);
        sum_re += r, sum_im += q;
    }
    Moments m{total(sum_re), total(sum_im), 0, 0};
    for (int i = whole; i < valid; ++i) m.mean_re += re[i] = iq[2 * i], m.mean_im += im[i] = iq[2 * i + 1];
    m.mean_re /= valid, m.mean_im /= valid;
    for (int i = valid; i < length; ++i) re[i] = m.mean_re, im[i] = m.mean_im;

    sum_re = sum_im = Vec{};
    for (int i = 0; i < length; i += kLanes) {
        const Vec r = load(re + i) - m.mean_re, q = load(im + i) - m.mean_im;
        store(re + i, r), store(im + i, q);
        sum_re += r * r, sum_im += q * q;
    }
    m.variance_re = total(sum_re) / valid, m.variance_im = total(sum_im) / valid;
    return m;
}

inline void scale(float* values, int count, float gain) {
    for (int i = 0; i < count; i += kLanes) store(values + i, load(values + i) * gain);
}

inline void clear(float* values, int count) { __builtin_memset(values, 0, count * sizeof(float)); }

inline void copy(float* to, const float* from, int count) {
    __builtin_memcpy(to, from, count * sizeof(float));
}

inline float raw(const float* iq, int length, int valid, bool jointly, float* channels, float* powers) {
    [[maybe_unused]] const FlushDenormals flush;
    float *re = channels, *im = channels + length;
    const Moments m = centre(iq, length, valid, re, im);
    if (!m.usable()) return clear(channels, 2 * length), clear(powers, wfm::kPatches), 0;

    const int slice = length / wfm::kPatches;
    for (int p = 0; p < wfm::kPatches; ++p) {
        float energy = 0, sum_re = 0, sum_im = 0;
#pragma omp simd reduction(+ : energy, sum_re, sum_im)
        for (int i = p * slice; i < (p + 1) * slice; ++i)
            energy += re[i] * re[i] + im[i] * im[i], sum_re += re[i], sum_im += im[i];
        powers[p] = clamp((energy - (sum_re * sum_re + sum_im * sum_im) / slice) / slice, 0, 1e36f);
    }
    if (jointly) {
        for (int i = 0; i < valid; ++i) re[i] += m.mean_re, im[i] += m.mean_im;
        scale(channels, 2 * length, 1 / root(m.power() + m.dc_power()));
    } else {
        const float epsilon = 1e-6f * m.power();
        scale(re, length, 1 / root(m.variance_re + epsilon));
        scale(im, length, 1 / root(m.variance_im + epsilon));
    }
    return m.power();
}

}  // namespace
