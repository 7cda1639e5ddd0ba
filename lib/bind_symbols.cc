// Spectral lines, levels and pulse edges, for measuring/.
#include <algorithm>
#include <cmath>

#include "module.h"
#include "ranks.h"

namespace wfm {
namespace {

// The largest of bins `first` to `last` among those whose height reaches `least`: its place in bins, its height and its
// size. There is none if that is no peak. A height is a power over the mean of the floor, and the floor is the higher
// median of the two stretches of `stretch` bins whose middles the bin lies between.
std::optional<std::tuple<double, double, double>> strongest_line(const Samples& spectrum, Index first, Index last, double least, Index stretch) {
    const Index bins = spectrum.size();
    require(0 < first && first < last && last < bins && stretch > 0, "the bins must have a neighbour on either side");
    const Index start = std::max<Index>(std::min(first - stretch, bins - 2 * stretch), 0);
    const Index count = std::min(std::max(last + stretch, start + 2 * stretch), bins) - start, length = std::min(stretch, count);
    const float* const iq = interleaved(spectrum) + 2 * start;
    return compute(count, [&]() -> std::optional<std::tuple<double, double, double>> {
        std::vector<float> sizes(count), medians(count / length, -1);
        for (Index i = 0; i < count; ++i) sizes[i] = std::sqrt(power_of(iq, i));
        const auto median = [&](Index which) {
            which = std::clamp<Index>(which, 0, medians.size() - 1);
            if (medians[which] < 0) medians[which] = Ranking(sizes.data() + which * length, length).at(length / 2);
            return medians[which];
        };
        Index best = -1;
        double height = 0;
        for (Index i = first - start; i < last - start; ++i) {
            if (best >= 0 && !(sizes[i] > sizes[best])) continue;
            const Index before = (i + length - length / 2) / length - 1;
            const double ratio = sizes[i] / (std::max(median(before), median(before + 1)) + 1e-30);
            if (M_LN2 * ratio * ratio >= least) best = i, height = M_LN2 * ratio * ratio;
        }
        if (best < 0 || sizes[best] <= std::max(sizes[best - 1], sizes[best + 1])) return std::nullopt;
        const double before = sizes[best - 1], size = sizes[best], after = sizes[best + 1];
        return std::tuple{start + best + (after - before) / (2 * (2 * size - before - after)), height, size};
    });
}

// Evenly spaced levels, fitted by turns from a guess at the `outer` one. It returns the mean distance of the values
// from their levels, the outer level, and each value's level from 0 up.
std::tuple<double, double, Exact<int>> fit_levels(const Given<float>& values, int levels, double outer) {
    const Index count = values.size();
    require(levels > 1 && count, "it takes values, and two levels or more");
    Exact<int> result(count);
    const float* const from = values.data();
    int* const steps = result.mutable_data();
    const double distance = compute(count, [&] {
        const double spacing = 2.0 / (levels - 1);
        double centre = 0, total = 0;
        for (int turn = 0; turn < 3; ++turn) {
            const double scale = 1 / (spacing * outer);
            double x = 0, y = 0, xx = 0, xy = 0;
#pragma omp simd reduction(+ : x, y, xx, xy)
            for (Index i = 0; i < count; ++i) {
                const double place = (from[i] - centre) * scale + levels / 2.0;
                steps[i] = place > 0 ? (place < levels - 1 ? place : levels - 1) : 0;
                const double level = steps[i] * spacing - 1;
                x += level, y += from[i], xx += level * level, xy += level * from[i];
            }
            const double spread = xx - x * x / count, slope = spread > 1e-6 ? (xy - x * y / count) / spread : 0;
            outer = slope ? slope : 1, centre = (y - outer * x) / count;
        }
#pragma omp simd reduction(+ : total)
        for (Index i = 0; i < count; ++i) total += std::abs(from[i] - centre - outer * (steps[i] * spacing - 1));
        return total / count;
    });
    return {distance, outer, result};
}

// Where an envelope rises and falls, in turn and in samples. It is 0 past both ends. The state changes only
// `margin` past the `middle`, and the edge then lies where the middle was last crossed.
Exact<double> pulse_edges(const Given<float>& envelope, float middle, float margin) {
    require(margin >= 0 && middle >= margin, "the margin must leave 0 below it");
    const float* const values = envelope.data();
    const Index count = envelope.size();
    const auto at = [&](Index i) { return i >= 0 && i < count ? values[i] : 0; };
    std::vector<double> edges;
    compute(count, [&] {
        for (Index i = 0;; ++i) {
            const bool is_on = edges.size() % 2;
            while (i < count && !(is_on ? values[i] < middle - margin : values[i] > middle + margin)) ++i;
            if (i >= count && !is_on) break;
            Index last = i - 1;
            while ((at(last) > middle) != is_on) --last;
            edges.push_back(last + double(middle - at(last)) / (at(last + 1) - at(last)));
        }
    });
    return Exact<double>(edges.size(), edges.data());
}

}  // namespace

void bind_symbols(py::module_& m) {
    m.def("strongest_line", &strongest_line);
    m.def("fit_levels", &fit_levels);
    m.def("pulse_edges", &pulse_edges);
}

}  // namespace wfm
