// One pass over a series, for core/series.py, where numpy would take several.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "module.h"
#include "ranks.h"

namespace wfm {
namespace {

// The mean of each `length` values in a row. `Sum` is the same type in double precision.
template <class T, class Sum>
Exact<T> moving_mean(const Exact<T>& values, Index length) {
    require(length > 0, "a mean is over at least one value");
    const Index count = std::max<Index>(values.size() - length + 1, 0);
    Exact<T> means(count);
    const T* const from = values.data();
    T* const to = means.mutable_data();
    const double weight = 1.0 / length;
    compute(count, [&] {
        Sum sum{};
        for (Index i = 0; i < length && count; ++i) sum += Sum(from[i]);
        for (Index i = 0; i + 1 < count; ++i) to[i] = T(sum * weight), sum += Sum(from[i + length]) - Sum(from[i]);
        if (count) to[count - 1] = T(sum * weight);
    });
    return means;
}

// Linear interpolation at a position that counts the values. Past either end it is that end's value.
template <class Sum, class T>
Sum value_at(const T* values, int last, double position) {
    position = position > 0 ? std::min(position, double(last)) : 0;  // NaN too
    const int before = position;
    return Sum(values[before]) + (Sum(values[std::min(before + 1, last)]) - Sum(values[before])) * (position - before);
}

// at(values, last, position) for each of the times, by a `rate` of values in each unit of time.
template <class Result, class T, class At>
Exact<Result> at_times(const Exact<T>& values, const Given<double>& times, double rate, At at) {
    require(values.size() > 0 && values.size() <= INT32_MAX, "there are no values, or too many");
    Exact<Result> result(shape_of(times));
    const T* const from = values.data();
    const double* const given = times.data();
    Result* const to = result.mutable_data();
    const Index last = values.size() - 1, count = times.size();
    compute(4 * count, [&] {
        for (Index i = 0; i < count; ++i) to[i] = at(from, last, given[i] * rate);
    });
    return result;
}

template <class T, class Sum>
Exact<T> interpolated(const Exact<T>& values, const Given<double>& times, double rate) {
    return at_times<T>(values, times, rate, [](const T* from, int last, double at) { return T(value_at<Sum>(from, last, at)); });
}

// The mean slope over `span` around each of the times.
Exact<float> slopes(const Exact<double>& values, const Given<double>& times, double rate, double span) {
    return at_times<float>(values, times, rate, [half = span * rate / 2, gain = 1 / span](const double* from, int last, double at) {
        return (value_at<double>(from, last, at + half) - value_at<double>(from, last, at - half)) * gain;
    });
}

template <class T, class Sum>
void bind_type(py::module_& m) {
    m.def("moving_mean", &moving_mean<T, Sum>);
    m.def("interpolated", &interpolated<T, Sum>);
}

// Each sample's power; or with `root`, its size.
Floats powers(const Samples& samples, bool root) {
    Floats result(shape_of(samples));
    const float* const iq = interleaved(samples);
    float* const to = result.mutable_data();
    const Index count = samples.size();
    compute(count, [&] {
#pragma omp simd
        for (Index i = 0; i < count; ++i) to[i] = root ? std::sqrt(power_of(iq, i)) : power_of(iq, i);
    });
    return result;
}

Ranking ranking_of(const Given<float>& values) {
    require(values.size() > 0 && values.size() <= INT32_MAX, "there are no values, or too many");
    const float* const from = values.data();
    return compute(0, [&, count = values.size()] { return Ranking(from, count); });
}

// The values that have so many others below them, in single precision.
std::vector<double> ranked(const Given<float>& values, const std::vector<int>& ranks) {
    const Ranking ranking = ranking_of(values);
    std::vector<double> found(ranks.size());
    compute(values.size() * ranks.size(), [&] {
        for (std::size_t i = 0; i < ranks.size(); ++i) found[i] = ranking.at(ranks[i]);
    });
    return found;
}

// The value below which half of the sum lies.
double weighted_median(const Given<float>& values) {
    const Ranking ranking = ranking_of(values);
    return compute(values.size(), [&] { return ranking.half_of_sum(); });
}

// The first of each stretch that is on, and the one after its last, in turn.
Exact<Index> run_edges(const Given<bool>& on) {
    const auto *const first = reinterpret_cast<const char*>(on.data()), *const end = first + on.size();
    std::vector<Index> edges;
    for (const char* at = first; at < end && (at = static_cast<const char*>(std::memchr(at, edges.size() % 2 == 0, end - at)));)
        edges.push_back(at - first);
    if (edges.size() % 2) edges.push_back(on.size());
    return Exact<Index>(edges.size(), edges.data());
}

// The angle in radians from each sample to the next, within 2e-5. The polynomial is 4.4.47 of Abramowitz and Stegun.
Floats phase_steps(const Samples& samples) {
    const Index count = std::max<Index>(samples.size() - 1, 0);
    Floats steps(count);
    const float* const z = interleaved(samples);
    float* const to = steps.mutable_data();
    compute(count, [&] {
#pragma omp simd
        for (Index i = 0; i < count; ++i) {
            const float x = z[2 * i + 2] * z[2 * i] + z[2 * i + 3] * z[2 * i + 1], y = z[2 * i + 3] * z[2 * i] - z[2 * i + 2] * z[2 * i + 1];
            const float a = std::abs(x), b = std::abs(y), t = (a < b ? a : b) / ((a < b ? b : a) + 1e-37f), s = t * t;
            float angle = t * (0.9998660f + s * (-0.3302995f + s * (0.1801410f + s * (-0.0851330f + s * 0.0208351f))));
            angle = b > a ? 1.5707963f - angle : angle;
            to[i] = std::copysign(x < 0 ? 3.1415927f - angle : angle, y);
        }
    });
    return steps;
}

// The samples times a phasor that starts at `phase` and turns by `cycles` a sample, both in cycles.
Exact<Complex> shifted(const Samples& samples, double cycles, double phase) {
    constexpr Index kBlock = 64;  // the phasor is the product of a table of so many and a slow one, which need few sines
    const Index count = samples.size();
    Exact<Complex> result(count);
    const float* const from = interleaved(samples);
    float* const to = interleaved_out(result);
    const auto phasor = [](double turns) { return std::polar(1.0, 2 * M_PI * (turns - std::round(turns))); };
    compute(count, [&] {
        float re[kBlock], im[kBlock];
        std::complex<double> fast = 1, slow = phasor(phase);
        const std::complex<double> step = phasor(cycles);
        for (Index i = 0; i < kBlock; ++i, fast *= step) re[i] = fast.real(), im[i] = fast.imag();
        for (Index first = 0; first < count; first += kBlock, slow *= fast) {
            const float c = slow.real(), s = slow.imag(), *const x = from + 2 * first;
            const Index size = std::min(kBlock, count - first);
#pragma omp simd
            for (Index i = 0; i < size; ++i) {
                const float a = re[i] * c - im[i] * s, b = re[i] * s + im[i] * c;
                to[2 * (first + i)] = x[2 * i] * a - x[2 * i + 1] * b, to[2 * (first + i) + 1] = x[2 * i] * b + x[2 * i + 1] * a;
            }
        }
    });
    return result;
}

}  // namespace

void bind_series(py::module_& m) {
    bind_type<float, double>(m);
    bind_type<double, double>(m);
    bind_type<Complex, std::complex<double>>(m);
    m.def("slopes", &slopes);
    m.def("powers", &powers);
    m.def("ranked", &ranked);
    m.def("weighted_median", &weighted_median);
    m.def("run_edges", &run_edges);
    m.def("phase_steps", &phase_steps);
    m.def("shifted", &shifted);
}

}  // namespace wfm
