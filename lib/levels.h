// What the invariant front end measures at one time scale.
//
// At scale L the stream is cut into blocks of L samples. Block m has the energy E[m] and the
// lag product D[m] = sum of x[n] conj(x[n - L]), whose angle is the block's frequency. Gain,
// carrier phase and carrier offset all cancel in D[m] conj(D[m - j]) / (|D[m]| |D[m - j]|).
#pragma once

#include "kernels.h"
#include "simd.h"

namespace {

using wfm::Block;

constexpr float kTiny = 1e-20f;

// Spreads out correlations near 1, where the difference between strong signals lies.
template <class T>
WFM_INLINE T closeness(T correlation) { return -ln(1.002f - clamp(correlation, -1, 1)); }

// The most that a lag product can be, for a patch whose delayed copy lies `part` in a patch of
// energy `far`, and the rest in one of energy `near`.
WFM_INLINE Vec lag_bound(Vec energy, Vec near, Vec far, float part) {
    return root(energy * ((1 - part) * near + part * far)) + kTiny;
}

inline Block<float> operator*(const Block<float>& block, float gain) {
    return {block.re * gain, block.im * gain, block.size * gain, block.energy * gain};
}

// Sums over a run of blocks.
template <class T>
struct Level {
    T re{}, im{}, cos1{}, cos2{}, cos4{}, weight1{}, weight2{}, weight4{};
    T sin2{}, sin_squared{}, weight_squared{}, step{}, step_scale{};

    WFM_INLINE void add(const Block<T>& now, const Block<T>& back1, const Block<T>& back2, const Block<T>& back4) {
        const T sine = now.im * back2.re - now.re * back2.im, weight = now.size * back2.size;
        re += now.re, im += now.im;
        cos1 = cos1 + now.re * back1.re + now.im * back1.im, weight1 += now.size * back1.size;
        cos2 = cos2 + now.re * back2.re + now.im * back2.im, weight2 += weight;
        cos4 = cos4 + now.re * back4.re + now.im * back4.im, weight4 += now.size * back4.size;
        sin2 += sine, sin_squared += sine * sine, weight_squared += weight * weight;
        step += (now.energy - back1.energy) * (now.energy - back1.energy);
        step_scale = step_scale + now.energy * now.energy + back1.energy * back1.energy;
    }

    // `count` blocks, with kReach more in front of them.
    WFM_INLINE void add(const Block<T>* blocks, int count) {
        for (const Block<T>* now = blocks; now < blocks + count; ++now) add(*now, now[-1], now[-2], now[-4]);
    }

    // Correlation; steadiness of the frequency over 1, 2 and 4 blocks; its slope; the spread of
    // its steps; roughness of the envelope.
    WFM_INLINE void features(T correlation, T* out) const {
        const auto ratio = [](T over, T under) { return over / (under + kTiny); };
        out[0] = closeness(correlation), out[1] = closeness(ratio(cos1, weight1));
        out[2] = closeness(ratio(cos2, weight2)), out[3] = closeness(ratio(cos4, weight4));
        out[4] = ratio(sin2, weight2), out[5] = ln(ratio(sin_squared, weight_squared) + 1e-3f);
        out[6] = ln(ratio(step, step_scale) + 1e-4f);
    }
};

}  // namespace
