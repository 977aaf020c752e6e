// Stands in for a program with the collector in it, so that the launcher can be tested with no GPU. It spools the
// launches of a recorded report, as the plan's filters choose them.
//   recorded_program REPORT [exit N | signal N | denied | torn | wait]
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iostream>

#include "report/report.h"
#include "select/selector.h"
#include "spool/run_folder.h"
#include "spool/spool.h"

namespace warpscope {
namespace {

void spool_report(const Profile& profile, const Plan& plan, bool denied, RecordSink& sink) {
  constexpr const char* kDenied = "ERR_NVGPUCTRPERM: this user may not read the GPU's counters";
  sink.emit(profile.gpus.at(0).info);
  sink.emit(denied ? Record(record::Notice{true, kDenied})
                   : record::MetricTable{0, profile.metrics(), 2, profile.expansions});
  for (const auto& [id, module] : profile.modules) {
    if (plan.metrics.pc_samples) sink.emit(record::Cubin{id, module.image});
  }
  Selector selector(plan.filters);
  for (Launch launch : profile.launches) {
    launch.site.nvtx = {{"", launch.id % 2 == 0 ? "custom_kernel" : "other"}};
    if (!selector.select(profile.names_of(launch).mangled, launch.shape, launch.site)) continue;
    sink.emit(
        record::Launched{launch.id, profile.names_of(launch).mangled, launch.shape, launch.site,
                         denied ? Reason{ReasonCode::kCountersDenied, kDenied} : because(ReasonCode::kProgramEnded)});
    sink.emit(record::Timed{launch.id, launch.timing.value_or(Timing{})});
    if (denied) continue;
    if (launch.source && plan.metrics.pc_samples) {
      sink.emit(record::Sampled{launch.id, launch.source->module, launch.source->samples.value_or(PcSamples{})});
      sink.emit(record::Counted{launch.id, launch.source->module, launch.source->counts});
    }
    sink.emit(record::Values{launch.id, launch.values, launch.passes});
  }
  sink.emit(selector.take_tally().value_or(record::Tally{}));
}

int run(const std::vector<std::string>& words) {
  const spool::RunFolder folder(environment(kRunFolderVariable));
  const Plan plan = folder.read_plan();
  const std::string ending = words.size() > 1 ? words[1] : "";
  record::Connected hello{{getpid(), std::filesystem::read_symlink("/proc/self/exe"), "host"}};
  if (!environment("RANK").empty()) hello.process.rank = std::stol(environment("RANK"));
  for (const std::string& name : plan.output_variables) hello.variables[name] = environment(name.c_str());
  const std::filesystem::path spool = folder.spool_of(folder.claim_name(environment("RANK"), plan.run));
  spool::RecordWriter sink(spool, [&](int error) { folder.switchboard().write_errno = error; });
  sink.emit(hello);
  spool_report(report::read(words.at(0)), plan, ending == "denied", sink);
  std::cout << "the program's own output\n" << std::flush;

  if (ending == "torn") std::ofstream(spool, std::ios::app) << std::string("\x40\0\0\0half", 8);
  if (ending == "wait") pause();
  if (ending == "signal") std::raise(std::stoi(words.at(2)));
  return ending == "exit" ? std::stoi(words.at(2)) : 0;
}

}  // namespace
}  // namespace warpscope

int main(int count, char** words) try {
  return warpscope::run({words + 1, words + count});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}
