// The kernels on either side of the scanner's FFT, for detection/.
#include <algorithm>
#include <optional>

#include "module.h"

namespace wfm {
namespace {

using Frames = py::array_t<std::complex<float>, py::array::c_style>;

const float* values(const Samples& samples) { return reinterpret_cast<const float*>(samples.data()); }

float* values_of(Frames& frames) { return reinterpret_cast<float*>(frames.mutable_data()); }

// The GIL is let go only for work that outlasts the wait to get it back.
class Unlocked {
public:
    explicit Unlocked(py::ssize_t samples) {
        if (samples > 1 << 17) release_.emplace();
    }

private:
    std::optional<py::gil_scoped_release> release_;
};

// Each row's mean, and its power with the mean left in.
py::tuple moments(const Samples& rows, const std::string& target) {
    const Kernels& kernels = kernels_for(target);
    const py::ssize_t count = rows.shape(0), length = rows.shape(1);
    Frames means(count);
    Floats powers(count);
    for (py::ssize_t row = 0; row < count; ++row)
        powers.mutable_data()[row] = kernels.mean(values(rows) + 2 * row * length, length, values_of(means) + 2 * row);
    return py::make_tuple(means, powers);
}

// Fills `frames` with weighted samples, from sample `first` on and `step` apart. There are zeros past both ends.
void taper(const Samples& samples, const Given<float>& weights, py::ssize_t first, py::ssize_t step, Frames frames,
           const std::string& target) {
    const Kernels& kernels = kernels_for(target);
    const py::ssize_t count = frames.shape(0), size = frames.shape(1), total = samples.size();
    if (weights.size() != 2 * size) throw py::value_error("there must be a weight for each I and Q of a frame");
    float* out = values_of(frames);
    const Unlocked unlocked(count * size);
    for (py::ssize_t frame = 0; frame < count; ++frame, first += step, out += 2 * size) {
        const auto from = std::clamp<py::ssize_t>(-first, 0, size), to = std::clamp(total - first, from, size);
        std::fill(out, out + 2 * from, 0), std::fill(out + 2 * to, out + 2 * size, 0);
        if (from < to) kernels.taper(values(samples) + 2 * (first + from), weights.data() + 2 * from, to - from, out + 2 * from);
    }
}

// The power of each bin, as the mean over each `group` frames.
Floats mean_powers(const Samples& spectra, py::ssize_t group, const std::string& target) {
    const Kernels& kernels = kernels_for(target);
    if (group < 1) throw py::value_error("a group is at least one frame");
    const py::ssize_t rows = spectra.shape(0) / group, bins = spectra.shape(1);
    Floats power({rows, bins});
    float* const out = power.mutable_data();
    {
        const Unlocked unlocked(rows * group * bins);
        for (py::ssize_t row = 0; row < rows; ++row) kernels.mean_power(values(spectra) + 2 * row * group * bins, group, bins, out + row * bins);
    }
    return power;
}

// Adds frames that overlap by half, from the first one's centre to the last one's. Every other
// sample changes sign, which moves the middle of the band to 0 Hz; with `turning`, so does every other frame.
Frames overlap_add(const Samples& frames, float gain, bool turning, const std::string& target) {
    const Kernels& kernels = kernels_for(target);
    const py::ssize_t count = frames.shape(0), size = frames.shape(1);
    if (count < 1 || size % 2) throw py::value_error("frames must be (1 or more, an even number)");
    Frames samples((count - 1) * size / 2);
    kernels.overlap_add(values(frames), count, size / 2, gain, turning, values_of(samples));
    return samples;
}

}  // namespace

void bind_spectrogram(py::module_& m) {
    m.def("taper", &taper, py::arg(), py::arg(), py::arg(), py::arg(), py::arg().noconvert(), py::arg());
    m.def("moments", &moments);
    m.def("mean_powers", &mean_powers);
    m.def("overlap_add", &overlap_add);
}

}  // namespace wfm
