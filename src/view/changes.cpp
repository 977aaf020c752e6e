#include "view/changes.h"

#include <fmt/format.h>

#include <filesystem>

#include "model/frameworks/pytorch.h"
#include "model/frameworks/transformers.h"
#include "recipes/recipe.h"
#include "view/findings.h"
#include "view/idle_time.h"
#include "view/memory.h"
#include "view/phrases.h"
#include "view/quantity.h"
#include "view/short_names.h"
#include "view/values.h"

namespace warpscope::view {
namespace {
using view::explain;

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", say_count(static_cast<double>(count)), count == 1 ? one : many);
}

std::string explain(const MisalignedMatmul& facts, const Change& change) {
  return fmt::format("Matrix products take {} here. {}", say_time(change.costs_ns),
                     phrase(facts, Author::kLibrary).message);
}

std::string explain(const Fp32Matmul& facts, const Change& change) {
  return fmt::format("FP32 matrix products take {} in all. {}", say_time(change.costs_ns),
                     phrase(facts, Author::kLibrary).message);
}

std::string explain(const UnfusedChain& facts, const Change& change) {
  constexpr std::size_t kMostOperatorsNamed = 6;
  std::string names;
  for (const std::string& name :
       std::span(facts.operators).first(std::min(kMostOperatorsNamed, facts.operators.size())))
    names.append(names.empty() ? "" : ", ").append(short_operator_name(name));
  const std::string evidence = fmt::format("{}{} take {}, each reading from memory what another has just written.",
                                           counted(facts.launches, "kernel", "kernels"),
                                           names.empty() ? "" : " (" + names + ")", say_time(change.costs_ns));
  if (facts.is_attention) {
    const Framework* framework = is_in_transformers_model(change.stack) ? &kTransformers : change.framework;
    return fmt::format("{} This is attention, whose scores need never reach memory: {}", evidence,
                       remedy_in(framework, &Remedies::fuse_attention));
  }
  const std::string_view single = single_operator_for(facts.operators);
  const std::string extent =
      facts.caller.empty() ? "" : fmt::format(" They lie in {} and the functions that it calls.", facts.caller);
  return fmt::format("{}{} {}{}{}", evidence, extent, remedy_in(change.framework, &Remedies::fuse),
                     single.empty() ? "" : " ", single);
}

std::string explain(const UncompiledModel& facts, const Change& change) {
  const Framework* framework = is_in_trainer(change.stack) ? &kTransformers : change.framework;
  return fmt::format(
      "{} in {} functions of the model take {}, each reading from memory what another has just written. {}",
      counted(facts.launches, "kernel", "kernels"), facts.functions, say_time(change.costs_ns),
      remedy_in(framework, &Remedies::compile_model));
}

std::string explain(const WideTensors& facts, const Change& change) {
  return fmt::format(
      "Products in TF32 take {}, and the tensors between them have 32 bits. {} That keeps 7 bits of mantissa, so check "
      "the quality of the results.",
      say_time(facts.products_ns), remedy_in(change.framework, &Remedies::use_half_precision));
}

std::string explain(const SlowOperator& facts, const Change& change) {
  const std::string time = say_time(change.costs_ns);
  if (facts.kind == SlowOperator::Kind::kRepeatedIndices)
    return fmt::format(
        "The backward pass of this indexing takes {}, since it adds up repeated indices one after another. {}", time,
        kRepeatedIndicesRemedy);
  if (facts.kind == SlowOperator::Kind::kPatchConvolution)
    return fmt::format(
        "This convolution takes {}, though its window is as large as its input, which makes it a matrix product. {}",
        time, kPatchConvolutionRemedy);
  return fmt::format("Gathering rows and adding them up again takes {}, since each row is written out on the way. {}",
                     time, kSparseProductRemedy);
}

std::string explain(const LayoutConversion& facts, const Change& change) {
  return fmt::format("{} take {} in all. {}", counted(facts.launches, "kernel", "kernels"), say_time(change.costs_ns),
                     phrase(facts, Author::kLibrary).message);
}

std::string explain(const HostSync& facts, const Change& change) {
  std::vector<std::string> lines;
  lines.reserve(facts.later_lines.size());
  for (const Frame& line : facts.later_lines) lines.push_back(describe(line));
  return fmt::format(
      "The host waits for the GPU here {} in each step, so it cannot queue work ahead, and the GPU idles. {}{}",
      say_how_often(facts.waits), remedy_in(facts.is_explicit ? nullptr : change.framework, &Remedies::avoid_waits),
      lines.empty() ? ""
                    : fmt::format(" It waits again at {} before it launches anything, so that must go too.",
                                  fmt::join(lines, " and ")));
}

std::string explain(const UnfusedOptimizer& facts, const Change& change) {
  return fmt::format("The optimizer takes {} in {}, since each operation of its formula is a pass over memory. {}",
                     say_time(change.costs_ns), counted(facts.launches, "kernel", "kernels"), facts.remedy);
}

std::string explain(const NeedlessRecomputation& facts, const Change& change) {
  return fmt::format("Computing activations again takes {}. Keeping them would take at most {}, and {} is free. {}",
                     say_time(change.costs_ns), say_amount(facts.most_bytes, "B"), say_amount(facts.free_bytes, "B"),
                     kRecomputationRemedy);
}

std::string explain(const LaunchBound& facts, const Change& change) {
  const std::string_view remedy =
      facts.is_generation
          ? remedy_in(&kTransformers, &Remedies::replay_launches)
          : remedy_in(change.framework, facts.is_loop_of_user ? &Remedies::join_launches : &Remedies::replay_launches);
  return fmt::format("Launching {} of {} each takes longer than running them, so the GPU idles. {}",
                     counted(facts.launches, "kernel", "kernels"), say_time(facts.mean_kernel_ns), remedy);
}

std::string explain(const PageableCopy& facts, const Change& change) {
  std::vector<std::string_view> remedies;
  if (facts.has_uploads) remedies.push_back(remedy_in(change.framework, &Remedies::pin_upload));
  if (facts.has_downloads) remedies.push_back(remedy_in(change.framework, &Remedies::pin_download));
  return fmt::format("Copying {} takes {}, at {}, because the host's memory is not pinned. {}",
                     say_amount(facts.bytes, "B"), say_time(change.costs_ns), say_amount(facts.bytes_per_second, "B/s"),
                     fmt::join(remedies, " "));
}

std::string explain(const ExposedCommunication& facts, const Change& change) {
  return fmt::format(
      "{} run for {} with no kernel beside them, which includes waiting for other ranks. {} The saving is an upper "
      "bound.",
      counted(facts.collectives, "collective", "collectives"), say_time(change.costs_ns),
      facts.own_remedy.empty() ? remedy_in(change.framework, &Remedies::hide_communication) : facts.own_remedy);
}

std::string explain(const KernelFault& facts, const Change& change) {
  return fmt::format("{} takes {}. {}", shortened(facts.kernel, 60), say_time(change.costs_ns),
                     phrase(facts.finding).message);
}

// All ranks' steps take about as long, since each waits for the others. What differs is the time outside collectives.
std::string how_ranks_differ(const Profile& profile) {
  std::vector<std::pair<double, std::uint32_t>> own_times;
  for (const Step& step : profile.steps) {
    const StepTime time = step_time_of(profile, step);
    own_times.emplace_back(time.wall_ns - time.communication_ns, profile.gpus[step.gpu].process);
  }
  std::ranges::sort(own_times);
  const auto at = [&](const std::pair<double, std::uint32_t>& each) {
    return fmt::format("{} on {}", say_time(each.first), label_of(profile.processes[each.second]));
  };
  return fmt::format("Outside collectives, a step takes from {} to {}.", at(own_times.front()), at(own_times.back()));
}

std::string say_lines(const StepAdvice::Lines& lines) {
  const Frame& first = lines.first;
  if (lines.last_line == first.line) return describe(first);
  return fmt::format("lines {} to {} of {}, in {}", first.line, lines.last_line, file_name_of({first.file}),
                     first.function);
}

// An estimate has two digits.
std::string say_saving(double saves_ns, const StepAdvice& advice) {
  const double step_ns = std::pow(10, std::floor(std::log10(std::max(saves_ns, 1.0))) - 1);
  const double time_ns = std::round(saves_ns / step_ns) * step_ns;
  const Scale scale = scale_for(time_ns, "ns");
  return fmt::format("about {:g} {} ({:.0f}%)", time_ns / scale.divisor, scale.unit,
                     100 * saves_ns / std::max(advice.time.wall_ns, 1.0));
}

}  // namespace

std::string message_of(const Change& change) {
  const std::string message = std::visit([&](const auto& facts) { return explain(facts, change); }, change.facts);
  const Frame* caller = change.caller_outside_packages();
  return caller == nullptr ? message
                           : fmt::format("{} This line is in an installed package, which you call at {}.", message,
                                         describe(*caller));
}

std::string place_of(const Change& change) {
  return change.stack.empty() ? "an unknown line" : describe(change.stack.front());
}

std::string saving_of(const Change& change, const StepAdvice& advice) {
  return "saves " + say_saving(change.saves_ns, advice);
}

std::string words_for_no_change(const Selection& selection) {
  return fmt::format("No change that {} would save 1% of the step.",
                     selection.rules.empty() ? "these rules know of" : "--rule allows");
}

std::vector<std::string> outlook_of(const Profile& profile, const StepAdvice& advice) {
  constexpr std::size_t kLongestName = 60;
  std::vector<std::string> lines;
  for (const StepAdvice::SlowKernel& slow : advice.slow_kernels) {
    const Frame* line = profile.site_of(*slow.launch).users_frame();
    lines.push_back(
        fmt::format("{}{} takes {} ({}), and is far from the GPU's peaks. {}. No rule has a change for it, but another "
                    "way to compute this may well be faster.",
                    short_names({profile.names_of(*slow.launch).templated}, kLongestName).front(),
                    line != nullptr ? " at " + describe(*line) : "", say_time(slow.time_ns),
                    say_percent(slow.time_ns / std::max(advice.time.wall_ns, 1.0)), words_of(slow.verdict)));
  }

  if (advice.changes.size() > 1) {
    constexpr double kNearlyAll = 0.95;
    lines.push_back(fmt::format("Together, the first {} changes save {}.", std::min(kTopChanges, advice.changes.size()),
                                say_saving(advice.saved_together_ns, advice)));
    const double left_ns = advice.time.wall_ns - advice.saved_together_ns;
    if (left_ns >= advice.host_ns && advice.host_ns >= kNearlyAll * left_ns)
      lines.back() +=
          fmt::format(" The host, which needs {} for a step, then sets the pace.", say_time(advice.host_ns));
  }
  std::string floors =
      fmt::format("If the host took no time, this same work would take {}", say_time(advice.floor_without_host_ns));
  if (advice.floor_at_roofs_ns)
    floors +=
        fmt::format(", or {} with each of its kernels at the GPU's peak too", say_time(*advice.floor_at_roofs_ns));
  lines.push_back(floors + ".");
  const auto can_be_tried = [](const Change& change) {
    return change.framework != nullptr && has_recipe_for(*change.framework, change.rule);
  };
  if (std::ranges::any_of(advice.changes, can_be_tried))
    lines.emplace_back(
        "Some of these changes are settings. To measure them, run the same program under 'warpscope try'.");
  return lines;
}

std::string_view words_of(Phase phase) {
  constexpr std::array<std::string_view, 4> kNames = {"forward", "recomputation", "backward", "optimizer"};
  return kNames.at(static_cast<std::size_t>(phase));
}

std::vector<std::string> overview_of(const Profile& profile, const StepAdvice& advice) {
  const StepTime& time = advice.time;
  const Gpu& gpu = profile.gpus[time.step->gpu];
  const std::string whose =
      profile.steps.size() > 1
          ? fmt::format(", for {}, the busiest of {}", label_of(profile.processes[gpu.process]), profile.steps.size())
          : "";
  std::vector<std::string> lines = {fmt::format(
      "{} {} and {} on {}{}.", time.step->repeats ? "One step takes" : "No step repeats. All the work takes",
      say_time(time.wall_ns), counted(advice.launches, "launch", "launches"), gpu.info.name, whose)};

  std::vector<std::string> parts;
  for (const auto& [name, part_ns] : {std::pair{"Kernels", time.kernel_ns},
                                      {"copies", time.copy_ns},
                                      {"communication", time.communication_ns},
                                      {"idle", time.idle_ns}}) {
    parts.push_back(
        fmt::format("{} {} ({:.0f}%)", name, say_time(part_ns), 100 * part_ns / std::max(time.wall_ns, 1.0)));
  }
  lines.push_back(fmt::format("{}.", fmt::join(parts, ", ")));

  if (std::string stalls = say_rare_stalls(time); !stalls.empty()) lines.push_back(std::move(stalls));
  if (advice.body) lines.push_back(fmt::format("It is launched from {}.", say_lines(*advice.body)));
  for (const StepAdvice::OtherLoop& loop : advice.earlier_loops) {
    // One with no line is a framework's own, such as an autotuner's.
    if (loop.body)
      lines.push_back(
          fmt::format("Before it, another loop ran for {}, from {}.", say_time(loop.time_ns), say_lines(*loop.body)));
  }
  if (profile.steps.size() > 1) lines.push_back(how_ranks_differ(profile));
  parts.clear();
  for (const auto& [phase, time_ns] : advice.phases_ns)
    parts.push_back(fmt::format("{} {}", words_of(phase), say_time(time_ns)));
  if (!parts.empty()) lines.push_back(fmt::format("Kernels by phase: {}.", fmt::join(parts, ", ")));

  if (const Step& step = *time.step; step.capacity_bytes > 0) {
    lines.push_back(fmt::format("It runs with {} of the GPU's memory in use, and {} free.", say_bytes(step.used_bytes),
                                say_bytes(step.capacity_bytes - std::min(step.capacity_bytes, step.used_bytes))));
  }

  const auto rate = [&](const StepAdvice::Rate& each, std::string_view unit) {
    const double per_second = 1e9 * each.amount / std::max(time.wall_ns, 1.0);
    return fmt::format("{} at {}/s, {} of the {}/s {} peak", say_amount(each.amount, unit),
                       say_amount(per_second, unit), say_percent(per_second / std::max(each.peak, 1.0)),
                       say_amount(each.peak, unit), each.name);
  };
  if (const std::optional<StepAdvice::Rate>& arithmetic = advice.arithmetic) {
    const double busy_ns = 1e9 * arithmetic->amount / std::max(arithmetic->peak, 1.0);
    lines.push_back(arithmetic->is_of_activity
                        ? fmt::format("It keeps the {} {} busy.",
                                      arithmetic->name.ends_with("tensor") ? "tensor cores" : arithmetic->name,
                                      say_percent(busy_ns / std::max(time.wall_ns, 1.0)))
                        : "Its main kind of arithmetic is " + rate(*arithmetic, "FLOP") + ".");
  }
  if (advice.dram) lines.push_back("It moves " + rate(*advice.dram, "B") + ".");
  return lines;
}

std::string why_no_call_sites(const Profile& profile, GroupBy by) {
  const auto any_site = [&](const auto& holds) { return std::ranges::any_of(profile.call_sites, holds); };
  if (by == GroupBy::kNvtx) return "";
  if (by == GroupBy::kModule)
    return any_site([](const CallSite& site) { return !modules_of(site).empty(); })
               ? ""
               : "No launch has a module. Only PyTorch has them, on Python 3.11 or later.";
  if (by == GroupBy::kOperator)
    return any_site([](const CallSite& site) { return !site.operators.empty(); })
               ? ""
               : "No launch has an operator. Only PyTorch and JAX give them.";
  const auto has_line = [](const CallSite& site) {
    return site.users_frame() != nullptr && site.users_frame()->line > 0;
  };
  if (any_site(has_line)) return "";
  if (profile.call_sites.size() == 1) return "The report has no call sites. Profile the program again.";
  // The run has warned already if the interpreter's frames could not be read.
  const auto is_python = [](const ProcessInfo& process) {
    return std::filesystem::path(process.executable).filename().string().starts_with("python");
  };
  if (std::ranges::any_of(profile.processes, is_python)) return "No launch has a line of yours.";
  return "No launch has a line of yours. For a native program, compile its host code with -g, and install binutils for "
         "addr2line.";
}

std::vector<std::string> shortfalls_of(const Profile& profile, const StepAdvice& advice) {
  constexpr double kNearlyAll = 0.95;
  std::vector<std::string> notes;
  if (std::string why = why_no_call_sites(profile, GroupBy::kLine); !why.empty()) notes.push_back(std::move(why));
  if (advice.time.step->steps_timed == 0) {
    notes.emplace_back(advice.time.step->repeats
                           ? "The loop ended before any step could be timed undisturbed, so the idle time includes the "
                             "cost of tracing. Run 20 steps or more."
                           : "The idle time includes the program's start and the cost of tracing.");
  }
  if (std::string stall = say_single_stall(profile, advice.time); !stall.empty()) notes.push_back(std::move(stall));
  if (advice.measured_share >= kNearlyAll) return notes;
  const Launch* longest = nullptr;
  for (const Launch& launch : profile.launches) {
    if (launch.not_measured && launch.not_measured.code != ReasonCode::kCollective &&
        (longest == nullptr || launch.gpu_time_ns() > longest->gpu_time_ns()))
      longest = &launch;
  }
  if (longest == nullptr) return notes;
  notes.push_back(fmt::format(
      "{} of the kernels' time has no counters, so it is not in the rates, and has no findings of its own: {}.",
      say_percent(1 - advice.measured_share), longest->not_measured.text));
  return notes;
}

}  // namespace warpscope::view
