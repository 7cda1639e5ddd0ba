// What the parts of the Python module share.
#pragma once

#include <pybind11/complex.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <complex>
#include <optional>
#include <string>
#include <vector>

#include "kernels.h"

namespace wfm {

namespace py = pybind11;

// An input, which is converted if it has another type or layout.
template <class T>
using Given = py::array_t<T, py::array::c_style | py::array::forcecast>;
// An output, or an input that is never converted.
template <class T>
using Exact = py::array_t<T, py::array::c_style>;

using Complex = std::complex<float>;
using Index = py::ssize_t;
using Samples = Given<Complex>;
using Floats = py::array_t<float>;

inline const float* interleaved(const Samples& samples) { return reinterpret_cast<const float*>(samples.data()); }

inline float* interleaved_out(Exact<Complex>& samples) { return reinterpret_cast<float*>(samples.mutable_data()); }

inline float power_of(const float* iq, Index i) { return iq[2 * i] * iq[2 * i] + iq[2 * i + 1] * iq[2 * i + 1]; }

inline std::vector<Index> shape_of(const py::array& array) { return {array.shape(), array.shape() + array.ndim()}; }

// Raises a ValueError in Python.
inline void require(bool condition, const char* message) {
    if (!condition) throw py::value_error(message);
}

#if defined(__x86_64__)
template <class Work>
__attribute__((flatten, target("avx2"))) auto with_avx2(Work& work) { return work(); }
#endif

// Runs `work`, which must not touch Python, in a copy for AVX2 where the processor has that. The GIL
// is let go only for so many `values` that the work outlasts the wait to get it back.
template <class Work>
auto compute(Index values, Work work) {
    std::optional<py::gil_scoped_release> release;
    if (values >= 1 << 16) release.emplace();
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2")) return with_avx2(work);
#endif
    return work();
}

const Kernels& kernels_for(const std::string& target);

void bind_arrays(py::module_& module);
void bind_front_ends(py::module_& module);
void bind_spectrogram(py::module_& module);
void bind_rings(py::module_& module);
void bind_regions(py::module_& module);
void bind_bursts(py::module_& module);
void bind_series(py::module_& module);
void bind_symbols(py::module_& module);
void bind_sync(py::module_& module);

}  // namespace wfm
