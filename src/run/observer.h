#pragma once

#include <optional>
#include <string_view>

#include "base/basics.h"

namespace warpscope {
class Profile;
}

namespace warpscope::run {

// How far the launches that are known so far have been measured.
struct Progress {
  std::uint64_t finished_launches = 0;
  std::uint64_t known_launches = 0;
  std::uint32_t pass = 0;  // From 0.
  std::uint32_t passes = 0;
  bool knows_total = false;  // If not, the program may make any number of further launches.
  double fraction = 0;
  Duration elapsed{};  // Since the first pass.
};

// Hears what happens during a call of the API, on the thread that made the call. By itself it ignores everything.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void status(std::string_view /*text*/) {}
  virtual void warning(std::string_view /*text*/) {}
  // Something failed, and the call goes on with what it has.
  virtual void error(std::string_view /*text*/) {}
  virtual void launch_measured(std::string_view /*kernel*/, std::uint64_t /*index*/, std::uint32_t /*passes*/) {}
  // Called many times a second while a program runs. Empty while nothing is being measured.
  virtual void progress(const std::optional<Progress>& /*progress*/) {}
  // Called each second in a live view, with the latest launches that have ended.
  virtual void recent_work(Profile&& /*recent*/) {}
  // Asked as often. Yes ends the program with SIGTERM, and what has been measured is kept. A later yes kills it.
  virtual bool interrupts() { return false; }
};

}  // namespace warpscope::run
