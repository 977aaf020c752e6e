#pragma once

#include <ostream>

#include "model/calibration.h"

namespace warpscope::render {

void print_calibration(std::ostream& out, const Calibration& calibration);
void write_calibration_json(std::ostream& out, const std::vector<Calibration>& calibrations);

}  // namespace warpscope::render
