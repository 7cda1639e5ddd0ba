// The kernels' interface. kernels.cc is compiled once for each instruction set, and
// each copy offers the same table of functions.
#pragma once

#include <cstdint>

namespace wfm {

constexpr int kWindow = 4096;
constexpr int kPatch = 256;
constexpr int kPatches = kWindow / kPatch;

constexpr int kFastLevels = 9;  // time scales 1, 2, ... 256: described for each patch
constexpr int kSlowLevels = 4;  // time scales 512 ... 4096: described for each window
constexpr int kLevelFeatures = 7;
constexpr int kDelays = 12;  // lags that the model states in seconds
constexpr int kMemory = 16;  // windows that the context looks back over, this one included
constexpr int kReach = 4;    // blocks that a level looks back over

constexpr int kPatchFeatures = 84;
constexpr int kContextFeatures = 72;

// What the context remembers of an earlier window.
struct Trace {
    float delay_re[kDelays], delay_im[kDelays];
    float log_power, log_quietest, log_loudest;
    float neighbour, dc_step, flip, hop, swing;
};

// One block of a time scale: see levels.h.
template <class T>
struct Block {
    T re, im, size, energy;
};

// All that one window leaves for the next.
struct History {
    std::int64_t windows;  // since the last discontinuity
    float power, dc_re, dc_im;
    float last_patch[2 * kPatch], last_energy;               // normalised
    Block<float> tails[kFastLevels + kSlowLevels][kReach];  // each time scale's last blocks
    Trace traces[kMemory];
};

// One stream. Each ring holds `slots` windows and then a copy of its first slot, so that a
// window's worth can be read from any offset in one piece.
struct Stream {
    int lags[kDelays];  // in samples; 0 switches one off
    float rate_hint;    // 0 when the rate is unknown
    int slots;
    std::int16_t* ring_iq;
    float* ring_energy;  // of each patch
    History history;
};

struct Kernels {
    // The front ends take one window of interleaved I and Q, and return its power before normalisation:
    // 0 if it is silent or broken. `powers` gets the variance of each sixteenth of the window.

    // To kPatches x kPatchFeatures and kContextFeatures.
    float (*invariant)(Stream&, const float* iq, int valid, float* patches, float* context,
                      float* powers);
    // To two channels of `length`: each standardised, or `jointly` scaled with the mean left in.
    float (*raw)(const float* iq, int length, int valid, bool jointly, float* channels, float* powers);

    // The scanner's: bind_spectrogram.cc says what each does.
    float (*mean)(const float* iq, int count, float* out);
    void (*taper)(const float* iq, float offset_re, float offset_im, const float* weights, int count, float* out);
    void (*mean_power)(const float* spectra, int frames, int bins, float* power);
    void (*overlap_add)(const float* frames, int count, int half, float gain, bool turning, float* out);
};

namespace portable { extern const Kernels kernels; }  // NEON on Arm, SSE2 on x86
namespace avx2 { extern const Kernels kernels; }
namespace avx512 { extern const Kernels kernels; }

}  // namespace wfm
