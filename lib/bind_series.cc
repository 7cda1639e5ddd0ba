// One pass over a series, for measuring/, where numpy would take several.
#include <algorithm>
#include <cmath>
#include <vector>

#include "module.h"

namespace wfm {
namespace {

template <class T>
using Series = py::array_t<T, py::array::c_style>;

// The mean of each `length` values in a row. `Sum` is the same type in double precision.
template <class T, class Sum>
Series<T> moving_mean(const Series<T>& values, py::ssize_t length) {
    if (length < 1) throw py::value_error("a mean is over at least one value");
    Series<T> means(std::max<py::ssize_t>(values.size() - length + 1, 0));
    const T* const from = values.data();
    T* const to = means.mutable_data();
    const double weight = 1.0 / length;
    Sum sum{};
    for (py::ssize_t i = 0; i < std::min(length, values.size()); ++i) sum += Sum(from[i]);
    for (py::ssize_t i = 0, count = means.size(); i < count; ++i) {
        to[i] = T(sum * weight);
        if (i + 1 < count) sum += Sum(from[i + length]) - Sum(from[i]);
    }
    return means;
}

// Linear interpolation at positions that count the values. Past either end it is that end's value.
template <class T, class Sum>
Series<Sum> interpolated(const Series<T>& values, const Given<double>& positions) {
    const py::ssize_t last = values.size() - 1;
    if (last < 0) throw py::value_error("there are no values");
    Series<Sum> result(std::vector<py::ssize_t>(positions.shape(), positions.shape() + positions.ndim()));
    const T* const from = values.data();
    std::transform(positions.data(), positions.data() + positions.size(), result.mutable_data(), [=](double position) {
        position = position > 0 ? std::min(position, double(last)) : 0;  // NaN too
        const py::ssize_t before = position;
        return Sum(from[before]) + (Sum(from[std::min(before + 1, last)]) - Sum(from[before])) * (position - before);
    });
    return result;
}

template <class T, class Sum>
void bind_type(py::module_& m) {
    m.def("moving_mean", &moving_mean<T, Sum>);
    m.def("interpolated", &interpolated<T, Sum>);
}

// The values that lie these shares of the way from the least to the most.
std::vector<double> ranked(const Given<double>& values, const std::vector<double>& shares) {
    if (!values.size()) throw py::value_error("there are no values");
    std::vector<double> some(values.size()), found;
    std::transform(values.data(), values.data() + values.size(), some.begin(), [](double value) { return std::isnan(value) ? HUGE_VAL : value; });
    auto first = some.begin();
    for (const double share : shares) {
        const auto place = some.begin() + py::ssize_t(std::clamp(share, 0.0, 1.0) * (some.size() - 1));
        std::nth_element(place < first ? some.begin() : first, place, some.end());
        found.push_back(*(first = place));
    }
    return found;
}

// The angle in radians from each sample to the next, within 2e-5. The polynomial is 4.4.47 of Abramowitz and Stegun.
Floats phase_steps(const Samples& samples) {
    Floats steps(std::max<py::ssize_t>(samples.size() - 1, 0));
    const float* const z = reinterpret_cast<const float*>(samples.data());
    float* const to = steps.mutable_data();
    const py::ssize_t count = steps.size();
#pragma omp simd
    for (py::ssize_t i = 0; i < count; ++i) {
        const float x = z[2 * i + 2] * z[2 * i] + z[2 * i + 3] * z[2 * i + 1], y = z[2 * i + 3] * z[2 * i] - z[2 * i + 2] * z[2 * i + 1];
        const float a = std::abs(x), b = std::abs(y), t = (a < b ? a : b) / ((a < b ? b : a) + 1e-37f), s = t * t;
        float angle = t * (0.9998660f + s * (-0.3302995f + s * (0.1801410f + s * (-0.0851330f + s * 0.0208351f))));
        angle = b > a ? 1.5707963f - angle : angle;
        to[i] = std::copysign(x < 0 ? 3.1415927f - angle : angle, y);
    }
    return steps;
}

// The sum of the weights times the values from each place on, where all of them fit.
Floats correlated(const Given<float>& values, const Given<float>& weights) {
    const py::ssize_t length = weights.size(), count = std::max<py::ssize_t>(values.size() - length + 1, 0);
    Floats sums(count);
    constexpr py::ssize_t kCached = 1024;
    for (py::ssize_t first = 0; first < count; first += kCached) {
        float* const to = sums.mutable_data() + first;
        const py::ssize_t size = std::min(kCached, count - first);
        std::fill_n(to, size, 0.0f);
        for (py::ssize_t k = 0; k < length; ++k) {
            const float weight = weights.data()[k], *const from = values.data() + first + k;
#pragma omp simd
            for (py::ssize_t i = 0; i < size; ++i) to[i] += weight * from[i];
        }
    }
    return sums;
}

// Evenly spaced levels, fitted by turns from a guess at the `outer` one. It returns the mean distance of the values
// from their levels, the outer level, and each value's level from 0 up.
std::tuple<double, double, Series<double>> fit_levels(const Given<double>& values, int levels, double outer) {
    const py::ssize_t count = values.size();
    if (levels < 2 || !count) throw py::value_error("it takes values, and two levels or more");
    Series<double> result(count);
    const double* const from = values.data();
    double *const steps = result.mutable_data(), centre = 0, distance = 0;
    const auto ideal = [=](double step) { return 2 * step / (levels - 1) - 1; };
    for (int turn = 0; turn < 3; ++turn) {
        const double scale = (levels - 1) / (2 * outer);
        double x = 0, y = 0, xx = 0, xy = 0;
        for (py::ssize_t i = 0; i < count; ++i) {
            const double place = (from[i] - centre) * scale + levels / 2.0;
            const double level = ideal(steps[i] = place > 0 ? int(std::min(place, levels - 1.0)) : 0);
            x += level, y += from[i], xx += level * level, xy += level * from[i];
        }
        const double spread = xx - x * x / count, slope = spread > 1e-6 ? (xy - x * y / count) / spread : 0;
        outer = slope ? slope : 1, centre = (y - outer * x) / count;
    }
    for (py::ssize_t i = 0; i < count; ++i) distance += std::abs(from[i] - centre - outer * ideal(steps[i]));
    return {distance / count, outer, result};
}

}  // namespace

void bind_series(py::module_& m) {
    bind_type<double, double>(m);
    bind_type<float, double>(m);
    bind_type<std::complex<double>, std::complex<double>>(m);
    bind_type<std::complex<float>, std::complex<double>>(m);
    m.def("fit_levels", &fit_levels);
    m.def("ranked", &ranked);
    m.def("phase_steps", &phase_steps);
    m.def("correlated", &correlated);
}

}  // namespace wfm
