// Compiled once for each instruction set, which WFM_TARGET names.
#include <initializer_list>

#include "invariant.h"
#include "normalise.h"
#include "spectrum.h"

const wfm::Kernels wfm::WFM_TARGET::kernels{::invariant, ::raw, ::mean, ::taper, ::mean_power, ::overlap_add};
