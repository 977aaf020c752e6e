#include "render/html/html.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "base/embedded_file.h"
#include "embedded/page.h"
#include "render/html/page_parts.h"
#include "view/commands.h"
#include "view/comparisons.h"
#include "view/pages.h"
#include "view/trials.h"

namespace warpscope::render {
using namespace warpscope::view;
namespace {

std::string_view page_file(std::string_view name) {
  return std::ranges::find(embedded::page(), name, &embedded::File::name)->content;
}

// With no "<" in the data, no name or source line can end its element.
void write_data(std::ostream& out, const std::string& id, const std::string& text) {
  out << R"(<script type="application/json" id=")" << id << "\">" << boost::replace_all_copy(text, "<", "\\u003c")
      << "</script>\n";
}

void write_page(std::ostream& out, const Json& data, const std::vector<std::string>& details = {}) {
  std::string_view page = page_file("report.html");
  const auto up_to = [&](std::string_view mark) {
    const std::size_t at = page.find(mark);
    out << page.substr(0, at);
    page.remove_prefix(at + mark.size());
  };
  up_to("/* STYLE */");
  out << page_file("report.css");
  up_to("<!-- DATA -->");
  write_data(out, "data", text_of(data));
  for (std::size_t kind = 0; kind < details.size(); ++kind)
    write_data(out, fmt::format("detail-{}", kind), details[kind]);
  up_to("/* SCRIPT */");
  out << page_file("report.js") << page;
}

Json trials_data(const Trials& trials) {
  Json tables = Json::array();
  for (const TrialTable& table : tables_of(trials)) tables.push_back({{"heads", table.heads}, {"rows", table.rows}});
  return {{"answer", answer_of(trials)}, {"code", trials.best_code}, {"tables", tables}, {"notes", notes_of(trials)}};
}

}  // namespace

void write_html(std::ostream& out, const Analyzer& analyzer) {
  const Profile& profile = analyzer.profile();
  const PageIndex index(analyzer);
  const std::optional<StepAdvice> advice = advise_on_step(analyzer);
  const std::optional<MemoryAnswer> memory = explain_memory(profile);
  KindsData kinds = kinds_data(index);
  Json data = {{"title", shell_line(profile.settings.command)},
               {"subtitle", fmt::format("{}, {} mode", profile.gpus.empty() ? "No GPU" : profile.gpus[0].info.name,
                                        name_of(profile.settings.mode))},
               {"notes", losses_of(profile)},
               {"processes", Json::array()},
               {"kinds", std::move(kinds.rows)},
               {"roofline", std::move(kinds.roofline)},
               {"lines", lines_data(index)},
               {"flame", flame_data(index)},
               {"step", advice ? step_data(index, *advice) : Json()},
               {"trials", profile.trials ? trials_data(*profile.trials) : Json()},
               {"memory", memory ? memory_data(profile, *memory) : Json()},
               {"timeline", timeline_data(index)},
               {"ranks", profile.processes.size() > 1 && !memory ? ranks_data(index) : Json()}};
  for (const record::Notice& notice : profile.notices) data["notes"].push_back(notice.text);
  for (const ProcessInfo& process : profile.processes) data["processes"].push_back(label_of(process));
  write_page(out, data, kinds.details);
}

void write_diff_html(std::ostream& out, const Diff& diff, const std::string& title) {
  write_page(out, {{"title", title},
                   {"subtitle", "What changed"},
                   {"notes", notes_of(diff)},
                   {"processes", Json::array()},
                   {"kinds", Json::array()},
                   {"lines", Json::array()},
                   {"diff", diff_data(diff)}});
}

}  // namespace warpscope::render
