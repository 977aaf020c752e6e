#pragma once

#include "model/profile.h"

namespace warpscope {

// Points each launch that a run passed over to its stand-in: a measured launch of the same code, shape and operator
// shapes, whose time is close to its own. No value is copied. Where measuring such launches failed, it gets their
// reason.
void assign_stand_ins(Profile& profile);

// Whether the run measured one launch of each kind, and passed over others.
bool is_measured_by_kind(const Profile& profile);

}  // namespace warpscope
