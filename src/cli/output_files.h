#pragma once

#include <set>

#include "cli/command.h"
#include "cli/name_pattern.h"

namespace warpscope::cli {

// These throw UsageError, naming the option.
void check_not_an_input(const std::filesystem::path& path, const std::string& option, const OutputNames& names);
// Only -o may replace a report or a capture.
void check_not_a_report(const std::filesystem::path& path, const std::string& option);

enum class Output : std::uint8_t { kReport, kHtml, kTrace, kFolded, kCapture };

// The files that -o, --html, --trace and --folded ask for.
class OutputFiles {
 public:
  // Throws UsageError if one exists or cannot be written.
  OutputFiles(const OutputNames& names, api::Observer& observer);

  [[nodiscard]] bool wants_any() const { return !patterns_.empty(); }
  // Whether any file is wanted that is made from the report.
  [[nodiscard]] bool wants_views() const { return patterns_.size() > patterns_.count(Output::kReport); }
  [[nodiscard]] std::vector<std::string> childrens_variables() const;

  // These do nothing for a file that is not wanted. A failure is told to the observer, so that the other files are
  // still written. A second file for the same name gets a number.
  std::optional<std::filesystem::path> write_report(const Profile& profile, const Variables& variables);
  void write_capture(const rerun::PackedCapture& capture, const Variables& variables);
  void write_text(Output output, const Variables& variables, const std::function<void(std::ostream&)>& write);
  // 1 if a file could not be written.
  [[nodiscard]] int exit_status() const { return failed_ ? 1 : 0; }

 private:
  using Writer = std::function<std::filesystem::path(const std::filesystem::path&, IfTaken)>;

  void reserve(Output output, const std::string& name, const std::string& option, const OutputNames& names);
  std::optional<std::filesystem::path> write_as(Output output, const Variables& variables, const Writer& write);

  api::Observer& observer_;
  bool overwrite_;
  bool failed_ = false;
  std::map<Output, NamePattern> patterns_;
  std::set<std::filesystem::path> reserved_;
  std::set<std::filesystem::path> written_;
};

// Writes those of the files that are made from a profile.
void write_views(const Analyzer& analyzer, const Command& command, OutputFiles& files, const Variables& variables = {});

}  // namespace warpscope::cli
