#pragma once

#include "analysis/analyzer.h"

// Names and values as every page shows them.
namespace warpscope::view {

struct Style {
  bool base_units = false;
  NameBase kernel_names = NameBase::kDemangled;
  bool cuda_source = true;
  bool sass_source = true;
};

// Whether it is all printable ASCII, so that it needs no escapes and each byte takes one column.
bool is_plain(std::string_view text);

// Users' text with control characters and broken UTF-8 written as \xNN, so that it cannot steer a terminal.
std::string printable(std::string_view text);

std::string shortened(const std::string& text, std::size_t most);

// In characters.
std::size_t width_of(const std::string& text);

struct Shown {
  std::string unit;
  std::string value;
};

// `largest` chooses the unit, for a column that must have one.
Shown show(std::optional<double> value, const std::string& unit, const Style& style,
           std::optional<double> largest = {});

Shown show(const Row& row, const Style& style, std::optional<double> largest = {});

// From the outermost in, each as "name" or "domain@name".
std::vector<std::string> nvtx_names(const NvtxStack& stack);

std::string process_name(const ProcessInfo& process);

std::string compute_capability(const DeviceInfo& device);

// "rank 3 (node7)", or "process 3144 (node7)" if it has no rank.
std::string label_of(const ProcessInfo& process);
// "zoo.cu:61", or nothing.
std::string place_of(const std::optional<SourceLine>& line);

}  // namespace warpscope::view
