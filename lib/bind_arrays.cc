// Plain arithmetic on arrays, where numpy's calls or passes would cost more than the work.
#include <algorithm>
#include <cmath>
#include <type_traits>

#include "module.h"

namespace wfm {
namespace {

// Of each row.
Floats softmax(const Given<float>& logits, float temperature) {
    if (logits.ndim() != 2 || logits.shape(1) < 1) throw py::value_error("logits must be (N, 1 or more)");
    const py::ssize_t rows = logits.shape(0), columns = logits.shape(1);
    Floats result({rows, columns});
    for (py::ssize_t row = 0; row < rows; ++row) {
        const float *from = logits.data(row), most = *std::max_element(from, from + columns);
        float *to = result.mutable_data(row), sum = 0;
        for (py::ssize_t c = 0; c < columns; ++c) sum += to[c] = std::exp((from[c] - most) / temperature);
        for (py::ssize_t c = 0; c < columns; ++c) to[c] /= sum;
    }
    return result;
}

// A converter's steps as floats from -1 to 1. Unsigned ones have their zero half way up.
template <class Step>
Floats full_scale(const py::array_t<Step, py::array::c_style>& steps) {
    constexpr float half = 1u << (8 * sizeof(Step) - 1), zero = std::is_signed_v<Step> ? 0 : half;
    Floats values(steps.size());
    const Step *const from = steps.data(), *const end = from + steps.size();
    float* const to = values.mutable_data();
    {
        const py::gil_scoped_release release;
        std::transform(from, end, to, [](Step step) { return (step - zero) / half; });
    }
    return values;
}

template <class... Steps>
void bind_full_scale(py::module_& m) {
    (m.def("full_scale", &full_scale<Steps>, py::arg().noconvert()), ...);
}

}  // namespace

void bind_arrays(py::module_& m) {
    m.def("softmax", &softmax, py::arg("logits"), py::arg("temperature") = 1.0f);
    bind_full_scale<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t>(m);
}

}  // namespace wfm
