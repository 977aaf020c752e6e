#pragma once

#include "cli/console.h"

// One function for each thing that the command does. Each returns the exit status.
namespace warpscope::cli {

// Runs a program: the main job, `survey` and `sample`.
int run_program(const Arguments& arguments, Console& console);
int show_report(const Arguments& arguments, Console& console);
int diff_reports(const Arguments& arguments, Console& console);
int merge_reports(const Arguments& arguments, Console& console);
int calibrate(const Arguments& arguments, Console& console);
int doctor(const Arguments& arguments, Console& console);
// Answers --list-sets and its like. Returns false if none was asked.
bool answer_question(const Arguments& arguments, Console& console);

}  // namespace warpscope::cli
