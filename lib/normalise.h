// Instance normalisation: the first step of the invariant front end, and all of the raw one.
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

// The mean of term(I) in lane 0, and of term(Q) in lane 1, over `count` interleaved samples.
template <class Term>
WFM_INLINE Vec means(const float* iq, int count, Term term) {
    Vec sums[4] = {};
    int i = 0;
    for (; i + 4 * kLanes <= 2 * count; i += 4 * kLanes)
        for (int k = 0; k < 4; ++k) sums[k] += term(load(iq + i + k * kLanes));
    for (; i < 2 * count; i += kLanes) {
        Vec part{}, present{};
        for (int k = 0; k < kLanes && i + k < 2 * count; ++k) part[k] = iq[i + k], present[k] = 1;
        sums[0] += term(part) * present;
    }
    return totals<2>(sums[0] + sums[1] + sums[2] + sums[3]) / float(count);
}

__attribute__((noinline)) Moments moments_of(const float* iq, int count) {
    const Vec mean = means(iq, count, [](Vec v) { return v; }), centre = alternating(mean[0], mean[1]);
    const Vec variance = means(iq, count, [=](Vec v) { return (v - centre) * (v - centre); });
    return {mean[0], mean[1], variance[0], variance[1]};
}

// Interleaved samples without their mean, at unit power.
struct Normaliser {
    const float* iq;
    Vec mean;
    float gain;

    Vec operator()(int value) const { return (load(iq + value) - mean) * gain; }
};

inline void rescale(float* values, int count, float offset, float gain) {
    for (int i = 0; i < count; ++i) values[i] = (values[i] + offset) * gain;
}

inline float raw(const float* iq, int length, int valid, bool jointly, float* channels, float* powers) {
    [[maybe_unused]] const FlushDenormals flush;
    const Moments m = moments_of(iq, valid);
    if (!m.usable()) return clear(channels, 2 * length), clear(powers, wfm::kPatches), 0;

    float *re = channels, *im = channels + length;
#pragma omp simd
    for (int i = 0; i < valid; ++i) re[i] = iq[2 * i] - m.mean_re, im[i] = iq[2 * i + 1] - m.mean_im;
    clear(re + valid, length - valid), clear(im + valid, length - valid);

    const int slice = length / wfm::kPatches;
    for (int p = 0; p < wfm::kPatches; ++p) {
        float energy = 0, sum_re = 0, sum_im = 0;
#pragma omp simd reduction(+ : energy, sum_re, sum_im)
        for (int i = p * slice; i < (p + 1) * slice; ++i)
            energy += re[i] * re[i] + im[i] * im[i], sum_re += re[i], sum_im += im[i];
        powers[p] = clamp((energy - (sum_re * sum_re + sum_im * sum_im) / slice) / slice, 0, 1e36f);
    }
    if (jointly) {
        const float gain = 1 / root(m.power() + m.dc_power());
        rescale(re, valid, m.mean_re, gain), rescale(im, valid, m.mean_im, gain);
    } else {
        const float epsilon = 1e-6f * m.power();
        rescale(re, valid, 0, 1 / root(m.variance_re + epsilon));
        rescale(im, valid, 0, 1 / root(m.variance_im + epsilon));
    }
    return m.power();
}

}  // namespace
