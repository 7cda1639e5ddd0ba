// Looking for a sync word among soft symbols, for measuring/sync.py. A word has 0 where any symbol will do.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "module.h"

namespace wfm {
namespace {

// The sum of the weights times the values from each of `count` places on.
void correlate(const float* values, const float* weights, Index length, Index count, float* out) {
    using Eight = float __attribute__((vector_size(32)));
    Index first = 0;
    for (; first + 32 <= count; first += 32) {
        Eight sums[4] = {}, next;
        for (Index k = 0; k < length; ++k)
            for (int part = 0; part < 4; ++part) std::memcpy(&next, values + first + k + 8 * part, sizeof next), sums[part] += weights[k] * next;
        std::memcpy(out + first, sums, sizeof sums);
    }
    for (; first < count; ++first) {
        out[first] = 0;
        for (Index k = 0; k < length; ++k) out[first] += weights[k] * values[first + k];
    }
}

Floats correlated(const Given<float>& values, const Given<float>& weights) {
    const Index length = weights.size(), count = std::max<Index>(values.size() - length + 1, 0);
    Floats sums(count);
    const float *const from = values.data(), *const taps = weights.data();
    float* const to = sums.mutable_data();
    compute(count * length / 16, [&] { correlate(from, taps, length, count, to); });
    return sums;
}

// Pearson's correlation of a word's known symbols with the values from each place on, where all of them fit.
// The values' energy counts as a thousandth of its mean at least, so that a pause matches nothing.
Floats word_correlations(const Given<float>& values, const Given<float>& word) {
    const Index length = word.size(), total = values.size(), count = std::max<Index>(total - length + 1, 0);
    const float *const from = values.data(), *const symbols = word.data();
    const Index known = std::max<Index>(length - std::count(symbols, symbols + length, 0.0f), 1);
    require(length > 0, "a word needs symbols");
    Floats result(count);
    float* const to = result.mutable_data();
    compute(4 * count, [&] {
        double mean = 0, norm = 0, usual = 0;
        std::vector<float> reference(length);
        for (Index k = 0; k < length; ++k) mean += double(symbols[k]) / known;
        for (Index k = 0; k < length; ++k) reference[k] = symbols[k] ? symbols[k] - mean : 0, norm += reference[k] * reference[k];
        correlate(from, reference.data(), length, count, to);

        // A sum over the known symbols is one of running totals, taken where a run of them begins or ends.
        thread_local std::vector<double> kept;
        kept.resize(std::max<std::size_t>(kept.size(), 4 * (total + 1)));
        double *const totals = kept.data(), *const squares = totals + total + 1, *const sum = squares + total + 1, *const energy = sum + count;
        double running = totals[0] = 0, running_squares = squares[0] = 0;
        for (Index i = 0; i < total; ++i) totals[i + 1] = running += from[i], squares[i + 1] = running_squares += double(from[i]) * from[i];
        std::fill_n(sum, 2 * count, 0);
        for (Index k = 0; k <= length; ++k) {
            if (const double sign = (k && symbols[k - 1]) - (k < length && symbols[k])) {
#pragma omp simd
                for (Index i = 0; i < count; ++i) sum[i] += sign * totals[i + k], energy[i] += sign * squares[i + k];
            }
        }
        const double share = 1.0 / known;
#pragma omp simd reduction(+ : usual)
        for (Index i = 0; i < count; ++i) energy[i] -= sum[i] * sum[i] * share, usual += energy[i];
        const float least = 1e-3 * usual / count + 1e-30, scale = norm + 1e-6;
#pragma omp simd
        for (Index i = 0; i < count; ++i) to[i] /= std::sqrt(std::max<float>(energy[i], least) * scale);
    });
    return result;
}

// `sizes` has a row for each of `phases` timings, flattened, with as many symbols as `allowed`. Of the `most` largest
// that are allowed and above `faintest`, it returns the index of each that lies a word of `length` from every larger one.
std::vector<Index> word_peaks(const Given<float>& sizes, const Given<bool>& allowed, int phases, Index length, float faintest, std::size_t most) {
    const Index symbols = allowed.size(), count = sizes.size();
    require(symbols && phases > 0, "there are no symbols");
    const float* const size = sizes.data();
    const bool* const is_allowed = allowed.data();
    std::vector<Index> likely, peaks;
    for (Index i = 0; i < count; ++i)
        if (size[i] > faintest && is_allowed[i % symbols]) likely.push_back(i);
    const auto end = likely.begin() + std::min(most, likely.size());
    std::partial_sort(likely.begin(), end, likely.end(), [&](Index a, Index b) { return size[a] > size[b]; });
    const auto place = [&](Index i) { return i % symbols + double(i / symbols) / phases; };
    for (auto next = likely.begin(); next != end; ++next) {
        const auto is_near = [&](Index peak) { return std::abs(place(*next) - place(peak)) <= 0.9 * length; };
        if (*next % symbols + length <= symbols && std::none_of(peaks.begin(), peaks.end(), is_near)) peaks.push_back(*next);
    }
    return peaks;
}

// How many of a word's known symbols have the wrong sign, once the values' gain and mean are fitted to it;
// and the place of the last that has, or -1.
std::pair<int, int> word_errors(const Given<float>& values, const Given<float>& word) {
    const int length = word.size();
    require(values.size() == length, "there must be a value for each symbol");
    const float *const y = values.data(), *const x = word.data();
    double count = 0, mean_x = 0, mean_y = 0, xx = 0, xy = 0;
    for (int k = 0; k < length; ++k)
        if (x[k]) ++count, mean_x += x[k], mean_y += y[k], xx += x[k] * x[k], xy += double(x[k]) * y[k];
    mean_x /= count, mean_y /= count;
    const double gain = (xy / count - mean_x * mean_y) / (xx / count - mean_x * mean_x);
    int errors = 0, last = -1;
    for (int k = 0; k < length; ++k)
        if (x[k] && !(((y[k] - mean_y) / gain + mean_x) * x[k] > 0)) ++errors, last = k;
    return {errors, last};
}

}  // namespace

void bind_sync(py::module_& m) {
    m.def("correlated", &correlated);
    m.def("word_correlations", &word_correlations);
    m.def("word_peaks", &word_peaks);
    m.def("word_errors", &word_errors);
}

}  // namespace wfm
