// The invariant front end: a window to numbers that gain, carrier phase and carrier offset leave
// alone. docs/architecture.md lists them; tests/reference.py computes them in plain numpy.
#pragma once

#include "columns.h"
#include "kernels.h"
#include "lags.h"
#include "levels.h"
#include "normalise.h"
#include "simd.h"

namespace {

using namespace wfm;

constexpr int kBetween = 4;
constexpr int kBetweenLags[kBetween] = {3, 6, 12, 24};  // between the scales, which double
constexpr int kSlowLags[kSlowLevels] = {512, 1024, 2048, 4096};

// A patch's features are: power, then the fast levels, the lags and the rate.
constexpr int kFirstLevelRow = 4, kFirstLagRow = kFirstLevelRow + kFastLevels * kLevelFeatures;
static_assert(kFirstLagRow + kBetween + kDelays + 1 == kPatchFeatures);

// Work that lasts for one window.
class Describer {
public:
    Describer(Stream& stream, const Moments& moments, int valid, float* context)
        : stream_(stream), past_(stream.history), trace_(past_.traces[past_.windows % kMemory]), moments_(moments),
          valid_(valid), used_(clamp<float>((valid + kPatch / 2) / kPatch, 1, kPatches)), context_(context) {}

    void run(const float* iq, float* patches, float* powers) {
        const Normaliser normalised{iq, alternating(moments_.mean_re, moments_.mean_im), factor_};
        const float gain = clamp(past_.power / moments_.power(), 0, 1e6f);
        for (auto& tail : past_.tails)
            for (auto& block : tail) block = block * gain;

        for (int first = 0; first < kPatches; first += kLanes) describe_patches(normalised, first, powers);
        note_power();
        describe_lags(LagRing(stream_, normalised));
        describe_past();
        write(patches);
        past_.power = moments_.power(), past_.dc_re = moments_.mean_re, past_.dc_im = moments_.mean_im;
        ++past_.windows;
    }

private:
    void note(float value) { *context_++ = value; }

    // All that lies within a patch's reach, for kLanes patches from `first` on.
    void describe_patches(const Normaliser& normalised, int first, float* powers) {
        Columns columns(normalised, first, past_.last_patch);
        Vec* const rows = rows_[first / kLanes];
        store(energies_ + first, columns.energy), store(powers + first, describe_power(columns, rows));
        describe_fast<0>(columns, shifted(columns.energy, past_.last_energy), rows + kFirstLevelRow);
        rows[kPatchFeatures - 1] = Vec{} + stream_.rate_hint;

        const int last = first + kLanes - 1;
        for (int value = 0; value < 2 * kPatch; value += kLanes)
            store(past_.last_patch + value, normalised(last * 2 * kPatch + value));
        past_.last_energy = columns.energy[kLanes - 1];
    }

    // Relative power, kurtosis, the share of the power near 0 Hz, and power with the mean left in.
    // Returns each patch's variance before normalisation.
    Vec describe_power(const Columns& columns, Vec* rows) const {
        const float dc_re = moments_.mean_re * factor_, dc_im = moments_.mean_im * factor_, each = 1.0f / kPatch;
        const Vec power = columns.energy * each, re = columns.sum_re * each, im = columns.sum_im * each;
        const Vec whole = power + dc_ + 2 * (re * dc_re + im * dc_im);
        rows[0] = ln(power + 1e-5f);
        rows[1] = ln(columns.fourth * each / (power * power + kTiny) + 1e-3f);
        rows[2] = closeness(magnitude(re, im) / root(power + kTiny));
        rows[3] = ln(clamp(whole / (1 + dc_), 0, 1e6f) + 1e-3f);
        return clamp(power - re * re - im * im, 0, kWindow) * moments_.power();
    }

    template <int Index>
    __attribute__((noinline)) void describe_fast(Columns& columns, Vec energy_before, Vec* rows) {
        constexpr int size = 1 << Index;
        const Level<Vec> level = columns.level<size>(past_.tails[Index]);
        const Vec bound = lag_bound(columns.energy, columns.energy, energy_before, float(size) / kPatch);
        level.features(magnitude(level.re, level.im) / bound, rows);
        coherent_re_[Index] += total(level.re), coherent_im_[Index] += total(level.im);
        if constexpr (Index + 1 < kFastLevels) describe_fast<Index + 1>(columns, energy_before, rows + kLevelFeatures);
    }

    void note_power() {
        float quietest = rows_[0][0][0], loudest = quietest;
        for (int p = 1; p < used_; ++p) {
            const float power = rows_[p / kLanes][0][p % kLanes];
            quietest = power < quietest ? power : quietest, loudest = power > loudest ? power : loudest;
        }
        trace_.log_power = ln(moments_.power());
        trace_.log_quietest = trace_.log_power + quietest, trace_.log_loudest = trace_.log_power + loudest;
        const float step = magnitude(moments_.mean_re - past_.dc_re, moments_.mean_im - past_.dc_im) * factor_;
        trace_.dc_step = ln(clamp(past_.windows ? step : 0, 0.02f, 1e3f));
        note(ln(dc_ + 1e-3f));

        const auto coherent = [&](int level) { return magnitude(coherent_re_[level], coherent_im_[level]) / valid_; };
        trace_.neighbour = closeness(coherent(0));
        for (int level = 2; level < kFastLevels; level += 2) note(ln(coherent(level) + 0.01f));
    }

    void describe_lags(const LagRing& ring) {
        LagProducts lags[kBetween + kDelays], slow[kSlowLevels];
        for (int k = 0; k < kBetween; k += kTogether) ring.correlate(kBetweenLags + k, lags + k);
        for (int k = 0; k < kSlowLevels; k += kTogether) ring.correlate(kSlowLags + k, slow + k);
        for (int k = 0; k < kDelays; k += kTogether) ring.correlate(stream_.lags + k, lags + kBetween + k);
        for (int k = 0; k < kBetween + kDelays; ++k) {
            for (int p = 0; p < kPatches; p += kLanes) {
                const Vec size = magnitude(load(lags[k].re + p), load(lags[k].im + p));
                rows_[p / kLanes][kFirstLagRow + k] = closeness(size / load(lags[k].bound + p));
            }
        }
        for (int d = 0; d < kDelays; ++d) {
            trace_.delay_re[d] = sum(lags[kBetween + d].re, kPatches) / valid_;
            trace_.delay_im[d] = sum(lags[kBetween + d].im, kPatches) / valid_;
        }
#pragma GCC unroll 4
        for (int k = 0; k < kSlowLevels; ++k) describe_slow(kSlowLags[k] / kPatch, slow[k], past_.tails[kFastLevels + k]);
    }

    static WFM_INLINE float sum(const float* values, int count) {
        float result = 0;
#pragma omp simd reduction(+ : result)
        for (int i = 0; i < count; ++i) result += values[i];
        return result;
    }

    // A time scale whose blocks span `span` patches.
    WFM_INLINE void describe_slow(int span, const LagProducts& products, Block<float> (&tail)[kReach]) {
        Block<float> blocks[kReach + kPatches];
        const int count = kPatches / span;
        float size = 0;
        for (int m = 0; m < count; ++m) {
            const float re = sum(products.re + m * span, span), im = sum(products.im + m * span, span);
            blocks[kReach + m] = {re, im, magnitude(re, im), sum(energies_ + m * span, span)};
            size += blocks[kReach + m].size;
        }
        copy(blocks, tail, kReach), copy(tail, blocks + count, kReach);
        Level<float> level;
        level.add(blocks + kReach, count);
        const float correlation = clamp(size / sum(products.bound, kPatches), 0, 1);
        level.features(correlation, context_);
        context_ += kLevelFeatures;

        // A carrier that is coherent over a block, yet turns between blocks, is slowly keyed.
        const float turn = correlation * (level.weight1 - level.cos1) / (level.weight1 + kTiny);
        if (span == 2) trace_.hop = turn;
        if (span == kPatches) trace_.flip = turn, trace_.swing = past_.windows ? context_[-1] : ln(1e-4f);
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
    void write(float* patches) const {
        for (int first = 0; first < kPatches; first += kLanes) {
            for (int next = 0; next < kPatchFeatures; next += kLanes) {
                const int feature = next + kLanes > kPatchFeatures ? kPatchFeatures - kLanes : next;
                Vec square[kLanes];
                copy(square, rows_[first / kLanes] + feature, kLanes);
                transpose(square);
                for (int p = 0; p < kLanes; ++p) store(patches + (first + p) * kPatchFeatures + feature, square[p]);
            }
        }
        for (int p = used_; p < kPatches; ++p)
            copy(patches + p * kPatchFeatures, patches + p % used_ * kPatchFeatures, kPatchFeatures);
    }

    Stream& stream_;
    History& past_;
    Trace& trace_;
    const Moments moments_;
    const float factor_ = 1 / root(moments_.power()), dc_ = moments_.dc_power() / moments_.power();
    const int valid_, used_;
    float* context_;
    float coherent_re_[kFastLevels] = {}, coherent_im_[kFastLevels] = {};  // the window's lag products
    float energies_[kPatches];
    Vec rows_[kPatches / kLanes][kPatchFeatures];
};

inline float invariant(Stream& stream, const float* iq, int valid, float* patches, float* context, float* powers) {
    [[maybe_unused]] const FlushDenormals flush;
    const Moments moments = moments_of(iq, valid);
    if (!moments.usable()) {
        stream.history = History{};
        clear(patches, kPatches * kPatchFeatures), clear(context, kContextFeatures), clear(powers, kPatches);
        return 0;
    }
    float padded[2 * kWindow];  // with the mean, which normalises to 0
    if (valid < kWindow) {
        copy(padded, iq, 2 * valid);
        for (int n = valid; n < kWindow; ++n) padded[2 * n] = moments.mean_re, padded[2 * n + 1] = moments.mean_im;
    }
    Describer(stream, moments, valid, context).run(valid < kWindow ? padded : iq, patches, powers);
    return moments.power();
}

}  // namespace
