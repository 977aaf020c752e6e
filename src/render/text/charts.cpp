#include "render/text/charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "render/text/plain_text.h"
#include "view/memory_chart.h"
#include "view/quantity.h"
#include "view/values.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {

constexpr int kPlotColumns = 60;
constexpr int kPlotRows = 12;

// Maps whole decades onto the cells of one axis.
struct LogAxis {
  double low = 0;
  double high = 0;
  int cells = 0;

  LogAxis(double least, double most, int count)
      : low(std::floor(std::log10(least))), high(std::max(low + 1, std::ceil(std::log10(most)))), cells(count) {}

  [[nodiscard]] int cell_of(double value) const {
    const double place = (std::log10(value) - low) / (high - low) * (cells - 1);
    return place > -1 ? static_cast<int>(std::lround(std::min<double>(place, cells - 1))) : -1;
  }
  [[nodiscard]] double value_at(int cell) const { return std::pow(10, low + (high - low) * cell / (cells - 1)); }
};

}  // namespace

void print_memory_chart(std::ostream& out, const LaunchView& view) {
  auto label = memory_chart_labels(view);
  const auto box = [&](const std::string& name, const std::string& text) {
    out << fmt::format("    +{:-<74}+\n    | {:<10}{:<63}|\n    +{:-<74}+\n", "", name, text, "");
  };
  const auto link = [&](const std::string& read, const std::string& write) {
    out << fmt::format("{:16}^ {:<36}| {}\n{:16}|{:37}v\n", "", read, write, "", "");
  };
  box("Kernel", fmt::format("{:<38}{}", "global loads " + label["global_loads"], "stores " + label["global_stores"]));
  out << fmt::format("{:16}^ {:<36}| {}\n", "", "global and local " + label["l1_read"], label["l1_write"]);
  out << fmt::format("{:16}| {:<36}| {}\n", "", "local " + label["local_loads"], label["local_stores"]);
  out << fmt::format("{:16}| {:<36}v {}\n", "", "shared " + label["shared_loads"], label["shared_stores"]);
  box("L1/shared", fmt::format("{:<38}busy {}", "hit rate " + label["l1_hit"], label["l1_busy"]));
  link(label["l2_read"], label["l2_write"]);
  box("L2", fmt::format("{:<38}busy {}", "hit rate " + label["l2_hit"], label["l2_busy"]));
  link(label["dram_read"], label["dram_write"]);
  box("DRAM", fmt::format("{:<38}busy {}", "", label["dram_busy"]));
}

void print_roofline_plot(std::ostream& out, const Roofline& roofline) {
  if (roofline.levels.empty()) return;
  constexpr std::string_view kMarks = "D21";
  double least = HUGE_VAL;
  double most = 0;
  for (const Roofline::Level& level : roofline.levels) {
    least = std::min({least, level.intensity, roofline.peak / level.peak_bytes_per_second / 10});
    most = std::max({most, level.intensity, 3 * roofline.peak / level.peak_bytes_per_second});
  }
  const LogAxis across(least, most, kPlotColumns);
  const LogAxis up(std::min(roofline.flops_per_second, roofline.peak / 100), roofline.peak, kPlotRows);
  std::vector<std::string> grid(kPlotRows, std::string(kPlotColumns, ' '));
  const auto put = [&](int column, double rate, char mark) {
    if (up.cell_of(rate) >= 0 && column >= 0) grid[up.cell_of(rate)][column] = mark;
  };
  for (const Roofline::Level& level : roofline.levels) {
    for (int column = 0; column < kPlotColumns; ++column) {
      const double by_memory = across.value_at(column) * level.peak_bytes_per_second;
      put(column, std::min(by_memory, roofline.peak), by_memory < roofline.peak ? '.' : '=');
    }
  }
  std::string legend;
  for (const Roofline::Level& level : roofline.levels) {
    const char mark = level.name == "DRAM" ? kMarks[0] : kMarks[level.name == "L2" ? 1 : 2];
    put(across.cell_of(level.intensity), roofline.flops_per_second, mark);
    legend += fmt::format(", {} at {}", mark, level.name);
  }
  for (int row = kPlotRows - 1; row >= 0; --row) {
    const bool labelled = row == 0 || row == up.cell_of(roofline.peak);
    const std::string label = labelled ? say_amount(row == 0 ? up.value_at(0) : roofline.peak, "FLOP/s") : "";
    if (row <= up.cell_of(roofline.peak))
      out << fmt::format("    {:>13} |{}\n", label, grid[row].substr(0, grid[row].find_last_not_of(' ') + 1));
  }
  out << fmt::format("{:18}+{:-<{}}\n{:19}{:<26g}FLOP/byte{:>25g}\n", "", "", kPlotColumns, "",
                     std::pow(10, across.low), std::pow(10, across.high));
  print_line(out, fmt::format("{}, log scales: . and = are roofs{}", roofline.name, legend), 19);
}

void print_series(std::ostream& out, const Launch& launch, const Section& section) {
  constexpr std::string_view kShades = " .:-=+*#%@";
  for (const RowSpec& spec : section.timed) {
    const auto series = launch.series.find(spec.value.plain_metric().front());
    if (series == launch.series.end() || series->second.empty()) continue;
    const double most = std::ranges::max(series->second, {}, &TimedValue::value).value;
    const bool is_percent = is_percentage(series->first);
    std::string shades;
    double sum = 0;
    for (const TimedValue& point : series->second) {
      const double level = std::ceil(point.value / (is_percent ? 100 : std::max(most, 1e-9)) * 9 - 0.05);
      shades += kShades[static_cast<std::size_t>(std::clamp(level, 0.0, 9.0))];
      sum += point.value;
    }
    const std::string figures = fmt::format(
        "mean {:.1f}{}, most {:.1f}", sum / static_cast<double>(series->second.size()), is_percent ? "%" : "", most);
    const std::string line = fmt::format("    {:<20} |{}| {}", printable(spec.label), shades, figures);
    const bool fits = width_for(out) == 0 || line.size() <= width_for(out);
    out << (fits ? line : fmt::format("    {}: {}\n    |{}|", printable(spec.label), figures, shades)) << '\n';
  }
  if (!launch.series.empty())
    print_line(out, fmt::format("Time runs from left to right. The shades '{}' go from idle to peak.", kShades), 4);
  if (launch.no_series) print_wrapped(out, "No samples: " + launch.no_series.text + ".", 4);
}

}  // namespace warpscope::render
