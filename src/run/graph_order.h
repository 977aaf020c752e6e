#pragma once

#include "model/records.h"

namespace warpscope::run {

// A graph lists its nodes in any order that its edges allow, but a step's work can only depend on earlier calls. So
// this puts the nodes of each of the step's graph launches in the order that they ran in.
void sort_graph_nodes(record::StepFound& found);

}  // namespace warpscope::run
