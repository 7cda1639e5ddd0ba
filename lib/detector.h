// Which cells of the spectrogram hold a signal. tests/reference_detector.py is the same in numpy.
#pragma once

#include "kernels.h"
#include "simd.h"

namespace {

// Times the floor: a cell, and the mean of 5 rows, of 15 bins and of 52 bins.
constexpr float kCell = 5.0f, kSteady = 2.8f, kWide = 2.1f, kWidest = 1.55f;
// A cell this far below the strongest within 3 groups of four bins, within 13, or within the rows
// beside it, is that one's skirt. The rows count because a keyed carrier clicks into them.
constexpr float kNearSkirt = 1.0f / 150, kFarSkirt = 1.0f / 1500, kDynamicRange = 3e-5f;
// A valley this deep between two lobes of like height parts two signals, whose skirts meet there.
constexpr float kValley = 0.07f, kLikeHeight = 30;

constexpr auto plus = [](auto a, auto b) { return a + b; };
constexpr auto larger = [](auto a, auto b) { return a > b ? a : b; };
constexpr auto smaller = [](auto a, auto b) { return a < b ? a : b; };

// A row of values, mirrored past both ends.
class Line {
public:
    template <class Value>
    Line(int count, Value value) {
        for (int i = 0; i < count; i += kLanes) store(data_ + kMargin + i, value(i));
        for (int i = 0; i < kMargin; ++i)
            data_[kMargin - 1 - i] = data_[kMargin + i], data_[kMargin + count + i] = data_[kMargin + count - 1 - i];
    }

    const float* data() const { return data_ + kMargin; }

    // Combines the neighbours `from` to `to` of each of the values from i on.
    template <class Combine>
    WFM_INLINE Vec over(int i, int from, int to, Combine combine) const {
        Vec result = load(data() + i + from);
        for (int n = from + 1; n <= to; ++n) result = combine(result, load(data() + i + n));
        return result;
    }

private:
    static constexpr int kMargin = 16;
    alignas(64) float data_[wfm::kMostBins + 2 * kMargin];
};

template <class Combine>
Line in_fours(const float* cells, int bins, Combine combine) {
    const auto pairs = [=](Vec a, Vec b) { return combine(evens(a, b), odds(a, b)); };
    return Line(bins / 4, [=](int group) {
        const float* from = cells + 4 * group;
        return pairs(pairs(load(from), load(from + kLanes)), pairs(load(from + 2 * kLanes), load(from + 3 * kLanes)));
    });
}

// For each group of four bins, the power up to which a cell is no signal of its own.
inline Line least_power(const float* row, int bins, float strongest) {
    const int groups = bins / 4;
    const Line peaks = in_fours(row, bins, larger), totals = in_fours(row, bins, plus);
    const Line near(groups, [&](int g) { return peaks.over(g, -1, 1, larger); });
    const Line sums(groups, [&](int g) { return totals.over(g, -1, 0, plus); });
    return Line(groups, [&](int g) {
        const Vec mirrored = load(near.data() + groups - kLanes - g), mirror = shuffle<Every<kLanes - 1, -1>>(mirrored, mirrored);
        const Vec skirt = larger(load(near.data() + g) * kNearSkirt, peaks.over(g, -6, 6, larger) * kFarSkirt);
        const Vec left = sums.over(g, -12, 0, larger), right = sums.over(g, 0, 12, larger), lower = smaller(left, right);
        const auto valley = (load(sums.data() + g) < kValley * lower) & (larger(left, right) < kLikeHeight * lower);
        return valley ? __builtin_inff() - Vec{} : larger(larger(skirt, mirror * wfm::kImage), strongest * kDynamicRange - Vec{});
    });
}

inline void detect(const float* power, int rows, int bins, float floor, bool* busy) {
    [[maybe_unused]] const FlushDenormals flush;
    const auto row_at = [=](int row) { return power + bins * larger(smaller(larger(row, -1 - row), 2 * rows - 1 - row), 0); };
    const auto capped = [=](int row, int bin) {  // or a strong cell would spread
        return smaller(load(row_at(row) + bin), 1.2f * kCell * floor - Vec{});
    };
    for (int row = 0; row < rows; ++row, busy += bins) {
        const float* const own = row_at(row);
        const Line cells(bins, [&](int bin) { return capped(row, bin); }), groups = in_fours(cells.data(), bins, plus);
        const Line means(bins / 4, [&](int g) { return groups.over(g, -6, 6, plus) / 52; });
        const Line widest(bins / 4, [&](int g) { return means.over(g, -3, 3, smaller); });
        Vec peaks{};
        const Line loud(bins, [&](int bin) {
            const Vec steady = capped(row - 2, bin) + capped(row - 1, bin) + capped(row, bin) + capped(row + 1, bin) + capped(row + 2, bin);
            peaks = larger(larger(peaks, load(own + bin)), larger(load(row_at(row - 1) + bin), load(row_at(row + 1) + bin)));
            return larger(load(own + bin) / kCell, larger(steady / (5 * kSteady), cells.over(bin, -7, 7, plus) / (15 * kWide)));
        });
        float strongest = 0;
        for (int lane = 0; lane < kLanes; ++lane) strongest = larger(strongest, peaks[lane]);
        const Line least = least_power(own, bins, strongest);
        for (int g = 0; g < bins / 4; ++g) {
            const bool wide = widest.data()[g] > kWidest * floor;
            for (int bin = 4 * g; bin < 4 * g + 4; ++bin)  // no branches, so that it is vectorised
                busy[bin] = (wide | (loud.data()[bin] > floor)) & int(own[bin] > least.data()[g]);
        }
    }
}

}  // namespace
