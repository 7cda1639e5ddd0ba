// Measuring a detected signal, for detection/.
#include <algorithm>
#include <array>
#include <cmath>

#include "module.h"
#include "regions.h"

namespace wfm {
namespace {

// The places, in bins from the first one's lower edge, between which this share of a spectrum's power lies.
// Noise has been taken from the spectrum, so some bins are below 0, and the running total is held at its highest.
std::pair<double, double> power_edges(const Given<float>& excess, double share) {
    const float* const bins = excess.data();
    std::vector<double> totals(excess.size() + 1);
    double sum = 0;
    for (std::size_t bin = 1; bin < totals.size(); ++bin) totals[bin] = std::max(totals[bin - 1], sum += bins[bin - 1]);
    const auto place = [&](double total) {
        const auto after = std::upper_bound(totals.begin() + 1, totals.end(), total);
        return after == totals.end() ? double(excess.size()) : after - totals.begin() - (*after - total) / (*after - after[-1]);
    };
    return {place((1 - share) / 2 * totals.back()), place((1 + share) / 2 * totals.back())};
}

// How many samples pass, from the start or `backward` from the end, before a signal of that power is on:
// the likeliest change point, before the stretch that is most surely on. It is found to a block, and then to a sample.
Index quiet_lead(const Samples& samples, double signal, double noise, bool backward) {
    const double contrast = std::clamp(1 + signal / noise, 1.01, double{kContrast});
    const float threshold = (signal + noise) * std::log(contrast) / (contrast - 1), *const iq = interleaved(samples);
    const Index count = samples.size(), block = count > 1024 ? 16 : 1;
    const auto evidence_in = [&](Index first, Index size) {
        const float* const from = iq + 2 * (backward ? count - first - size : first);
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (Index i = 0; i < size; ++i) sum += std::min(power_of(from, i), 8 * threshold) - threshold;
        return sum;
    };
    return compute(count, [&] {
        float evidence = 0, best = 0;
        Index since = 0, lead = 0;
        for (Index i = 0; i + block <= count; i += block) {
            evidence += block > 1 ? evidence_in(i, 16) : evidence_in(i, 1);
            since = evidence > 0 ? since : i + block, evidence = std::max(evidence, 0.0f);
            lead = evidence > best ? since : lead, best = std::max(best, evidence);
            if (lead == since && evidence > (count - i) * threshold) break;  // it cannot fall to 0 again
        }
        if (block == 1 || !best) return lead;
        const Index first = std::max<Index>(lead - block, 0), last = lead + block;
        lead = first, evidence = 0;
        for (Index i = first; i < last; ++i)
            if ((evidence += evidence_in(i, 1)) <= 0) lead = i + 1, evidence = 0;
        return lead;
    });
}

// The mean of the samples' power, weighted by that power: the level of a pulse among silence.
double weighted_power(const Samples& samples) {
    const float* const iq = interleaved(samples);
    const Index count = samples.size();
    return compute(count, [&] {
        float sum = 0, squares = 0;
#pragma omp simd reduction(+ : sum)
        for (Index i = 0; i < count; ++i) sum += power_of(iq, i);
        const float share = sum ? 1 / sum : 0;
#pragma omp simd reduction(+ : squares)
        for (Index i = 0; i < count; ++i) squares += power_of(iq, i) * share * power_of(iq, i);
        return squares;
    });
}

// Of the powers of a, of b and of a + b: the three means, the three variances, and the covariance of the first two.
std::array<double, 7> envelope_moments(const Samples& first, const Samples& second) {
    const Index count = first.size();
    require(count && count == second.size(), "there must be as many samples of each, and one at least");
    const float *const a = interleaved(first), *const b = interleaved(second);
    return compute(count, [&] {
        double x = 0, y = 0, z = 0, xx = 0, yy = 0, zz = 0, xy = 0;
#pragma omp simd reduction(+ : x, y, z, xx, yy, zz, xy)
        for (Index i = 0; i < count; ++i) {
            const float re = a[2 * i] + b[2 * i], im = a[2 * i + 1] + b[2 * i + 1];
            const double p = power_of(a, i), q = power_of(b, i), r = re * re + im * im;
            x += p, y += q, z += r, xx += p * p, yy += q * q, zz += r * r, xy += p * q;
        }
        x /= count, y /= count, z /= count;
        const auto variance = [&](double squares, double mean) { return std::max(squares / count - mean * mean, 0.0); };
        return std::array{x, y, z, variance(xx, x), variance(yy, y), variance(zz, z), xy / count - x * y};
    });
}

// Takes the strongest line, with `reach` bins on either side, out of each row of `spectra`, so many times.
// It returns the sum of the lines' rows, the sum of all that is left, and how many cells that is.
py::tuple take_lines(const Given<float>& spectra, Index reach, int lines) {
    const Index rows = spectra.shape(0), bins = spectra.shape(1);
    require(bins > 0 && reach >= 0, "there must be bins, and a reach of 0 or more");
    Floats taken(bins);
    float* const to = taken.mutable_data();
    const float* const from = spectra.data();
    double rest = 0;
    Index count = 0;
    compute(rows * bins, [&] {
        std::fill_n(to, bins, 0);
        for (Index row = 0; row < rows; ++row) {
            std::vector<float> left(from + row * bins, from + (row + 1) * bins);
            for (int line = 0; line < lines; ++line) {
                const Index peak = std::max_element(left.begin(), left.end()) - left.begin();
                for (Index bin = std::max<Index>(peak - reach, 0); bin < std::min(peak + reach + 1, bins); ++bin)
                    to[bin] += std::exchange(left[bin], 0);
            }
#pragma omp simd reduction(+ : rest, count)
            for (Index bin = 0; bin < bins; ++bin) rest += left[bin], count += left[bin] != 0;
        }
    });
    return py::make_tuple(taken, rest, count);
}

// For each row of (rows, groups) values, the one that has `rank` below it, once each group has been averaged over
// `reach` rows on either side. The rows are mirrored at both ends.
Floats low_ranks(const Given<float>& values, Index reach, Index rank) {
    const Index rows = values.shape(0), groups = values.shape(1);
    require(reach >= 0 && reach <= rows && rank >= 0 && rank < groups, "reach or rank is out of range");
    Floats result(rows);
    const float* const from = values.data();
    float* const to = result.mutable_data();
    compute(rows * groups, [&] {
        std::vector<float> sums(groups), lowest(rank + 1);
        for (Index row = 0; row < rows; ++row) {
            std::fill(sums.begin(), sums.end(), 0), std::fill(lowest.begin(), lowest.end(), HUGE_VALF);
            for (Index r = row - reach; r <= row + reach; ++r) {
                const float* const cells = from + (r < 0 ? -1 - r : r < rows ? r : 2 * rows - 1 - r) * groups;
                for (Index g = 0; g < groups; ++g) sums[g] += cells[g];
            }
            for (float sum : sums)
                for (float& kept : lowest) sum = std::max(std::exchange(kept, std::min(kept, sum)), sum);
            to[row] = lowest.back() / (2 * reach + 1);
        }
    });
    return result;
}

}  // namespace

void bind_bursts(py::module_& m) {
    m.def("power_edges", &power_edges);
    m.def("quiet_lead", &quiet_lead);
    m.def("weighted_power", &weighted_power);
    m.def("envelope_moments", &envelope_moments);
    m.def("take_lines", &take_lines);
    m.def("low_ranks", &low_ranks);
}

}  // namespace wfm
