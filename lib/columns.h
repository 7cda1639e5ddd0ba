// Consecutive patches side by side, one in each lane. Up to a patch's length, a lag is then an
// aligned load and a sum over a patch needs no shuffle.
#pragma once

#include "kernels.h"
#include "levels.h"
#include "normalise.h"
#include "simd.h"

namespace {

using wfm::kPatch;
using wfm::kReach;

class Columns {
public:
    Vec energy{}, fourth{}, sum_re{}, sum_im{};  // of each patch

    // kLanes patches from patch `first` on. `before` is the patch before them, interleaved.
    __attribute__((noinline)) Columns(const Normaliser normalised, int first, const float* before)
        : before_(before), ahead_(normalised.iq + 2 * (wfm::kWindow + first * kPatch)) {
        Vec energies{}, fourths{}, re{}, im{};
        for (int value = 0; value < 2 * kPatch; value += kLanes) {
            Vec rows[kLanes];
#pragma GCC unroll 16
            for (int p = 0; p < kLanes; ++p) rows[p] = normalised((first + p) * 2 * kPatch + value);
            transpose(rows);
#pragma GCC unroll 8
            for (int r = 0; r < kLanes; r += 2) {
                const Vec power = rows[r] * rows[r] + rows[r + 1] * rows[r + 1];
                energies += power, fourths += power * power, re += rows[r], im += rows[r + 1];
                samples_[(value + r) / 2] = {rows[r], rows[r + 1]};
            }
        }
        energy = energies, fourth = fourths, sum_re = re, sum_im = im;
    }

    // The time scale of `Size` samples. `tail` holds the blocks before the first patch, and gets
    // the last patch's. The scales must be asked for in rising order.
    template <int Size>
    WFM_INLINE Level<Vec> level(Block<float> (&tail)[kReach]) {
        constexpr int count = kPatch / Size, held = count < kReach ? count : kReach;
        // A patch's first blocks look back at the last ones of the lane before, so they are added last.
        Block<Vec> seam[2 * kReach], last[kReach], *const head = seam + kReach;
        blocks<Size, held, true>(0, head);
        Level<Vec> level;
        if constexpr (count > kReach) {
            Block<Vec> a = head[0], b = head[1], c = head[2], d = head[3];
            for (int m = kReach; m < count; m += 4) {
                Block<Vec> now[4];
                blocks<Size, 4, false>(m, now);
                // The longest loops hide the wait for what follows in memory, which is likely the next window.
                for (int line = 0; Size == 1 && line < kLanes / 2; ++line) __builtin_prefetch(ahead_ + m * 2 * kLanes + 16 * line, 0, 2);
                level.add(now[0], d, c, a), a = now[0];
                level.add(now[1], a, d, b), b = now[1];
                level.add(now[2], b, a, c), c = now[2];
                level.add(now[3], c, b, d), d = now[3];
            }
            last[0] = a, last[1] = b, last[2] = c, last[3] = d;
        }
        // With fewer than kReach blocks in a patch, the oldest come from two or more lanes before.
        for (int m = kReach - 1; m >= 0; --m) {
            if (count <= kReach) last[m] = seam[m + held];
            const Block<Vec>& own = last[m];
            seam[m] = {shifted(own.re, tail[m].re), shifted(own.im, tail[m].im), shifted(own.size, tail[m].size),
                       shifted(own.energy, tail[m].energy)};
            tail[m] = {own.re[kLanes - 1], own.im[kLanes - 1], own.size[kLanes - 1], own.energy[kLanes - 1]};
        }
        level.add(head, held);
        return level;
    }

private:
    struct Sample { Vec re, im; };

    // `Count` blocks from block `first` on, together: each one's samples are the next one's delayed ones.
    template <int Size, int Count, bool AtStart>
    WFM_INLINE void blocks(int first, Block<Vec>* out) {
        constexpr int ways = 4 / Count;  // so that there are always eight sums that do not wait for each other
        Vec re[4] = {}, im[4] = {}, power[4] = {};
        const Sample* const samples = samples_ + first * Size;
        for (int start = 0; start < Size; start += ways) {
#pragma GCC unroll 4
            for (int way = 0; way < ways; ++way) {
                const int n = start + way, wrapped = n + kPatch - Size;
                Sample old = AtStart ? Sample{shifted(samples_[wrapped].re, before_[2 * wrapped]),
                                              shifted(samples_[wrapped].im, before_[2 * wrapped + 1])}
                                     : samples[n - Size];
#pragma GCC unroll 4
                for (int m = 0; m < Count; ++m) {
                    const Sample now{in_register(samples[m * Size + n].re), in_register(samples[m * Size + n].im)};
                    const int k = way * Count + m;
                    re[k] = re[k] + now.re * old.re + now.im * old.im, im[k] = im[k] + now.im * old.re - now.re * old.im;
                    if (Size <= 2) power[k] = power[k] + now.re * now.re + now.im * now.im;
                    old = now;
                }
            }
        }
#pragma GCC unroll 4
        for (int m = 0; m < Count; ++m) {
            for (int k = m + Count; k < 4; k += Count) re[m] += re[k], im[m] += im[k];
            if (Size > 2) power[m] = energies_[2 * (first + m)] + energies_[2 * (first + m) + 1];
            if (Size > 1) energies_[first + m] = power[m];
            out[m] = {re[m], im[m], magnitude(re[m], im[m]), power[m]};
        }
    }

    const float *const before_, *const ahead_;
    Sample samples_[kPatch];
    Vec energies_[kPatch / 2];  // of the last time scale's blocks
};

}  // namespace
