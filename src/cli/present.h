#pragma once

#include "cli/output_files.h"

namespace warpscope::cli {

// Reads a report and applies the launch filters of the command line. Throws UsageError.
Profile load_report(const std::string& name, const Arguments& arguments, Console& console);

// Whether the command line asks for a page, as against leaving the choice to us.
bool asks_for_page(const Arguments& arguments);

// Prints a profile and writes the files that are made from it. Returns false if one could not be written.
bool present(const Profile& profile, const Arguments& arguments, Console& console, OutputFiles& files, bool prints,
             const Variables& variables = {});

}  // namespace warpscope::cli
