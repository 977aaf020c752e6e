#pragma once

#include "analysis/changes/step_advice.h"
#include "analysis/totals/call_tree.h"
#include "render/json/json.h"

namespace warpscope::render {

// A stack from the user's own frame outwards, or all of it if it has none of theirs.
Json stack_json(const CallSite& site);

// Adds "step", "lines" and "changes", if the report has a step.
void add_step_json(Json& head, const Analyzer& analyzer);

Json tree_json(const CallTree& tree);

// The keys `cause` and `activity` of some idle time.
Json cause_json(const Profile& profile, IdleCause cause, CallSiteId site);

// With `file`, `line`, `function` and `path`, which are null for no frame.
Json frame_json(const Frame* frame);
Json change_json(const Change& change);

}  // namespace warpscope::render
