// Lag products that reach past a patch, from a ring of the normalised stream in 16-bit integers,
// which take half the arithmetic and half the cache.
#pragma once

#include "kernels.h"
#include "levels.h"
#include "normalise.h"
#include "simd.h"

namespace {

using wfm::kPatch;
using wfm::kPatches;
using wfm::kWindow;

// A window has unit power, so no sample exceeds 64 and no patch's lag product 4096 sqrt(2): with
// this many steps to the unit, neither can overflow. Rounding adds noise 62 dB below the window.
constexpr float kSteps = 511;
constexpr int kTogether = 4;  // lags that share their loads

struct LagProducts {
    alignas(64) float re[kPatches], im[kPatches], bound[kPatches];
};

class LagRing {
public:
    // Enters the stream's next window.
    __attribute__((noinline)) LagRing(wfm::Stream& stream, Normaliser normalised)
        : stream_(stream), slot_((stream.history.windows + 1) % stream.slots),
          iq_(stream.ring_iq + slot_ * 2 * kWindow), energy_(stream.ring_energy + slot_ * kPatches) {
        if (stream.history.windows == 0) clear(stream.ring_iq, 2 * kWindow), clear(stream.ring_energy, kPatches);
        normalised.gain *= kSteps;
        std::int16_t* const iq = iq_;
        for (int first = 0; first < kPatches; first += kLanes) {
            Ints energies[kLanes];
            for (int p = 0; p < kLanes; ++p) {
                Ints sums{};
                for (int step = 0; step < 2 * kPatch; step += 2 * kLanes) {
                    const int value = (first + p) * 2 * kPatch + step;
                    const Shorts x = rounded(normalised(value), normalised(value + kLanes));
                    store(iq + value, x), sums = add_products(sums, x, x);
                }
                energies[p] = sums;
            }
            store(energy_ + first, in_units(row_totals(energies)));
        }
        if (slot_ == 0) {
            copy(iq_ + stream.slots * 2 * kWindow, iq_, 2 * kWindow);
            copy(energy_ + stream.slots * kPatches, energy_, kPatches);
        }
    }

    // Each patch's products at kTogether lags. They are 0 for a lag of 0, or one from before the stream.
    __attribute__((noinline)) void correlate(const int* lags, LagProducts* out) const {
        int reached[kTogether];
        const std::int16_t* old[kTogether];
        for (int k = 0; k < kTogether; ++k) {
            reached[k] = lags[k] < (stream_.history.windows + 1) * kWindow ? lags[k] : 0;
            old[k] = stream_.ring_iq + 2 * behind(reached[k], kWindow);
        }
        for (int first = 0; first < kPatches; first += kLanes) {
            Ints re[kTogether][kLanes], im[kTogether][kLanes];
            for (int p = 0; p < kLanes; ++p) {
                Ints sum_re[kTogether] = {}, sum_im[kTogether] = {};
#pragma GCC unroll 2
                for (int step = 0; step < 2 * kPatch; step += 2 * kLanes) {
                    const int value = (first + p) * 2 * kPatch + step;
                    const Shorts now = load<Shorts>(iq_ + value), turned = times_minus_j(now);
#pragma GCC unroll 4
                    for (int k = 0; k < kTogether; ++k) {
                        const Shorts then = in_register(load<Shorts>(old[k] + value));
                        sum_re[k] = add_products(sum_re[k], now, then), sum_im[k] = add_products(sum_im[k], turned, then);
                    }
                }
                for (int k = 0; k < kTogether; ++k) re[k][p] = sum_re[k], im[k][p] = sum_im[k];
            }
            for (int k = 0; k < kTogether; ++k) {
                const float kept = reached[k] != 0;
                store(out[k].re + first, in_units(row_totals(re[k])) * kept);
                store(out[k].im + first, in_units(row_totals(im[k])) * kept);
                store(out[k].bound + first, bound(reached[k], first));
            }
        }
    }

private:
    static Vec in_units(Ints sums) { return __builtin_convertvector(sums, Vec) * (1 / (kSteps * kSteps)); }

    // Adding 1.5 x 2^23 rounds a float, and leaves the integer in its low bits.
    static Shorts rounded(Vec a, Vec b) {
        a += 12582912.0f, b += 12582912.0f;
        return Shorts((Ints(evens(a, b)) & 0xffff) | Ints(odds(a, b)) << 16);
    }

    static Shorts times_minus_j(Shorts iq) {
        using Pairs = std::uint32_t __attribute__((vector_size(4 * kLanes)));
        const Shorts signs = Shorts(Pairs{} + 0xffff0001);
#if defined(__AVX2__) && !defined(__AVX512F__)  // two instructions in place of four, and no multiplier
        const __m256i order = _mm256_broadcastsi128_si256(_mm_setr_epi8(2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13));
        return Shorts(_mm256_sign_epi16(_mm256_shuffle_epi8(__m256i(iq), order), __m256i(signs)));
#else
        return Shorts(Pairs(iq) >> 16 | Pairs(iq) << 16) * signs;
#endif
    }

    // Where a ring of `unit` entries a window holds this window's start, `back` entries earlier.
    int behind(int back, int unit) const {
        const int index = slot_ * unit - back;
        return index < 0 ? index + stream_.slots * unit : index;
    }

    Vec bound(int lag, int first) const {
        const auto earlier = [&](int patches) { return load(stream_.ring_energy + behind(patches, kPatches) + first); };
        return lag_bound(earlier(0), earlier(lag / kPatch), earlier(lag / kPatch + 1), float(lag % kPatch) / kPatch);
    }

    const wfm::Stream& stream_;
    const int slot_;
    std::int16_t* const iq_;
    float* const energy_;
};

}  // namespace
