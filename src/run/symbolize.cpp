#include "run/symbolize.h"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <thread>
#include <utility>

#include "analysis/source/sass.h"
#include "analysis/source/source_profile.h"
#include "base/cuda_tools.h"
#include "base/files.h"
#include "base/process.h"
#include "spool/codec.h"
#include "symbols/listing.h"

namespace warpscope::run {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr Duration kLongestDisassembly = 5min;

// Throws Error if it fails.
Listing run_nvdisasm(const fs::path& nvdisasm, const std::string& analysis, const std::vector<std::uint32_t>& symbols,
                     const std::string& cubin_file) {
  const std::string output = cubin_file + ".sass";
  Child child({.command = {nvdisasm, "-c", analysis, "-fun", fmt::format("{}", fmt::join(symbols, ",")), cubin_file},
               .output_file = output});
  const std::optional<Ending> ending = child.wait(kLongestDisassembly);
  if (!ending) throw Error(nvdisasm.string() + " did not finish");
  if (ending->status != 0)
    throw Error(
        fmt::format("{} failed with status {}. It may be older than the compiler", nvdisasm.string(), ending->status));
  return parse_listing(read_file(output));
}

// They need nvdisasm's analysis of data flow, which is slow. So only functions that may spill get them.
void add_live_registers(Listing& listing, const fs::path& nvdisasm, const Cubin& cubin, const std::string& cubin_file) {
  std::vector<std::uint32_t> symbols;
  for (const auto& [name, code] : listing) {
    const Cubin::Symbol* symbol = cubin.function_named(name);
    const auto stores_locally = [](const auto& entry) { return sass::opcode({.sass = entry.second.sass}) == "STL"; };
    if (symbol != nullptr && std::ranges::any_of(code, stores_locally)) symbols.push_back(symbol->index);
  }
  if (symbols.empty()) return;
  try {
    for (const auto& [name, code] : run_nvdisasm(nvdisasm, "-lrm=count", symbols, cubin_file)) {
      for (const auto& [offset, each] : code) {
        if (listing.contains(name) && listing.at(name).contains(offset))
          listing.at(name).at(offset).live_registers = each.live_registers;
      }
    }
  } catch (const Error&) {
    // The analysis can fail on indirect branches. The counts then stay unknown, and the SASS is still good.
  }
}

// Throws Error if it fails. Lines and counts do not need it. The listing is kept beside `stem`, and a later call for
// the same cubin only adds what that lacks.
Listing disassemble(const fs::path& nvdisasm, const Cubin& cubin, const Bytes& image,
                    const std::set<std::string>& functions, const fs::path& stem) {
  const std::string kept = stem.string() + ".listing";
  Listing listing = fs::exists(kept) ? spool::decode<Listing>(read_file(kept)) : Listing();
  std::vector<std::uint32_t> symbols;
  for (const std::string& name : functions) {
    const Cubin::Symbol* symbol = cubin.function_named(name);
    if (symbol != nullptr && !listing.contains(name)) symbols.push_back(symbol->index);
  }
  if (symbols.empty()) return listing;
  const std::string cubin_file = stem.string() + ".cubin";
  write_file(cubin_file, {reinterpret_cast<const char*>(image.data()), image.size()});
  Listing added = run_nvdisasm(nvdisasm, "-ndf", symbols, cubin_file);
  add_live_registers(added, nvdisasm, cubin, cubin_file);
  listing.merge(added);
  write_file(kept, spool::encode(listing));
  return listing;
}

// Files each address under the kernel whose section holds it, and returns those kernels.
std::set<std::string> place_addresses(const Cubin& cubin, const std::vector<SourceData*>& users) {
  std::set<std::string> functions;
  const auto placed = [&](const CodeAddress& at) {
    CodeAddress address = address_in_section(cubin, at);
    functions.insert(address.function);
    return address;
  };
  for (SourceData* data : users) {
    for (const auto& [at, counts] : std::exchange(data->counts, {})) data->counts[placed(at)] += counts;
    if (!data->samples) continue;
    for (const auto& [at, stalls] : std::exchange(data->samples->stalls, {})) {
      for (const auto& [reason, count] : stalls) data->samples->stalls[placed(at)][reason] += count;
    }
  }
  return functions;
}

}  // namespace

void symbolize(Profile& profile, const fs::path& scratch) {
  std::map<ModuleId, std::vector<SourceData*>> users;
  for (Launch& launch : profile.launches) {
    if (launch.source && profile.modules.contains(launch.source->module))
      users[launch.source->module].push_back(&*launch.source);
  }
  const std::vector<std::pair<ModuleId, std::vector<SourceData*>>> jobs(users.begin(), users.end());
  const std::optional<fs::path> nvdisasm = find_cuda_tool("nvdisasm");
  std::vector<std::string> failures(jobs.size());
  std::atomic<std::size_t> next = 0;
  // Each job touches only its own module and that module's launches.
  const auto work = [&] {
    for (std::size_t index = next++; index < jobs.size(); index = next++) {
      Module& module = profile.modules.at(jobs[index].first);
      try {
        const Cubin cubin(module.image);
        const std::set<std::string> functions = place_addresses(cubin, jobs[index].second);
        module.functions = read_functions(cubin, functions, {});
        if (!nvdisasm || module.functions.empty()) continue;
        module.functions = read_functions(cubin, functions,
                                          disassemble(*nvdisasm, cubin, module.image, functions,
                                                      scratch / fmt::format("module-{}", jobs[index].first)));
      } catch (const Error& error) {
        failures[index] = error.what();
      }
    }
  };
  std::vector<std::future<void>> workers(
      std::min<std::size_t>(jobs.size(), std::max(1U, std::thread::hardware_concurrency())));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
  for (const std::string& failure : failures) {
    if (!failure.empty()) profile.add_notice({false, "some code has no lines or no SASS: " + failure});
  }
}

void attach_sources(Profile& profile) {
  constexpr std::uint64_t kLargestSourceBytes = 16 * kMiB;
  std::set<std::string> files;
  for (const auto& [id, module] : profile.modules) {
    for (const auto& [name, code] : module.functions) {
      for (const Instruction& instruction : code) {
        if (const std::optional<SourceLine> line = users_line(instruction.lines)) files.insert(line->file);
      }
    }
  }
  for (const CallSite& site : profile.steps.empty() ? std::span<const CallSite>() : profile.call_sites) {
    for (const Frame* frame : site.users_frames()) {
      if (frame->line > 0) files.insert(frame->file);
    }
  }
  for (const std::string& file : files) {
    // A capture file may come from anyone, and its cubin can name any file.
    constexpr std::string_view kOfSources[] = {".cu", ".cuh", ".cpp", ".cc", ".h", ".hpp", ".inl", ".py"};
    if (profile.settings.is_of_a_capture() && std::ranges::count(kOfSources, fs::path(file).extension().string()) == 0)
      continue;
    std::error_code ignored;
    if (profile.sources.contains(file) || !fs::is_regular_file(file, ignored)) continue;
    try {
      profile.sources[file] = read_text_file(file, kLargestSourceBytes);
    } catch (const Error& error) {
      profile.add_notice({false, error.what()});
    }
  }
}

}  // namespace warpscope::run
