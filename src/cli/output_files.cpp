#include "cli/output_files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <climits>
#include <fstream>

#include "api/reports.h"
#include "render/html/html.h"
#include "render/json/trace.h"
#include "render/text/folded.h"
#include "report/report.h"

namespace warpscope::cli {
namespace {
namespace fs = std::filesystem;

bool is_there(const fs::path& path) { return access(path.c_str(), F_OK) == 0; }

// Such as /dev/stdout or a pipe, which is written in place.
bool is_stream(const fs::path& path) { return is_there(path) && is_other(status(path)); }

void check_writable(const fs::path& path, const std::string& option) {
  const fs::path folder = absolute(path).parent_path();
  if (is_there(path) && is_directory(path))
    throw UsageError(fmt::format("--{}: {} is a folder. Name a file", option, path.string()));
  // Permissions alone do not tell: root may not write to /proc, nor anyone to a full or read-only disk.
  std::string test_name = folder / ".warpscope-XXXXXX";
  errno = ENAMETOOLONG;
  if (path.filename().string().size() > NAME_MAX || !FileDescriptor(mkstemp(test_name.data())) ||
      unlink(test_name.c_str()) != 0) {
    throw UsageError(fmt::format("--{}: cannot write {}: {}. Choose a folder that exists and that you may write to",
                                 option, path.string(), system_reason()));
  }
}

}  // namespace
void check_not_an_input(const fs::path& path, const std::string& option, const OutputNames& names) {
  std::error_code ignored;
  if (std::ranges::any_of(names.inputs, [&](const fs::path& input) { return equivalent(path, input, ignored); })) {
    throw UsageError(fmt::format("--{}: {} is also an input, and inputs are never changed. Choose another name", option,
                                 path.string()));
  }
}

void check_not_a_report(const fs::path& path, const std::string& option) {
  if (is_there(path) && (path.extension() == report::kExtension || path.extension() == report::kForeignExtension)) {
    throw UsageError(fmt::format("--{}: {} is a report. Choose another name", option, path.string()));
  }
  if (is_there(path) && path.extension() == kCaptureExtension)
    throw UsageError(fmt::format("--{}: {} is a capture. Choose another name", option, path.string()));
}

OutputFiles::OutputFiles(const OutputNames& names, api::Observer& observer)
    : observer_(observer), overwrite_(names.overwrite) {
  if (names.log != "stdout" && names.log != "stderr") reserved_.insert(fs::absolute(names.log).lexically_normal());
  std::string report = names.report;
  if (report.ends_with(report::kForeignExtension)) {
    observer.warning(report + " will hold warpscope's own format, which NVIDIA's tools cannot open");
  } else if (!report.empty() && !report.ends_with(report::kExtension)) {
    report += report::kExtension;
  }
  reserve(Output::kReport, report, "export", names);
  const bool lacks_extension = !names.capture.empty() && !names.capture.ends_with(kCaptureExtension);
  reserve(Output::kCapture, names.capture + (lacks_extension ? kCaptureExtension : ""), "export", names);
  reserve(Output::kHtml, names.html, "html", names);
  reserve(Output::kTrace, names.trace, "trace", names);
  reserve(Output::kFolded, names.folded, "folded", names);
}

void OutputFiles::reserve(Output output, const std::string& name, const std::string& option, const OutputNames& names) {
  if (name.empty()) return;
  const NamePattern& pattern = patterns_.try_emplace(output, name, option).first->second;
  const fs::path path = pattern.expand();
  if (output != Output::kReport && is_stream(path)) return;
  if (!reserved_.insert(absolute(path).lexically_normal()).second) {
    throw UsageError(fmt::format("--{}: {} is the name of another output too. Choose another", option, path.string()));
  }
  const bool folder_is_unknown =
      !pattern.childrens_variables().empty() && path.parent_path().string().find("unset") != std::string::npos;
  if (!folder_is_unknown) check_writable(path, option);
  for (const fs::path& existing : pattern.existing()) {
    check_not_an_input(existing, option, names);
    if (output != Output::kReport && output != Output::kCapture) check_not_a_report(existing, option);
    if (!overwrite_) {
      throw UsageError(
          fmt::format("--{}: {} exists. Add -f to replace it, or choose another name", option, existing.string()));
    }
  }
}

std::vector<std::string> OutputFiles::childrens_variables() const {
  std::vector<std::string> names;
  for (const auto& [output, pattern] : patterns_)
    std::ranges::copy(pattern.childrens_variables(), std::back_inserter(names));
  return names;
}

// Another rank may have taken the name since it was checked, and so may an earlier capture.
std::optional<fs::path> OutputFiles::write_as(Output output, const Variables& variables, const Writer& write) {
  if (!patterns_.contains(output)) return std::nullopt;
  const fs::path wanted = patterns_.at(output).expand(variables);
  const bool is_first_of_name = written_.insert(wanted).second;
  try {
    if (wanted.has_parent_path()) create_directories(wanted.parent_path());
    const fs::path path = write(wanted, overwrite_ && is_first_of_name ? IfTaken::kReplace : IfTaken::kNumber);
    observer_.status(fmt::format("{}: {}", output == Output::kReport ? "Report" : "Wrote", path.string()));
    return path;
  } catch (const std::exception& error) {
    observer_.error(error.what());
    failed_ = true;
    return std::nullopt;
  }
}

std::optional<fs::path> OutputFiles::write_report(const Profile& profile, const Variables& variables) {
  return write_as(Output::kReport, variables,
                  [&](const fs::path& path, IfTaken if_taken) { return api::save_report(profile, path, if_taken); });
}

void OutputFiles::write_capture(const rerun::PackedCapture& capture, const Variables& variables) {
  write_as(Output::kCapture, variables,
           [&](const fs::path& path, IfTaken if_taken) { return capture.write(path, if_taken); });
}

void OutputFiles::write_text(Output output, const Variables& variables,
                             const std::function<void(std::ostream&)>& write) {
  const auto fill = [&](const fs::path& draft) {
    std::ofstream file(draft);
    write(file);
    if (!file.flush()) throw Error(system_reason());
    if (output == Output::kFolded && file.tellp() == 0)
      observer_.warning(
          "--folded has no stacks, since no launch has PC samples. Add --group-by line for GPU time, or collect with "
          "--set detailed");
  };
  write_as(output, variables, [&](const fs::path& path, IfTaken if_taken) {
    if (!is_stream(path)) return publish_file(path, if_taken, fill);
    fill(path);
    return path;
  });
}

void write_views(const Analyzer& analyzer, const Command& command, OutputFiles& files, const Variables& variables) {
  const Profile& profile = analyzer.profile();
  files.write_text(Output::kHtml, variables, [&](std::ostream& out) { render::write_html(out, analyzer); });
  files.write_text(Output::kTrace, variables, [&](std::ostream& out) { render::write_trace(out, profile); });
  files.write_text(Output::kFolded, variables,
                   [&](std::ostream& out) { render::write_folded(out, profile, command.page.group_by); });
}

}  // namespace warpscope::cli
