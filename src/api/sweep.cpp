#include "api/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <set>
#include <utility>

#include "analysis/compare/suggested_variants.h"
#include "api/reports.h"
#include "api/sections.h"
#include "view/outputs.h"

namespace warpscope::api {
namespace {

using Assignments = std::vector<std::pair<std::string, std::string>>;

std::vector<std::string> split_at(const std::string& text, char separator) {
  std::vector<std::string> parts;
  boost::split(parts, text, [&](char each) { return each == separator; });
  for (std::string& part : parts) boost::trim(part);
  return parts;
}

std::uint32_t whole_number_in(const std::string& name, const std::string& text, std::uint32_t least = 1) {
  std::int32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || std::cmp_less(number, least))
    throw UsageError(fmt::format("--sweep: '{}' for {} is not a whole number of {} or more", text, name, least));
  return static_cast<std::uint32_t>(number);
}

Dim3 size_in(const std::string& name, const std::string& text) {
  std::vector<std::string> sizes = split_at(text, 'x');
  if (sizes.size() > 3) throw UsageError(fmt::format("--sweep: give {} one to three sizes, such as 32x8", name));
  sizes.resize(3, "1");
  return {whole_number_in(name, sizes[0]), whole_number_in(name, sizes[1]), whole_number_in(name, sizes[2])};
}

Swap with_settings(Swap swap, const Assignments& settings) {
  for (const auto& [name, value] : settings) {
    if (name == "block" || name == "grid") {
      (name == "block" ? swap.block : swap.grid) = size_in(name, value);
    } else if (name == "shared") {
      swap.shared_bytes = whole_number_in(name, value, 0);
    } else if (name == "maxrregcount") {
      swap.most_registers = whole_number_in(name, value);
    } else if (name == "fast-math") {
      if (value != "on" && value != "off") throw UsageError("--sweep: fast-math is on or off, and not '" + value + "'");
      swap.uses_fast_math = value == "on";
    } else {
      swap.macros.push_back(fmt::format("{}={}", name, value));
    }
  }
  return swap;
}

std::vector<Assignments> combinations_of(const std::vector<SweepAxis>& axes) {
  constexpr std::size_t kMostVariants = 1000;
  std::vector<Assignments> combinations(1);
  for (const SweepAxis& axis : axes) {
    if (combinations.size() * axis.values.size() > kMostVariants)
      throw UsageError(fmt::format("--sweep: that makes over {} variants. Give fewer values", kMostVariants));
    for (const Assignments& so_far : std::exchange(combinations, {})) {
      for (const std::vector<std::string>& values : axis.values) {
        Assignments& settings = combinations.emplace_back(so_far);
        for (std::size_t index = 0; index < values.size(); ++index)
          settings.emplace_back(axis.names[index], values[index]);
      }
    }
  }
  return combinations;
}

// At least as many threads along each axis as the captured launch had.
Dim3 grid_with_same_threads(const LaunchShape& captured, const Dim3& block) {
  const auto along = [&](std::uint32_t Dim3::*axis) {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(
        divide_up(std::uint64_t{captured.grid.*axis} * (captured.block.*axis), block.*axis), INT32_MAX));
  };
  return {along(&Dim3::x), along(&Dim3::y), along(&Dim3::z)};
}

// Each row has only its settings.
std::vector<SweepRow> variants_of(const std::vector<SweepAxis>& axes, const Profile& captured, const Swap& swap,
                                  const Configuration& constants) {
  std::vector<SweepRow> rows;
  if (!axes.front().is_automatic()) {
    for (const Assignments& settings : combinations_of(axes)) rows.push_back({settings});
    return rows;
  }
  const Launch& launch = captured.launches.at(0);
  const Analysis analysis = Analyzer(captured, selection_of({}, captured.settings)).analyse(launch);
  if (!constants.empty() && !swap.is_triton())
    throw UsageError("--sweep auto: a Triton kernel must be compiled for each variant. Add --with FILE.py");
  rows = swap.is_triton()
             ? triton_variants_suggested_by(analysis.diagnosis.findings, launch.shape, constants)
             : variants_suggested_by(analysis.diagnosis.findings, launch.shape, swap.file.extension() == ".cu");
  if (rows.empty())
    throw Error(
        "--sweep auto: no finding of this kernel suggests another block, constant or limit on registers. Give values, "
        "such as "
        "--sweep block=128,256. Registers need --with FILE.cu");
  return rows;
}

std::pair<std::string, std::string> setting_of(const Dim3& grid) {
  return {"grid", fmt::format("{}x{}x{}", grid.x, grid.y, grid.z)};
}

auto rank_of(const SweepRow& row) {
  return std::tuple(!row.is_right(), !row.error.empty(), !row.time.change, row.time.after_ns);
}

}  // namespace

SweepAxis parse_sweep_axis(const std::string& text) {
  if (text == "auto") return {};
  const std::size_t equals = text.find('=');
  SweepAxis axis{split_at(text.substr(0, equals), ':')};
  bool is_sound = equals != std::string::npos && std::ranges::count(axis.names, "") == 0;
  for (const std::string& variant : split_at(text.substr(equals + 1), ',')) {
    const std::vector<std::string>& values = axis.values.emplace_back(split_at(variant, ':'));
    is_sound = is_sound && values.size() == axis.names.size() && std::ranges::count(values, "") == 0;
  }
  if (!is_sound)
    throw UsageError(
        fmt::format("--sweep: write '{}' as NAME=VALUE,VALUE, such as block=128,256, or as "
                    "TILE:block=16:16x16,32:32x32 for settings that vary together",
                    text));
  return axis;
}

void check_sweep(const Swap& swap, const std::vector<SweepAxis>& axes) {
  std::set<std::string> names;
  for (const SweepAxis& axis : axes) {
    if (axis.is_automatic() && axes.size() > 1)
      throw UsageError("--sweep: auto chooses all the values, so give no others");
    for (const std::string& name : axis.names) {
      if (!names.insert(name).second)
        throw UsageError("--sweep: " + name + " is given twice. List its values in one place");
    }
  }
  for (const Assignments& settings : combinations_of(axes)) {
    if (with_settings(swap, settings).has_compiler_options() && swap.file.empty())
      throw UsageError(
          "-I, -D and all of --sweep but block, grid and shared are for the compiler. Add --with FILE.cu or FILE.py");
  }
}

SweepResult sweep(Rerun& rerun, const Profile& captured, const Swap& swap, const std::vector<SweepAxis>& axes,
                  Observer& observer, const std::function<bool()>& should_stop) {
  const std::vector<SweepRow> combinations = variants_of(axes, captured, swap, rerun.triton_constants());
  SweepResult result;
  for (SweepRow row : combinations) {
    if (should_stop()) break;
    const Assignments settings = row.settings;
    Swap variant = with_settings(swap, settings);
    const bool varies_block = std::ranges::count(settings, "block", &Assignments::value_type::first) > 0;
    if (varies_block && variant.block && !variant.grid) {
      const Dim3 grid = grid_with_same_threads(captured.launches.at(0).shape, *variant.block);
      variant.grid = grid;
      row.settings.push_back(setting_of(grid));
    }
    observer.status(
        fmt::format("Variant {} of {}: {}", result.rows.size() + 1, combinations.size(), view::settings_of(row)));
    try {
      RerunResult tried = rerun.run_swapped(variant);
      row.outputs = tried.outputs;
      const Dim3& grid = tried.profile.launches.at(0).shape.grid;
      if (!variant.grid && grid != captured.launches.at(0).shape.grid) row.settings.push_back(setting_of(grid));
      const Diff diff = diff_with_captured(captured, tried.profile, {});
      row.time = static_cast<const TimeChange&>(diff.kernels.at(0));
      if (row.is_right() && (result.rows.empty() || rank_of(row) < rank_of(result.rows.front())))
        result.best = std::move(tried);
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      row.error = error.what();
    }
    const auto place = std::ranges::upper_bound(result.rows, rank_of(row), {}, rank_of);
    result.rows.insert(place, std::move(row));
  }
  return result;
}

}  // namespace warpscope::api
