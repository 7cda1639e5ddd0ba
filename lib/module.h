// What the parts of the Python module share.
#pragma once

#include <pybind11/complex.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <complex>
#include <string>

#include "kernels.h"

namespace wfm {

namespace py = pybind11;

// An input, which is converted if it has another type or layout.
template <class T>
using Given = py::array_t<T, py::array::c_style | py::array::forcecast>;
using Samples = Given<std::complex<float>>;
using Floats = py::array_t<float>;

const Kernels& kernels_for(const std::string& target);

void bind_arrays(py::module_& module);
void bind_front_ends(py::module_& module);
void bind_spectrogram(py::module_& module);
void bind_regions(py::module_& module);
void bind_series(py::module_& module);

}  // namespace wfm
