// libFuzzer over every reader that we wrote. FUZZ_READER names one. A reader may refuse its input only with Error.
#include <unistd.h>
#include <zstd.h>

#include <sstream>

#include "render/csv/csv.h"
#include "render/html/html.h"
#include "render/json/json.h"
#include "render/json/trace.h"
#include "render/text/step_page.h"
#include "render/text/summaries.h"
#include "render/text/survey_page.h"
#include "render/text/text_pages.h"
#include "report/report.h"
#include "rerun/capture_file.h"
#include "run/assembler.h"
#include "select/selector.h"
#include "spool/codec.h"
#include "spool/spool.h"
#include "symbols/listing.h"

namespace warpscope {
namespace {

std::string as_file(std::string_view input) {
  std::string path = "input." + std::to_string(getpid());
  write_file(path, input);
  return path;
}

std::string compressed(std::string_view input) {
  std::string frame(ZSTD_compressBound(input.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), input.data(), input.size(), 1));
  return frame;
}

void read_spool(std::string_view input) {
  run::Assembler assembler(Plan{.metrics = {.pc_samples = true}});
  spool::FrameReader(as_file(input)).read_new([&](std::string_view frame) {
    if (std::optional<Record> record = spool::decode_record(frame)) assembler.add(std::move(*record));
  });
  Profile().append(assembler.take(true));
}

void read_cubin(std::string_view input) {
  const Bytes image(input.begin(), input.end());
  const Cubin cubin(image);
  std::set<std::string> names;
  for (const auto& [name, imports] : cubin.imports()) names.insert(address_in_section(cubin, {name, 0}).function);
  std::ranges::copy(cubin.variables(), std::inserter(names, names.end()));
  read_functions(cubin, names, {});
}

void read_filters(std::string_view input) {
  const std::string text(input.substr(std::min<std::size_t>(1, input.size())));
  Selector selector(input.starts_with('n') ? LaunchFilters{.nvtx_include = {text}} : LaunchFilters{.kernel_id = text});
  selector.select("_Z6kernelIiEvPT_", {}, {.nvtx = {{"", "span", false}, {"lib", "outer"}, {"", "inner"}}});
}

void read_section(std::string_view input) {
  const auto lookup = [](const std::string& name) { return std::optional(static_cast<double>(name.size() % 3)); };
  if (input.starts_with('=')) {
    std::ignore = Formula(input.substr(1)).evaluate(lookup);
  } else {
    request_for({parse_section(input, "input")}, {});
  }
}

void read_capture(std::string_view input) { rerun::read_capture(as_file(input), 64 * kMiB); }

// A checksum keeps the fuzzer out of the description within a file, so that is fuzzed by itself too.
void read_description(std::string_view input) {
  const std::string frame = compressed(input);
  read_capture(std::string(rerun::kSignature) + spool::encode(rerun::kFormatVersion) +
               spool::encode(static_cast<std::uint32_t>(frame.size())) + frame);
}

void read_report(std::string_view input) {
  const Profile profile = report::read(as_file(input));
  const Analyzer analyzer(profile, {sections_of(profile.settings), profile.settings.typed_metrics});
  const std::vector<Group> groups = group_launches(profile, GroupBy::kKernel);
  std::vector<const Launch*> launches;
  for (const Launch& launch : profile.launches) launches.push_back(&launch);
  std::ostringstream out;
  for (const view::Page page : {view::Page::kDetails, view::Page::kSource})
    render::print_launches(out, analyzer, launches, page, {});
  render::write_csv(out, analyzer, view::Page::kRaw, {});
  render::write_json(out, analyzer, GroupBy::kLine);
  render::write_html(out, analyzer);
  render::write_trace(out, profile);
  render::print_survey(out, analyzer, groups, GroupBy::kKernel, true);
  render::print_step(out, analyzer);
}

}  // namespace
}  // namespace warpscope

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer looks it up by name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace warpscope;
  static const std::map<std::string, void (*)(std::string_view)> kReaders = {
      {"spool", read_spool},
      {"cubin", read_cubin},
      {"listing", [](std::string_view input) { parse_listing(input); }},
      {"filters", read_filters},
      {"section", read_section},
      {"capture", read_capture},
      {"description", read_description},
      {"report", read_report}};
  try {
    kReaders.at(environment("FUZZ_READER"))({reinterpret_cast<const char*>(data), size});
    return 0;
  } catch (const Error&) {
    return 0;
  }
}
