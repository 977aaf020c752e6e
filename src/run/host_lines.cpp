#include "run/host_lines.h"

#include <fmt/format.h>

#include <charconv>
#include <set>
#include <sstream>
#include <utility>

#include "base/files.h"
#include "base/process.h"

namespace warpscope::run {
namespace {
using FramesByAddress = HostLines::FramesByAddress;

// For each address it prints the address, and then a function and a "FILE:LINE" for each call that was inlined there.
FramesByAddress parse_addr2line(const std::string& text, const std::string& binary) {
  FramesByAddress found;
  std::istringstream lines(text);
  std::uint64_t address = 0;
  for (std::string first, place; std::getline(lines, first);) {
    if (first.starts_with("0x")) {
      std::from_chars(first.data() + 2, first.data() + first.size(), address, 16);
      continue;
    }
    std::getline(lines, place);
    const std::size_t colon = std::min(place.rfind(':'), place.size());
    Frame frame{binary, 0, first.starts_with("_Z") ? KernelNames(first).function : first};
    if (colon < place.size()) std::from_chars(place.data() + colon + 1, place.data() + place.size(), frame.line);
    if (frame.line > 0) frame.file = std::filesystem::path(place.substr(0, colon)).lexically_normal();
    if (first.find("__device_stub_") != std::string::npos) frame.function = first;
    if (first != "??") found[address].push_back(std::move(frame));
  }
  return found;
}

FramesByAddress run_addr2line(const std::string& binary, const std::set<std::uint64_t>& addresses,
                              const std::filesystem::path& scratch) {
  constexpr Duration kLongestLookUp = std::chrono::minutes(1);
  Child::Setup setup{.command = {"addr2line", "--addresses", "--functions", "--inlines", "--exe", binary},
                     .output_file = scratch / "lines"};
  for (const std::uint64_t address : addresses) setup.command.push_back(fmt::format("{:#x}", address));
  Child child(setup);
  child.wait(kLongestLookUp);
  return parse_addr2line(read_file(setup.output_file), binary);
}

// nvcc launches a kernel through a stub, from a host function that has the kernel's own name and line.
void drop_launch_stubs(std::vector<Frame>& frames) {
  const auto stub = std::find_if(frames.rbegin(), frames.rend(), [](const Frame& frame) {
    return frame.function.find("__device_stub_") != std::string::npos;
  });
  if (stub == frames.rend()) return;
  auto caller = stub.base();
  if (caller != frames.end() && caller + 1 != frames.end() &&
      stub->function.find(caller->function.substr(0, caller->function.find('<'))) != std::string::npos)
    ++caller;
  frames.erase(frames.begin(), caller);
}
}  // namespace

void HostLines::look_up(Profile& profile) {
  std::map<std::string, std::set<std::uint64_t>> addresses;
  for (const CallSite& site : profile.call_sites) {
    for (const Frame& frame : site.frames) {
      if (frame.address != 0 && !known_[frame.file].contains(frame.address))
        addresses[frame.file].insert(frame.address);
    }
  }
  // Without it the sites are left with no frames, and the pages that show them say what to install.
  const bool can_look_up = find_program("addr2line").has_value();

  for (const auto& [binary, wanted] : addresses) {
    if (can_look_up) known_[binary].merge(run_addr2line(binary, wanted, scratch_));
  }

  for (CallSite& site : profile.call_sites) {
    for (Frame& frame : std::exchange(site.frames, {})) {
      if (frame.address == 0) {
        site.frames.push_back(std::move(frame));
      } else {
        std::ranges::copy(known_[frame.file][frame.address], std::back_inserter(site.frames));
      }
    }
    drop_launch_stubs(site.frames);
  }
}

}  // namespace warpscope::run
