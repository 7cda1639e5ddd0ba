// Windows on standard input to every kernel's values on standard output. See arm_check.py.
#include <cstdio>
#include <cstdlib>

#include "../lib/kernels.h"

using namespace wfm;

constexpr int kSlots = 8, kBins = 256, kFrames = kWindow / kBins;
std::int16_t ring_iq[(kSlots + 1) * 2 * kWindow];
float ring_energy[(kSlots + 1) * kPatches];
float iq[2 * kWindow], powers[kPatches];
struct {
    float patches[kPatches * kPatchFeatures], context[kContextFeatures], channels[2 * kWindow];
    float mean[2], tapered[2 * kWindow], added[(kFrames - 1) * kBins], total, power[kWindow];
} out;

int main(int, char** arguments) {
    Stream stream{{}, std::strtof(arguments[1], nullptr), kSlots, ring_iq, ring_energy, {}};
    for (int d = 0; d < kDelays; ++d) stream.lags[d] = std::atoi(arguments[2 + d]);
    while (std::fread(iq, sizeof iq, 1, stdin)) {
        portable::kernels.invariant(stream, iq, kWindow, out.patches, out.context, powers);
        portable::kernels.raw(iq, kWindow, kWindow, false, out.channels, powers);
        out.total = portable::kernels.mean(iq, kWindow, out.mean);
        portable::kernels.taper(iq, 0, 1, iq, kWindow, out.tapered);
        portable::kernels.overlap_add(iq, kFrames, kBins / 2, 1, true, out.added);
        portable::kernels.mean_power(iq, 1, kWindow, out.power);
        std::fwrite(&out, sizeof out, 1, stdout);
    }
}
