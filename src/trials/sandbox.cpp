#include "trials/sandbox.h"

#include <fmt/format.h>

#include <csignal>
#include <fstream>

#include "base/error.h"
#include "sandbox/protocol.h"

namespace warpscope::trials {
namespace {
using namespace std::chrono_literals;

constexpr const char* kOutputFile = "output";

// Experiment trackers would otherwise show each trial as a run, or wait for a server that they cannot reach.
const std::map<std::string, std::string> kTrackersOff = {
    {"WANDB_MODE", "disabled"},       {"COMET_START_ONLINE", "0"},  {"NEPTUNE_MODE", "debug"},
    {"CLEARML_OFFLINE_MODE", "1"},    {"SWANLAB_MODE", "disabled"}, {"MLFLOW_TRACKING_URI", ""},
    {"HF_HUB_DISABLE_TELEMETRY", "1"}};
}  // namespace

Sandbox::Sandbox(std::filesystem::path program, bool allows_network)
    : program_(std::move(program)), allows_network_(allows_network) {
  // A file server that has gone away can hold up a mount for ever.
  const Clock::time_point deadline = Clock::now() + 1min;
  const std::optional<Ending> ending = run({}, [&] { return Clock::now() > deadline; });
  if (ending && ending->status == 0) return;
  const std::vector<std::string> output = last_output(1);
  throw Error(fmt::format(
      "nothing was run, because the program's files cannot be kept safe here ({}). A trial runs in a sandbox, which "
      "needs root or user namespaces. Start a container with --cap-add SYS_ADMIN --security-opt apparmor=unconfined. "
      "'warpscope advise' needs no sandbox",
      output.empty() ? "a file system does not answer" : output.back()));
}

std::optional<Ending> Sandbox::run(const Job& job, const std::function<bool()>& should_end) {
  const std::filesystem::path edited = folder() / sandbox::kEditedFiles;
  remove_all(edited);
  for (const auto& [path, text] : job.edited_files) {
    const std::filesystem::path copy = edited / std::filesystem::path(path).relative_path();
    create_directories(copy.parent_path());
    write_file(copy, text);
    permissions(copy, std::filesystem::status(path).permissions());
  }
  Child::Setup setup{
      .command = {program_, folder(), std::string(allows_network_ ? sandbox::kOnline : sandbox::kOffline)},
      .variables = job.variables,
      .output_file = folder() / kOutputFile};
  setup.command.insert(setup.command.end(), job.command.begin(), job.command.end());
  setup.variables.insert(kTrackersOff.begin(), kTrackersOff.end());
  if (!allows_network_) setup.variables.emplace("HF_HUB_OFFLINE", "1");
  // What one trial has compiled then serves the next.
  for (const char* name : {"TORCHINDUCTOR_CACHE_DIR", "TRITON_CACHE_DIR"}) setup.variables[name] = folder() / name;

  Child child(setup);
  while (!child.wait(50ms)) {
    if (!should_end()) continue;
    kill(child.pid(), SIGTERM);
    child.wait(1min);
    return std::nullopt;
  }
  return child.poll();
}

std::vector<std::string> Sandbox::last_output(std::size_t most_lines) const {
  constexpr std::streamoff kMostBytes = 4096;
  std::ifstream file(folder() / kOutputFile, std::ios::ate);
  file.seekg(std::max<std::streamoff>(file.tellg() - kMostBytes, 0));
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (line.ends_with('\r')) line.pop_back();
    // A progress bar draws over itself.
    if (!line.empty()) lines.push_back(line.substr(line.rfind('\r') + 1));
  }
  lines.erase(lines.begin(), lines.end() - static_cast<std::ptrdiff_t>(std::min(most_lines, lines.size())));
  return lines;
}

}  // namespace warpscope::trials
