#pragma once

#include <map>
#include <string>
#include <vector>

namespace warpscope {

// A statement or a call in one of the user's Python files, at which a change can be written. Positions are in bytes.
struct Place {
  std::string file;
  std::uint32_t line = 0;
  std::string name;  // What the model is called there, or the function that a call calls.

  // A statement takes whole lines. For a call, `end` is where a further argument would go.
  std::size_t start = 0;
  std::size_t end = 0;
  std::string indent;
  std::vector<std::string> modules;  // Those that the file has imported by then.
  bool goes_after = false;           // New lines belong after the statement, and not before it.
  bool can_indent = false;

  bool needs_comma = false;
  // Where each "name=value" starts and ends. A dictionary that is unpacked has the name "**".
  std::map<std::string, std::pair<std::size_t, std::size_t>> keywords;
};

// What the probe has seen of a program. The names are those in src/trials/probe.
struct ProgramFacts {
  std::map<std::string, double, std::less<>> values;  // A yes is 1.
  std::map<std::string, Place> places;                // By their role, such as "loop" or "optimizer".

  [[nodiscard]] const Place& place(std::string_view role) const { return places.at(std::string(role)); }
  [[nodiscard]] double value(std::string_view name) const {
    const auto found = values.find(name);
    return found != values.end() ? found->second : 0;
  }
};

}  // namespace warpscope
