// Windows on standard input to both front ends' values on standard output. See arm_check.py.
#include <cstdio>
#include <cstdlib>

#include "../lib/kernels.h"

using namespace wfm;

constexpr int kSlots = 8;
std::int16_t ring_iq[(kSlots + 1) * 2 * kWindow];
float ring_energy[(kSlots + 1) * kPatches];
float iq[2 * kWindow], powers[kPatches];
struct {
    float patches[kPatches * kPatchFeatures], context[kContextFeatures], channels[2 * kWindow];
} out;

int main(int, char** arguments) {
    Stream stream{{}, std::strtof(arguments[1], nullptr), kSlots, ring_iq, ring_energy, {}};
    for (int d = 0; d < kDelays; ++d) stream.lags[d] = std::atoi(arguments[2 + d]);
    while (std::fread(iq, sizeof iq, 1, stdin)) {
        portable::kernels.invariant(stream, iq, kWindow, out.patches, out.context, powers);
        portable::kernels.raw(iq, kWindow, kWindow, false, out.channels, powers);
        std::fwrite(&out, sizeof out, 1, stdout);
    }
}
