// The invariant front end: a window to numbers that gain, carrier phase and carrier offset leave
// alone. docs/architecture.md lists them; tests/reference.py computes them in plain numpy.
#pragma once

#include "kernels.h"
#include "levels.h"
#include "normalise.h"
#include "simd.h"

namespace {

using namespace wfm;

constexpr int kTogether = 4;
constexpr int kBetweenLags[kTogether] = {3, 6, 12, 24};  // between the scales, which double

// Work that lasts for one window.
class Describer {
public:
    Describer(Stream& stream, float* context)
        : stream_(stream), past_(stream.history), context_(context),
          slot_((past_.windows + 1) % stream.slots), re_(stream.ring_re + slot_ * kWindow),
          im_(stream.ring_im + slot_ * kWindow), energy_(stream.ring_energy + slot_ * kPatches),
          trace_(past_.traces[past_.windows % kMemory]) {}

    bool run(const float* iq, int valid, float* patches, float* powers) {
        moments_ = centre(iq, kWindow, valid, re_, im_);
        if (!moments_.usable()) return false;
        valid_ = valid;
        used_ = clamp<float>((valid + kPatch / 2) / kPatch, 1, kPatches);
        admit();
        describe_power(powers);
        describe_level<0>();
        float unused[kTogether];
        describe_lags(kBetweenLags, unused, unused);
        for (int d = 0; d < kDelays; d += kTogether) describe_lags(stream_.lags + d, trace_.delay_re + d, trace_.delay_im + d);
        put([&](int) { return Vec{} + stream_.rate_hint; });
        describe_past();
        transpose(patches);
        past_.power = moments_.power(), past_.dc_re = moments_.mean_re, past_.dc_im = moments_.mean_im;
        ++past_.windows;
        return true;
    }

private:
    template <class Feature>
    void put(Feature feature) {
        for (int p = 0; p < kPatches; p += kLanes) store(&rows_[row_][p], feature(p));
        ++row_;
    }

    void note(float value) { *context_++ = value; }

    // Scales the window to unit power, and enters it in the rings.
    void admit() {
        if (past_.windows == 0) {
            for (int slot : {0, stream_.slots}) {
                clear(stream_.ring_re + slot * kWindow, kWindow);
                clear(stream_.ring_im + slot * kWindow, kWindow);
                clear(stream_.ring_energy + slot * kPatches, kPatches);
            }
        }
        gain_ = clamp(past_.power / moments_.power(), 0, 1e6f);
        const float factor = 1 / root(moments_.power());
        float *re = re_, *im = im_, *blocks = energies_.data();
        const auto term = [=](int n) {
            const Vec r = load(re + n) * factor, q = load(im + n) * factor, e = r * r + q * q;
            store(re + n, r), store(im + n, q), store(blocks + n, e);
            return Sums<Vec, 4>{{e, e * e, r, q}};
        };
        for (int p = 0; p < kPatches; p += kLanes) {
            const auto sums = block_sums<kPatch>(term, p * kPatch);
            store(energy_ + p, sums.at[0]), store(fourth_ + p, sums.at[1]);
            store(sum_re_ + p, sums.at[2]), store(sum_im_ + p, sums.at[3]);
        }
        if (slot_ == 0) {
            copy(re_ + stream_.slots * kWindow, re_, kWindow);
            copy(im_ + stream_.slots * kWindow, im_, kWindow);
            copy(energy_ + stream_.slots * kPatches, energy_, kPatches);
        }
    }

    // Relative power, kurtosis, the share of the power near 0 Hz, and power with the mean left in.
    void describe_power(float* powers) {
        const float factor = 1 / root(moments_.power());
        const float dc_re = moments_.mean_re * factor, dc_im = moments_.mean_im * factor;
        const float dc = dc_re * dc_re + dc_im * dc_im;
        const auto power = [&](int p) { return load(energy_ + p) / float(kPatch); };
        const auto mean = [&](const float* sum, int p) { return load(sum + p) / float(kPatch); };
        put([&](int p) { return ln(power(p) + 1e-5f); });
        put([&](int p) { return ln(mean(fourth_, p) / (power(p) * power(p) + kTiny) + 1e-3f); });
        put([&](int p) { return closeness(magnitude(mean(sum_re_, p), mean(sum_im_, p)) / root(power(p) + kTiny)); });
        put([&](int p) {
            const Vec whole = power(p) + dc + 2 * (mean(sum_re_, p) * dc_re + mean(sum_im_, p) * dc_im);
            return ln(clamp(whole / (1 + dc), 0, 1e6f) + 1e-3f);
        });
        for (int p = 0; p < kPatches; p += kLanes) {
            const Vec re = mean(sum_re_, p), im = mean(sum_im_, p);
            store(powers + p, clamp(power(p) - re * re - im * im, 0, kWindow) * moments_.power());
        }

        float quietest = rows_[0][0], loudest = quietest;
        for (int p = 1; p < used_; ++p) {
            quietest = rows_[0][p] < quietest ? rows_[0][p] : quietest;
            loudest = rows_[0][p] > loudest ? rows_[0][p] : loudest;
        }
        trace_.log_power = ln(moments_.power());
        trace_.log_quietest = trace_.log_power + quietest, trace_.log_loudest = trace_.log_power + loudest;
        const float step = magnitude(moments_.mean_re - past_.dc_re, moments_.mean_im - past_.dc_im) * factor;
        trace_.dc_step = ln(clamp(past_.windows ? step : 0, 0.02f, 1e3f));
        note(ln(dc + 1e-3f));
    }

    // Where a ring of `unit` values a window holds this window's start, `back` values earlier.
    int behind(int back, int unit) const {
        const int index = slot_ * unit - back;
        return index < 0 ? index + stream_.slots * unit : index;
    }

    auto lag_product(int lag) const {
        const float *re = re_, *im = im_;
        const float *old_re = stream_.ring_re + behind(lag, kWindow), *old_im = stream_.ring_im + behind(lag, kWindow);
        return [=](int n) {
            const Vec r = load(re + n), q = load(im + n), a = in_register(load(old_re + n)), b = in_register(load(old_im + n));
            return Sums<Vec, 2>{{r * a + q * b, q * a - r * b}};
        };
    }

    // The most that the lag product of each patch can be.
    Vec bound(int lag, int p) const {
        const float part = float(lag % kPatch) / kPatch;
        const Vec near = load(stream_.ring_energy + behind(lag / kPatch, kPatches) + p);
        const Vec far = load(stream_.ring_energy + behind(lag / kPatch + 1, kPatches) + p);
        return root(load(energy_ + p) * ((1 - part) * near + part * far)) + kTiny;
    }

    // Each patch's correlation at kTogether lags, which share their loads; and the window's.
    __attribute__((noinline)) void describe_lags(const int* lags, float* window_re, float* window_im) {
        const float *re = re_, *im = im_, *old_re[kTogether], *old_im[kTogether];
        float reachable[kTogether];
        for (int k = 0; k < kTogether; ++k) {
            reachable[k] = lags[k] > 0 && lags[k] < (past_.windows + 1) * kWindow;
            const int start = behind(reachable[k] ? lags[k] : 0, kWindow);
            old_re[k] = stream_.ring_re + start, old_im[k] = stream_.ring_im + start;
        }
        const auto products = [=](int n) {
            const Vec r = load(re + n), q = load(im + n);
            Sums<Vec, 2 * kTogether> out;
#pragma GCC unroll 4
            for (int k = 0; k < kTogether; ++k) {
                const Vec a = in_register(load(old_re[k] + n)), b = in_register(load(old_im[k] + n));
                out.at[2 * k] = r * a + q * b, out.at[2 * k + 1] = q * a - r * b;
            }
            return out;
        };
        Sums<Vec, 2 * kTogether> window{};
        for (int p = 0; p < kPatches; p += kLanes) {
            const auto sums = block_sums<kPatch>(products, p * kPatch);
            window += sums;
            for (int k = 0; k < kTogether; ++k) {
                const Vec size = magnitude(sums.at[2 * k], sums.at[2 * k + 1]);
                store(&rows_[row_ + k][p], closeness(reachable[k] ? size / bound(lags[k], p) : Vec{}));
            }
        }
        row_ += kTogether;
        for (int k = 0; k < kTogether; ++k) {
            window_re[k] = reachable[k] * total(window.at[2 * k]) / valid_;
            window_im[k] = reachable[k] * total(window.at[2 * k + 1]) / valid_;
        }
    }

    template <int Index>
    __attribute__((noinline)) void describe_level() {
        constexpr int block = 1 << Index;
        const Level level{products_re_.data(), products_im_.data(), sizes_.data(), energies_.data(), kWindow / block};
        for (int m = 0; Index > 0 && m < level.blocks; m += kLanes)
            store(level.energy + m, fold(load(level.energy + 2 * m), load(level.energy + 2 * m + kLanes)));
        if constexpr (Index < kFastLevels) describe_fast<block>(level, past_.tails[Index]);
        else describe_slow(block, level, past_.tails[Index]);
        if constexpr (Index + 1 < kFastLevels + kSlowLevels) describe_level<Index + 1>();
    }

    template <int Block>
    void describe_fast(const Level level, Tail& tail) {
        const auto product = lag_product(Block);
        for (int m = 0; m < level.blocks; m += kLanes) {
            const auto d = block_sums<Block>(product, m * Block);
            store(level.re + m, d.at[0]), store(level.im + m, d.at[1]);
            store(level.size + m, magnitude(d.at[0], d.at[1]));
        }
        level.link(tail, gain_);
        Vec re{}, im{};
        for (int p = 0; p < kPatches; p += kLanes) {
            const auto sums = block_sums<kPatch / Block>([=](int m) { return level.terms<Vec>(m); }, p * kPatch / Block);
            re += sums.at[Level::kRe], im += sums.at[Level::kIm];
            const auto features = Level::features(sums, magnitude(sums.at[Level::kRe], sums.at[Level::kIm]) / bound(Block, p));
            for (int f = 0; f < kLevelFeatures; ++f) store(&rows_[row_ + f][p], features.at[f]);
        }
        row_ += kLevelFeatures;
        const float coherent = magnitude(total(re), total(im)) / valid_;
        if (Block == 1) trace_.neighbour = closeness(coherent);
        if (Block == 4 || Block == 16 || Block == 64 || Block == 256) note(ln(coherent + 0.01f));
    }

    void describe_slow(int block, const Level& level, Tail& tail) {
        const auto product = lag_product(block);
        float size = 0, limit = 0;
        for (int m = 0; m < level.blocks; ++m) {
            Sums<Vec, 2> d{};
            for (int n = m * block; n < (m + 1) * block; n += kLanes) d += product(n);
            level.re[m] = total(d.at[0]), level.im[m] = total(d.at[1]);
            size += level.size[m] = magnitude(level.re[m], level.im[m]);
        }
        for (int p = 0; p < kPatches; p += kLanes) limit += total(bound(block, p));
        level.link(tail, gain_);
        Sums<float, Level::kTerms> sums{};
        for (int m = 0; m < level.blocks; ++m) sums += level.terms<float>(m);
        const float correlation = clamp(size / limit, 0, 1);
        const auto features = Level::features(sums, correlation);
        for (float feature : features.at) note(feature);

        // A carrier that is coherent over a block, yet turns between blocks, is slowly keyed.
        const float turn = correlation * (sums.at[Level::kWeight1] - sums.at[Level::kCos1]) / (sums.at[Level::kWeight1] + kTiny);
        if (block == 512) trace_.hop = turn;
        if (block == kWindow) trace_.flip = turn, trace_.swing = past_.windows ? features.at[kLevelFeatures - 1] : ln(1e-4f);
    }

    // This window beside the last kMemory.
    void describe_past() {
        const int count = past_.windows < kMemory ? past_.windows + 1 : kMemory;
        Trace sum{}, most = trace_;
        float quietest = trace_.log_quietest, weakest = trace_.log_power;
        const auto raise = [](float& top, float value) { top = value > top ? value : top; };
        const auto lower = [](float& bottom, float value) { bottom = value < bottom ? value : bottom; };
        for (int w = 0; w < count; ++w) {
            const Trace& t = past_.traces[w];
            for (int d = 0; d < kDelays; ++d) sum.delay_re[d] += t.delay_re[d], sum.delay_im[d] += t.delay_im[d];
            sum.neighbour += t.neighbour, sum.hop += t.hop, sum.flip += t.flip, sum.swing += t.swing;
            raise(most.log_loudest, t.log_loudest), raise(most.dc_step, t.dc_step);
            lower(quietest, t.log_quietest), lower(weakest, t.log_power);
        }
        // Cyclic prefixes keep their phase from window to window, so their sums rise out of the noise.
        float correlations[32] = {};
        for (int d = 0; d < kDelays; ++d) {
            correlations[d] = magnitude(trace_.delay_re[d], trace_.delay_im[d]);
            correlations[kDelays + d] = magnitude(sum.delay_re[d], sum.delay_im[d]) / count;
        }
        for (int d = 0; d < 32; d += kLanes) store(correlations + d, ln(load(correlations + d) + 0.005f));
        for (int d = 0; d < 2 * kDelays; ++d) note(correlations[d]);

        for (float rise : {trace_.log_power - quietest, trace_.log_power - weakest, most.log_loudest - trace_.log_power})
            note(ln(clamp(rise, 0, 12) + 0.1f));
        note(trace_.neighbour), note(trace_.neighbour - sum.neighbour / count);
        note(trace_.dc_step), note(most.dc_step);
        note(ln(clamp(sum.hop / count, 0, 2) + 0.003f)), note(ln(clamp(sum.flip / count, 0, 2) + 0.003f));
        note(sum.swing / count);
        note(ln(float(count))), note(past_.windows == 0), note(ln(float(valid_) / kWindow));
        note(stream_.rate_hint), note(stream_.rate_hint != 0);
    }

    // Rows of features to rows of patches. A short window repeats its patches, which pooling ignores.
    void transpose(float* patches) {
        constexpr int size = kPatches * kPatchFeatures;
        float *from = rows_[0], *spare = sizes_.data();
        for (int step = kPatches; step > 1; step /= 2) {
            float* to = step == 2 ? patches : from == spare ? rows_[0] : spare;
            for (int i = 0; i < size / 2; i += kLanes) {
                const Vec a = load(from + 2 * i), b = load(from + 2 * i + kLanes);
                store(to + i, evens(a, b)), store(to + size / 2 + i, odds(a, b));
            }
            from = to;
        }
        for (int p = used_; p < kPatches; ++p)
            copy(patches + p * kPatchFeatures, patches + p % used_ * kPatchFeatures, kPatchFeatures);
    }

    Stream& stream_;
    History& past_;
    float* context_;
    const int slot_;
    float *const re_, *const im_, *const energy_;
    Trace& trace_;
    Moments moments_;
    int valid_, used_, row_ = 0;
    float gain_;  // the last window's power over this one's
    float fourth_[kPatches], sum_re_[kPatches], sum_im_[kPatches];
    alignas(64) float rows_[kPatchFeatures][kPatches];
    Series products_re_, products_im_, sizes_, energies_;
};

inline float invariant(Stream& stream, const float* iq, int valid, float* patches, float* context, float* powers) {
    [[maybe_unused]] const FlushDenormals flush;
    if (Describer(stream, context).run(iq, valid, patches, powers)) return stream.history.power;
    stream.history = History{};
    clear(patches, kPatches * kPatchFeatures), clear(context, kContextFeatures), clear(powers, kPatches);
    return 0;
}

}  // namespace
