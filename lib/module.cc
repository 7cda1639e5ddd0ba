// The Python module around the kernels. It links to nothing of GNU Radio, and releases the GIL.
#include "module.h"

#include <utility>
#include <vector>

using namespace wfm;

namespace {

// What this processor can run, best first.
std::vector<std::pair<std::string, const Kernels*>> targets() {
    std::vector<std::pair<std::string, const Kernels*>> found;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        found.emplace_back("avx512", &avx512::kernels);
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) found.emplace_back("avx2", &avx2::kernels);
    found.emplace_back("sse2", &portable::kernels);
#elif defined(__aarch64__)
    found.emplace_back("neon", &portable::kernels);
#else
    found.emplace_back("portable", &portable::kernels);
#endif
    return found;
}

std::vector<std::string> target_names() {
    std::vector<std::string> names;
    for (const auto& target : targets()) names.push_back(target.first);
    return names;
}

}  // namespace

const Kernels& wfm::kernels_for(const std::string& name) {
    static const auto available = targets();
    for (const auto& target : available)
        if (target.first == name) return *target.second;
    throw py::value_error("this processor cannot run the " + name + " kernels");
}

PYBIND11_MODULE(_kernels, m) {
    m.def("targets", &target_names);
    bind_arrays(m);
    bind_front_ends(m);
    bind_spectrogram(m);
    bind_rings(m);
    bind_regions(m);
    bind_bursts(m);
    bind_series(m);
    bind_symbols(m);
    bind_sync(m);
}
