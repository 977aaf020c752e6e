#pragma once

#include "model/profile.h"

namespace warpscope {

// A configuration that an autotuner tried.
struct Candidate {
  const Launch* launch = nullptr;  // Its first.
  double time_ns = 0;
  bool is_used = false;  // The program went on to launch it.
};

// By kernel, and then the fastest first. It points into the profile.
std::vector<Candidate> candidates_of(const Profile& profile);

}  // namespace warpscope
