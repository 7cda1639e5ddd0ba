// The kernels on either side of the scanner's FFT, for detection/.
#include <algorithm>

#include "module.h"

namespace wfm {
namespace {

// Each row's mean, and its power with the mean left in.
py::tuple moments(const Samples& rows, const std::string& target) {
    const Kernels& kernels = kernels_for(target);
    const Index count = rows.shape(0), length = rows.shape(1);
    Exact<Complex> means(count);
    Floats powers(count);
    const float* const iq = interleaved(rows);
    float *const to_means = interleaved_out(means), *const to_powers = powers.mutable_data();
    compute(count * length, [&] {
        for (Index row = 0; row < count; ++row) to_powers[row] = kernels.mean(iq + 2 * row * length, length, to_means + 2 * row);
    });
    return py::make_tuple(means, powers);
}

// Fills `frames` with the samples less `offset`, times the weights, from sample `first` on and `step` apart.
// There are zeros past both ends.
void taper(const Samples& samples, Complex offset, const Given<float>& weights, Index first, Index step,
           Exact<Complex> frames, const std::string& target) {
    const Kernels& kernels = kernels_for(target);
    const Index count = frames.shape(0), size = frames.shape(1), total = samples.size();
    require(weights.size() == 2 * size, "there must be a weight for each I and Q of a frame");
    const float *const iq = interleaved(samples), *const window = weights.data();
    float* out = interleaved_out(frames);
    compute(count * size, [&] {
        for (Index frame = 0; frame < count; ++frame, first += step, out += 2 * size) {
            const Index from = std::clamp<Index>(-first, 0, size), to = std::clamp(total - first, from, size);
            std::fill(out, out + 2 * from, 0), std::fill(out + 2 * to, out + 2 * size, 0);
            if (from < to) kernels.taper(iq + 2 * (first + from), offset.real(), offset.imag(), window + 2 * from, to - from, out + 2 * from);
        }
    });
}

// Fills (rows, bins) `power` with the mean over each row of (rows, frames, bins) spectra, and (rows, groups) `coarse`
// with its sum over each group of bins.
void row_powers(const Samples& spectra, Exact<float> power, Exact<float> coarse, const std::string& target) {
    const Kernels& kernels = kernels_for(target);
    const Index rows = spectra.shape(0), frames = spectra.shape(1), bins = spectra.shape(2), groups = coarse.shape(1);
    require(frames && groups && power.size() == rows * bins && coarse.size() == rows * groups, "the shapes do not agree");
    const float* const from = interleaved(spectra);
    float *const cells = power.mutable_data(), *const sums = coarse.mutable_data();
    compute(rows * frames * bins, [&] {
        for (Index row = 0; row < rows; ++row) {
            kernels.mean_power(from + 2 * row * frames * bins, frames, bins, cells + row * bins);
            for (Index group = 0, width = bins / groups; group < groups; ++group) {
                float sum = 0;
#pragma omp simd reduction(+ : sum)
                for (Index bin = 0; bin < width; ++bin) sum += cells[row * bins + group * width + bin];
                sums[row * groups + group] = sum;
            }
        }
    });
}

// Adds frames that overlap by half, from the first one's centre to the last one's. Every other
// sample changes sign, which moves the middle of the band to 0 Hz; with `turning`, so does every other frame.
Exact<Complex> overlap_add(const Samples& frames, float gain, bool turning, const std::string& target) {
    const Kernels& kernels = kernels_for(target);
    const Index count = frames.shape(0), size = frames.shape(1);
    require(count > 0 && size % 2 == 0, "frames must be (1 or more, an even number)");
    Exact<Complex> samples((count - 1) * size / 2);
    const float* const from = interleaved(frames);
    float* const to = interleaved_out(samples);
    compute(count * size / 2, [&] { kernels.overlap_add(from, count, size / 2, gain, turning, to); });
    return samples;
}

// Replaces the chosen (rows, bins) `cells` of (rows, frames, bins) with the `noise`, repeated, times each bin's level.
void fill_cells(Exact<Complex> frames, const Given<bool>& cells, const Given<float>& levels, const Samples& noise) {
    const Index rows = frames.shape(0), each = frames.shape(1), bins = frames.shape(2), period = noise.size() - bins;
    require(cells.size() == rows * bins && levels.size() == bins && period > bins, "the shapes do not agree");
    const auto* const chosen = reinterpret_cast<const std::uint8_t*>(cells.data());
    const float *const level = levels.data(), *const source = interleaved(noise);
    float* const out = interleaved_out(frames);
    compute(rows * each * bins, [&] {
        for (Index frame = 0, next = 0; frame < rows * each; ++frame, next += next + bins < period ? bins : bins - period) {
            const std::uint8_t* const is_chosen = chosen + frame / each * bins;
            const float* const from = source + 2 * next;
            float* const to = out + 2 * frame * bins;
#pragma omp simd
            for (Index b = 0; b < bins; ++b) {
                const float re = from[2 * b] * level[b], im = from[2 * b + 1] * level[b], old_re = to[2 * b], old_im = to[2 * b + 1];
                to[2 * b] = is_chosen[b] ? re : old_re, to[2 * b + 1] = is_chosen[b] ? im : old_im;
            }
        }
    });
}

}  // namespace

void bind_spectrogram(py::module_& m) {
    const auto in = py::arg(), out = py::arg().noconvert();
    m.def("moments", &moments);
    m.def("taper", &taper, in, in, in, in, in, out, in);
    m.def("row_powers", &row_powers, in, out, out, in);
    m.def("overlap_add", &overlap_add);
    m.def("fill_cells", &fill_cells, out, in, in, in);
}

}  // namespace wfm
