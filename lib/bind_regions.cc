// Where signals begin and end, for detection/.
#include <array>

#include "module.h"
#include "regions.h"

// The search gets a copy for AVX2, which is picked when the module loads.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define WFM_WIDE __attribute__((flatten, target_clones("avx2", "default")))
#else
#define WFM_WIDE
#endif

namespace wfm {
namespace {

using Found = std::tuple<int, int, int, int, double, bool>;

// Each cell's floor is its row's gain times its bin's share of the shape.
struct Cells {
    const float *ring, *gains, *shape;
    py::ssize_t ring_rows, first;
    int rows, bins;
};

WFM_WIDE std::vector<Found> find_boxes(const Cells& given, float dof, Gaps gaps) {
    const int rows = given.rows, bins = given.bins;
    thread_local std::vector<float> kept;  // fresh memory is slow
    kept.resize(std::max(kept.size(), std::size_t(rows + 1) * bins));
    float *const weights = kept.data(), *const cells = weights + bins;
    const float* const shape = given.shape;
    const auto row_at = [&](int row) { return given.ring + (given.first + row) % given.ring_rows * bins; };
    for (int b = 0; b < bins; ++b) weights[b] = 1 / shape[b];
    for (int r = 0; r < rows; ++r) {
        const float *const from = row_at(r), weight = 1 / given.gains[r];
        for (int b = 0; b < bins; ++b) {
            const float level = from[b] * weights[b] * weight;
            cells[std::ptrdiff_t{r} * bins + b] = level > 1e-6f ? std::min(level, 1e15f) : 1e-6f;  // NaN too
        }
    }
    std::vector<Found> found;
    RegionFinder(cells, rows, bins, dof, gaps).find([&](const Box& box) {
        double total = 0, count = 0;
        for (int r = box.rows.first; r < box.rows.last; ++r) {
            const float *const from = row_at(r), *const levels = cells + std::ptrdiff_t{r} * bins, row_gain = given.gains[r];
            float excess = 0, free = 0;
#pragma omp simd reduction(+ : excess, free)
            for (int b = box.bins.first; b < box.bins.last; ++b) {
                const float weight = levels[b] > kClaimed ? 1.0f : 0.0f;
                excess += weight * (from[b] - row_gain * shape[b]), free += weight;
            }
            total += excess, count += free;
        }
        found.emplace_back(box.rows.first, box.rows.last, box.bins.first, box.bins.last, total / count * box.bins.size(), box.ended);
    });
    return found;
}

// `power` is a ring of rows, of which one for each `gain` is read, from `first` on. For each box it returns its rows and its
// bins, each as the first and the one after the last; its power over the floor, without stronger boxes; and whether it has ended.
std::vector<Found> regions(const Given<float>& power, py::ssize_t first, const Given<float>& gain,
                           const Given<float>& floor, float dof, std::array<float, 4> gaps) {
    const int rows = gain.size(), bins = floor.size();
    if (power.ndim() != 2 || power.shape(1) != bins || !bins || bins % kTileBins || rows > power.shape(0) || first < 0)
        throw py::value_error("the spectrogram must have a row for each gain, and a multiple of 32 bins");
    if (!(dof > 0 && gaps[0] <= gaps[1])) throw py::value_error("dof or gaps is out of range");
    const Cells cells{power.data(), gain.data(), floor.data(), power.shape(0), first, rows, bins};
    const py::gil_scoped_release release;
    return find_boxes(cells, dof, {gaps[0], gaps[1], gaps[2], gaps[3]});
}

// The places, in bins from the first one's lower edge, between which this share of a spectrum's power lies.
// Noise has been taken from the spectrum, so some bins are below 0, and the running total is held at its highest.
std::pair<double, double> power_edges(const Given<float>& excess, double share) {
    std::vector<double> totals(excess.size() + 1);
    double sum = 0;
    for (py::ssize_t bin = 0; bin < excess.size(); ++bin) totals[bin + 1] = std::max(totals[bin], sum += excess.data()[bin]);
    const auto place = [&](double total) {
        const auto after = std::upper_bound(totals.begin() + 1, totals.end(), total);
        return after == totals.end() ? double(excess.size()) : after - totals.begin() - (*after - total) / (*after - after[-1]);
    };
    return {place((1 - share) / 2 * totals.back()), place((1 + share) / 2 * totals.back())};
}

// How many samples pass, from the start or `backward` from the end, before a signal of that power is on:
// the likeliest change point, before the stretch that is most surely on.
py::ssize_t quiet_lead(const Samples& samples, double signal, double noise, bool backward) {
    const double contrast = std::clamp(1 + signal / noise, 1.01, double{kContrast});
    const float threshold = (signal + noise) * std::log(contrast) / (contrast - 1);
    const py::ssize_t count = samples.size();
    const std::complex<float>* const values = samples.data();
    float evidence = 0, best = 0;
    py::ssize_t since = 0, lead = 0;
    for (py::ssize_t i = 0; i < count; ++i) {
        const std::complex<float> value = values[backward ? count - 1 - i : i];
        evidence += std::min(value.real() * value.real() + value.imag() * value.imag(), 8 * threshold) - threshold;
        since = evidence > 0 ? since : i + 1, evidence = std::max(evidence, 0.0f);
        lead = evidence > best ? since : lead, best = std::max(best, evidence);
        if (lead == since && evidence > (count - i) * threshold) break;  // it cannot fall to 0 again
    }
    return lead;
}

}  // namespace

void bind_regions(py::module_& m) {
    m.def("regions", &regions);
    m.def("power_edges", &power_edges);
    m.def("quiet_lead", &quiet_lead);
}

}  // namespace wfm
