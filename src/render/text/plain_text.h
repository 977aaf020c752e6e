#pragma once

#include <ostream>

#include "analysis/analyzer.h"

// The pieces that all text pages are made of.
namespace warpscope::render {

// Of a kernel's name in a table.
constexpr std::size_t kNameWidth = 56;

struct Style {
  bool base_units = false;
  NameBase kernel_names = NameBase::kDemangled;
  bool cuda_source = true;
  bool sass_source = true;
};

// Users' text with control characters and broken UTF-8 written as \xNN, so that it cannot steer a terminal.
std::string printable(std::string_view text);
std::string shortened(const std::string& text, std::size_t most);

struct Shown {
  std::string unit;
  std::string value;
};
// `largest` chooses the unit, for a column that must have one.
Shown show(std::optional<double> value, const std::string& unit, const Style& style,
           std::optional<double> largest = {});
Shown show(const Row& row, const Style& style, std::optional<double> largest = {});

class TextTable {
 public:
  // `alignment` has an 'l' or 'r' for each column.
  TextTable(std::vector<std::string> heads, std::string alignment) : alignment_(std::move(alignment)) {
    add(std::move(heads));
  }

  void add(std::vector<std::string> cells);
  void print(std::ostream& out, std::size_t indent) const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

// Text after a line break is a command, and stays on one line.
void print_wrapped(std::ostream& out, const std::string& text, std::size_t indent, std::string_view first_prefix = "");

// From the outermost in, each as "name" or "domain@name".
std::vector<std::string> nvtx_names(const NvtxStack& stack);
std::string process_name(const ProcessInfo& process);
std::string compute_capability(const DeviceInfo& device);

}  // namespace warpscope::render
