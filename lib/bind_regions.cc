// The box search, for detection/detector.py.
#include <array>

#include "module.h"
#include "regions.h"

namespace wfm {
namespace {

using Found = std::tuple<int, int, int, int, double, bool>;

// Rows of a ring of powers, from `first` on. Each cell's floor is its row's gain times its bin's share of the shape.
struct Powers {
    const float *ring, *gains, *shape;
    Index ring_rows, first;
    int rows, bins;

    const float* at(int row) const { return ring + (first + row) % ring_rows * bins; }
};

void divide_by_floor(const Powers& powers, Levels& levels) {
    std::vector<float> weights(powers.bins);
    for (int b = 0; b < powers.bins; ++b) weights[b] = 1 / powers.shape[b];
    for (int r = 0; r < powers.rows; ++r) {
        const float *const from = powers.at(r), weight = 1 / powers.gains[r];
        float* const to = levels.at(r);
#pragma omp simd
        for (int b = 0; b < powers.bins; ++b) {
            const float level = from[b] * weights[b] * weight;
            to[b] = level > 1e-6f ? (level < 1e15f ? level : 1e15f) : 1e-6f;  // NaN too
        }
    }
}

// As a sum over its bins, from the cells that no stronger box has claimed.
double power_over_floor(const Powers& powers, const Levels& levels, const Box& box) {
    double total = 0, count = 0;
    for (int r = box.rows.first; r < box.rows.last; ++r) {
        const float *const from = powers.at(r), *const level = levels.at(r), gain = powers.gains[r];
        if (r + 16 < box.rows.last) __builtin_prefetch(powers.at(r + 16) + box.bins.first);
        float excess = 0, free = 0;
#pragma omp simd reduction(+ : excess, free)
        for (int b = box.bins.first; b < box.bins.last; ++b) {
            const float weight = level[b] > kClaimed ? 1.0f : 0.0f;
            excess += weight * (from[b] - gain * powers.shape[b]), free += weight;
        }
        total += excess, count += free;
    }
    return total / count * box.bins.size();
}

// `power` is a ring of rows, of which one for each `gain` is read, from `first` on. For each box it returns its rows and its
// bins, each as the first and the one after the last; its power over the floor; and whether it has ended.
std::vector<Found> regions(const Given<float>& power, Index first, const Given<float>& gain, const Given<float>& floor, float dof,
                           std::array<float, 4> gaps) {
    const int rows = gain.size(), bins = floor.size();
    require(power.ndim() == 2 && power.shape(1) == bins && bins && bins % kTileBins == 0 && rows <= power.shape(0) && first >= 0,
            "the spectrogram must have a row for each gain, and a multiple of 32 bins");
    require(dof > 0 && gaps[0] <= gaps[1], "dof or gaps is out of range");
    const Powers powers{power.data(), gain.data(), floor.data(), power.shape(0), first, rows, bins};
    return compute(Index{rows} * bins * 4, [&] {
        Levels levels(rows, bins);
        divide_by_floor(powers, levels);
        std::vector<Found> found;
        RegionFinder(levels, dof, {gaps[0], gaps[1], gaps[2], gaps[3]}).find([&](const Box& box) {
            found.emplace_back(box.rows.first, box.rows.last, box.bins.first, box.bins.last, power_over_floor(powers, levels, box), box.ended);
        });
        return found;
    });
}

}  // namespace

void bind_regions(py::module_& m) { m.def("regions", &regions); }

}  // namespace wfm
