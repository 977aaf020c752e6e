#pragma once

#include "analysis/rules/evidence.h"

namespace warpscope {

// What a change takes away from a kernel.
struct Fix {
  std::map<Unit, double> relief;  // The share of each unit's work.
  double warp_time = 0;           // The share of the time that the warps spend, in waiting or in issuing.
  bool frees_bus = false;
};

// The share of the duration that a change saves. A kernel lasts as long as its warps do, and no less than its busiest
// unit needs for the work that is left. The time that any launch takes stays.
double gain_from(const Evidence& evidence, const Fix& fix);

// Fills in that gain, and the units whose work is largely waste.
Finding with_gain(Finding finding, const Evidence& evidence, const Fix& fix);

// The same share of the work of each of these units.
std::map<Unit, double> relief_of(std::initializer_list<Unit> units, double share);

// The share of the warps' time that depends on the path to global memory, on shared memory, or on issuing
// instructions. Without stalls, it is how near the units on that path are to their limit.
double exposure_to_global(const Evidence& evidence);
double exposure_to_shared(const Evidence& evidence);
double exposure_to_arithmetic(const Evidence& evidence);

}  // namespace warpscope
