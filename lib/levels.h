// One time scale of the invariant front end.
//
// At scale L the stream is cut into blocks of L samples. Block m has the energy E[m] and the
// lag product D[m] = sum of x[n] conj(x[n - L]), whose angle is the block's frequency. Gain,
// carrier phase and carrier offset all cancel in D[m] conj(D[m - j]) / (|D[m]| |D[m - j]|).
#pragma once

#include "kernels.h"
#include "simd.h"

namespace {

constexpr float kTiny = 1e-20f;

// Spreads out correlations near 1, where the difference between strong signals lies.
template <class T>
inline T closeness(T correlation) { return -ln(1.002f - clamp(correlation, -1, 1)); }

template <class T>
inline T magnitude(T re, T im) { return root(re * re + im * im); }

// A window's blocks, with room in front for the last ones of the window before.
struct Series {
    alignas(64) float values[16 + wfm::kWindow + 16];
    float* data() { return values + 16; }
};

struct Level {
    float *re, *im, *size, *energy;
    int blocks;

    // Puts the last window's blocks in front, at this window's gain, and keeps ours for the next.
    void link(wfm::Tail& tail, float gain) const {
        float* const series[] = {re, im, size, energy};
        float* const kept[] = {tail.re, tail.im, tail.magnitude, tail.energy};
        for (int s = 0; s < 4; ++s) {
            for (int i = 0; i < wfm::kReach; ++i) series[s][i - wfm::kReach] = kept[s][i] * gain;
            for (int i = 0; i < wfm::kReach; ++i) kept[s][i] = series[s][blocks - wfm::kReach + i];
        }
    }

    enum { kRe, kIm, kCos1, kWeight1, kCos2, kWeight2, kCos4, kWeight4, kSin2, kSinSquared,
           kWeightSquared, kStep, kStepScale, kTerms };

    template <class T>
    inline __attribute__((always_inline)) Sums<T, kTerms> terms(int m) const {
        const auto at = [m](const float* series, int back) { return in_register(load<T>(series + m - back)); };
        const T r = at(re, 0), q = at(im, 0), s = at(size, 0), r2 = at(re, 2), q2 = at(im, 2);
        const auto cosine = [&](int j) { return r * at(re, j) + q * at(im, j); };
        const T sine = q * r2 - r * q2, weight = s * at(size, 2), now = at(energy, 0), before = at(energy, 1);
        return {{r, q, cosine(1), s * at(size, 1), r * r2 + q * q2, weight, cosine(4), s * at(size, 4), sine,
                 sine * sine, weight * weight, (now - before) * (now - before), now * now + before * before}};
    }

    // Correlation; steadiness of the frequency over 1, 2 and 4 blocks; its slope; the spread of
    // its steps; roughness of the envelope.
    template <class T>
    static Sums<T, wfm::kLevelFeatures> features(const Sums<T, kTerms>& sums, T correlation) {
        const auto ratio = [&](int over, int under) { return sums.at[over] / (sums.at[under] + kTiny); };
        return {{closeness(correlation), closeness(ratio(kCos1, kWeight1)),
                 closeness(ratio(kCos2, kWeight2)), closeness(ratio(kCos4, kWeight4)),
                 ratio(kSin2, kWeight2), ln(ratio(kSinSquared, kWeightSquared) + 1e-3f),
                 ln(ratio(kStep, kStepScale) + 1e-4f)}};
    }
};

}  // namespace
