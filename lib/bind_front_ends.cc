// The front ends, for core/front_ends.py.
#include <algorithm>
#include <array>
#include <mutex>
#include <utility>
#include <vector>

#include "module.h"

namespace wfm {
namespace {

constexpr int kLongestLag = 1 << 18;

// Runs kernel(window, iq, valid, powers) over runs of `run` windows, whose last ones
// hold `valid` samples. Returns each window's power, and the powers of its sixteenths.
template <class Kernel>
std::pair<Floats, Floats> each_window(const Samples& windows, int valid, py::ssize_t run, Kernel kernel) {
    const py::ssize_t count = windows.shape(0), length = windows.shape(1);
    if (valid < 1 || valid > length || run < 1) throw py::value_error("valid or run is out of range");
    const float* iq = reinterpret_cast<const float*>(windows.data());
    Floats power(count), powers({count, py::ssize_t{kPatches}});
    float *to_power = power.mutable_data(), *to_powers = powers.mutable_data();
    {
        const py::gil_scoped_release release;
        for (py::ssize_t w = 0; w < count; ++w)
            to_power[w] = kernel(w, iq + 2 * length * w, (w + 1) % run ? length : valid, to_powers + kPatches * w);
    }
    return {power, powers};
}

class Invariant {
public:
    Invariant(const std::array<int, kDelays>& lags, float rate_hint, const std::string& target)
        : kernels_(kernels_for(target)) {
        const auto [shortest, longest] = std::minmax_element(lags.begin(), lags.end());
        if (*shortest < 0 || *longest > kLongestLag) throw py::value_error("a lag is out of range");
        std::copy(lags.begin(), lags.end(), stream_.lags);
        stream_.rate_hint = rate_hint;
        stream_.slots = std::max(*longest, kWindow) / kWindow + 2;
        ring_iq_.resize(stream_.slots + 1), ring_energy_.resize((stream_.slots + 1) * kPatches);
        stream_.ring_iq = ring_iq_[0].iq, stream_.ring_energy = ring_energy_.data();
    }

    // With `independent`, each run starts a stream of its own.
    py::tuple describe(const Samples& windows, int valid, py::ssize_t run, bool independent) {
        if (windows.ndim() != 2 || windows.shape(1) != kWindow) throw py::value_error("windows must be (N, 4096)");
        Floats patches({windows.shape(0), py::ssize_t{kPatches}, py::ssize_t{kPatchFeatures}});
        Floats context({windows.shape(0), py::ssize_t{kContextFeatures}});
        float *to_patches = patches.mutable_data(), *to_context = context.mutable_data();
        const auto [power, powers] = each_window(windows, valid, run, [&](auto w, auto iq, int held, float* slices) {
            const std::lock_guard lock(mutex_);
            if (independent && w % run == 0) stream_.history = History{};
            return kernels_.invariant(stream_, iq, held, to_patches + kPatches * kPatchFeatures * w,
                                      to_context + kContextFeatures * w, slices);
        });
        return py::make_tuple(patches, context, power, powers);
    }

private:
    struct alignas(64) Slot { std::int16_t iq[2 * kWindow]; };

    const Kernels& kernels_;
    Stream stream_{};
    std::vector<Slot> ring_iq_;
    std::vector<float> ring_energy_;
    std::mutex mutex_;
};

py::tuple standardise(const Samples& windows, int valid, py::ssize_t run, bool jointly, const std::string& target) {
    const Kernels& kernels = kernels_for(target);
    const py::ssize_t length = windows.ndim() == 2 ? windows.shape(1) : 0;
    if (length < 16 || length % 16) throw py::value_error("windows must be (N, a multiple of 16)");
    Floats channels({windows.shape(0), py::ssize_t{2}, length});
    float* to_channels = channels.mutable_data();
    const auto [power, powers] = each_window(windows, valid, run, [&](auto w, auto iq, int held, float* slices) {
        return kernels.raw(iq, length, held, jointly, to_channels + 2 * length * w, slices);
    });
    return py::make_tuple(channels, power, powers);
}

}  // namespace

void bind_front_ends(py::module_& m) {
    m.attr("WINDOW") = kWindow;
    m.attr("PATCHES") = kPatches;
    m.attr("PATCH_FEATURES") = kPatchFeatures;
    m.attr("CONTEXT_FEATURES") = kContextFeatures;
    m.attr("MEMORY") = kMemory;
    m.attr("DELAYS") = kDelays;
    m.attr("LONGEST_LAG") = kLongestLag;
    m.def("standardise", &standardise);
    py::class_<Invariant>(m, "Invariant", py::module_local())
        .def(py::init<const std::array<int, kDelays>&, float, const std::string&>())
        .def("describe", &Invariant::describe);
}

}  // namespace wfm
