// Reading a box of the spectrogram, for detection/spectrogram.py. Rows wrap around the ring, and bins around the band.
#include <algorithm>
#include <cstring>

#include "module.h"

namespace wfm {
namespace {

constexpr Index kAhead = 16;  // lines that are fetched early: a narrow box has each one in another page

// `lines` lines from `first` on, and `width` bins from `low` on, of an array whose last axis is the bins.
template <class T>
class RingBox {
public:
    const Index lines, width;

    RingBox(const Given<T>& ring, Index first, Index lines, Index low, Index width)
        : lines(std::max<Index>(lines, 0)), width(std::max<Index>(width, 0)), cells_(ring.data()), bins_(ring.shape(ring.ndim() - 1)) {
        require(ring.size() && first >= 0 && width <= bins_, "the box must start at row 0 or later, and fit the band");
        held_ = ring.size() / bins_, first_ = first % held_, low_ = (low % bins_ + bins_) % bins_;
    }

    // Calls visit(line, bin, cells, count) for each stretch that lies in one piece. Both count from the box's corner.
    template <class Visit>
    void each(Visit visit) const {
        const Index inside = std::min(width, bins_ - low_), fetched = std::min<Index>(inside, 256 / sizeof(T));
        for (Index line = 0, at = first_; line < lines; ++line, at = at + 1 < held_ ? at + 1 : 0) {
            const T* const row = cells_ + at * bins_;
            if (at + kAhead < held_ && line + kAhead < lines) {
                for (Index bin = 0; bin < fetched; bin += 64 / sizeof(T)) __builtin_prefetch(row + kAhead * bins_ + low_ + bin);
                __builtin_prefetch(row + kAhead * bins_ + low_ + fetched - 1);
            }
            visit(line, 0, row + low_, inside);
            if (inside < width) visit(line, inside, row, width - inside);
        }
    }

private:
    const T* const cells_;
    const Index bins_;
    Index held_, first_, low_;
};

// The box of a (rows, frames, bins) ring, at bin `place` of frames that have `size` bins and are otherwise 0.
Exact<Complex> copied_frames(const Samples& ring, Index first, Index rows, Index low, Index width, Index size, Index place) {
    const Index each = ring.shape(1);
    const RingBox<Complex> box(ring, first * each, rows * each, low, width);
    require(place >= 0 && place + box.width <= size, "the box does not fit the frames");
    Exact<Complex> frames({box.lines / each, each, size});
    Complex* const out = frames.mutable_data();
    compute(box.lines * (size + 16), [&] {
        if (box.width < size) std::fill_n(out, box.lines * size, 0);
        box.each([&](Index line, Index bin, const Complex* cells, Index count) {
            std::memcpy(out + line * size + place + bin, cells, count * sizeof(Complex));
        });
    });
    return frames;
}

// The mean of each bin and the sum of each row, in a box of a (rows, bins) ring. The `hidden` cells count as the `floor`.
py::tuple box_sums(const Given<float>& ring, Index first, Index rows, Index low, Index width,
                   const std::optional<Given<bool>>& hidden, const std::optional<Given<float>>& floor) {
    const RingBox<float> box(ring, first, rows, low, width);
    require(!hidden || (floor && hidden->size() == box.lines * box.width && floor->size() == box.width), "the shapes do not agree");
    Floats spectrum(box.width), profile(box.lines);
    float *const means = spectrum.mutable_data(), *const sums = profile.mutable_data();
    const auto* const mask = hidden ? reinterpret_cast<const std::uint8_t*>(hidden->data()) : nullptr;
    const float* const noise = hidden ? floor->data() : nullptr;
    compute(box.lines * (box.width + 16) / 2, [&] {
        std::fill_n(means, box.width, 0), std::fill_n(sums, box.lines, 0);
        box.each([&](Index line, Index bin, const float* cells, Index count) {
            float sum = 0;
            if (mask) {
#pragma omp simd reduction(+ : sum)
                for (Index i = 0; i < count; ++i) {
                    const float own = cells[i], other = noise[bin + i], cell = mask[line * box.width + bin + i] ? other : own;
                    means[bin + i] += cell, sum += cell;
                }
            } else {
#pragma omp simd reduction(+ : sum)
                for (Index i = 0; i < count; ++i) means[bin + i] += cells[i], sum += cells[i];
            }
            sums[line] += sum;
        });
        for (Index bin = 0; bin < box.width; ++bin) means[bin] /= box.lines;
    });
    return py::make_tuple(spectrum, profile);
}

}  // namespace

void bind_rings(py::module_& m) {
    m.def("copied_frames", &copied_frames);
    m.def("box_sums", &box_sums);
}

}  // namespace wfm
