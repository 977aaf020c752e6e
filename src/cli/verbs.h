#pragma once

#include "cli/console.h"

// One function for each thing that the command does. Each returns the exit status.
namespace warpscope::cli {

// The main job, `survey` and `sample`.
int run_program(const Command& command, Console& console);
int show_live(const Command& command, Console& console);
int try_changes(const Command& command, Console& console);
int show_report(const Command& command, Console& console);
int diff_reports(const Command& command, Console& console);
int merge_reports(const Command& command, Console& console);
int capture_launch(const Command& command, Console& console);
int rerun_capture(const Command& command, Console& console);
int calibrate(const Command& command, Console& console);
int doctor(const Command& command, Console& console);
// --list-sets and its like.
int answer_questions(const Command& command, Console& console);

}  // namespace warpscope::cli
