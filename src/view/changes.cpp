#include "view/changes.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "view/phrases.h"
#include "view/quantity.h"
#include "view/values.h"

namespace warpscope::view {
namespace {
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

std::string_view ready_made_for(const std::vector<std::string>& operators) {
  const auto has = [&](std::string_view name) { return std::ranges::count(operators, name) > 0; };
  if (has("aten::tanh") && has("aten::pow")) return " If this is GELU, F.gelu(x, approximate=\"tanh\") is one kernel.";
  if (has("aten::erf")) return " If this is GELU, F.gelu(x) is one kernel.";
  if (has("aten::mean") && (has("aten::rsqrt") || has("aten::sqrt")))
    return " If this is a normalisation, F.rms_norm and F.layer_norm are one kernel each.";
  if (has("aten::exp") && has("aten::sum")) return " If this is a softmax, torch.softmax is one kernel.";
  return "";
}

std::string explain(const UnfusedChain& facts, const Change& change) {
  constexpr std::size_t kMostOperatorsNamed = 6;
  std::string names = fmt::format(
      "{}", fmt::join(std::span(facts.operators).first(std::min(kMostOperatorsNamed, facts.operators.size())), ", "));
  boost::replace_all(names, "aten::", "");
  const std::string evidence = fmt::format("{}{} take {}, each reading from memory what another has just written.",
                                           counted(facts.launches, "kernel", "kernels"),
                                           names.empty() ? "" : " (" + names + ")", say_time(change.costs_ns));
  if (facts.is_attention)
    return evidence + " This is attention, whose scores need never reach memory: " +
           (facts.is_pytorch ? "call F.scaled_dot_product_attention(q, k, v)."
                             : "call a fused attention, such as cuDNN's.");
  if (!facts.is_pytorch)
    return evidence + " Do their work in one kernel. In CuPy, put it in a function with @cupy.fuse().";
  return fmt::format("{} Put this code in a function with @torch.compile.{}", evidence,
                     ready_made_for(facts.operators));
}

std::string explain(const LayoutConversion& facts, const Change& change) {
  return fmt::format("{} take {} in all. {}", counted(facts.launches, "kernel", "kernels"), say_time(change.costs_ns),
                     phrase(facts, Author::kLibrary).message);
}

std::string explain(const HostSync& facts, const Change& change) {
  return fmt::format(
      "The host waits for the GPU here {} in each step, and the GPU then idles for {} until work is queued again. {}",
      facts.waits == 1 ? "once" : counted(facts.waits, "time", "times"), say_time(change.costs_ns),
      facts.operator_name.empty() ? "Wait only where the host needs a result, and then once for many."
                                  : "Keep values on the GPU as tensors, and read them (.item(), .cpu(), if, print) "
                                    "once in many steps. Make constants before the loop.");
}

std::string explain(const LaunchBound& facts, const Change& /*change*/) {
  const char* for_pytorch =
      facts.is_one_line
          ? "Do the work in one call: stack the tensors, or use the torch._foreach_ functions or a fused optimizer."
          : "Compile this call with torch.compile(mode=\"reduce-overhead\"), which replays it as a CUDA graph, or use "
            "a larger batch.";
  if (facts.is_generation)
    for_pytorch =
        "Pass cache_implementation=\"static\" to generate(), which then compiles the model and replays it as a CUDA "
        "graph, or use a larger batch.";
  return fmt::format("Launching {} of {} each takes longer than running them, so the GPU idles. {}",
                     counted(facts.launches, "kernel", "kernels"), say_time(facts.mean_kernel_ns),
                     facts.is_pytorch ? for_pytorch
                                      : "Give one launch the work of many, or capture them in a CUDA graph. In JAX, "
                                        "put the loop under jax.jit with lax.scan.");
}

std::string explain(const HostBound& facts, const Change& change) {
  if (facts.is_in_cudnn)
    return fmt::format(
        "The GPU idles for {} while the host is inside cuDNN, which builds a plan for each new shape. Pad the inputs "
        "to a few fixed shapes. For attention, torch.backends.cuda.enable_cudnn_sdp(False) chooses kernels that need "
        "no plan.",
        say_time(change.costs_ns));
  return fmt::format(
      "The GPU idles for {} while the host works {}. Do that work on the GPU, before the loop, or in other processes, "
      "such as a DataLoader's workers.",
      say_time(change.costs_ns), facts.was_sampled ? "at this line" : "before this line");
}

std::string explain(const PageableCopy& facts, const Change& change) {
  return fmt::format("Copying {} takes {}, at {}, because the host's memory is not pinned. {}",
                     say_amount(facts.bytes, "B"), say_time(change.costs_ns), say_amount(facts.bytes_per_second, "B/s"),
                     facts.is_pytorch ? "Keep the tensor in pinned memory, with DataLoader(pin_memory=True) or one "
                                        ".pin_memory() before the loop, and copy with non_blocking=True."
                                      : "Allocate it once with cudaMallocHost, and copy with cudaMemcpyAsync.");
}

std::string explain(const ExposedCommunication& facts, const Change& change) {
  return fmt::format(
      "{} run for {} with no kernel beside them, which includes waiting for other ranks. Send less often (DDP's "
      "no_sync with accumulation) or less (bf16_compress_hook), or overlap them with compute (async_op=True). The "
      "saving is an upper bound.",
      counted(facts.collectives, "collective", "collectives"), say_time(change.costs_ns));
}

std::string explain(const KernelFault& facts, const Change& change) {
  return fmt::format("{} takes {}. {}", shortened(facts.kernel, 60), say_time(change.costs_ns),
                     phrase(facts.finding).message);
}

// An estimate has two digits.
double rounded(double value) {
  const double step = std::pow(10, std::floor(std::log10(std::max(value, 1.0))) - 1);
  return std::round(value / step) * step;
}
}  // namespace

std::string message_of(const Change& change) {
  return std::visit([&](const auto& facts) { return explain(facts, change); }, change.facts);
}

std::string place_of(const Change& change) {
  return change.stack.empty() ? "an unknown line" : describe(change.stack.front());
}

std::string saving_of(const Change& change, const StepAdvice& advice) {
  const double time_ns = rounded(change.saves_ns);
  const Scale scale = scale_for(time_ns, "ns");
  return fmt::format("saves about {:g} {} ({:.0f}%)", time_ns / scale.divisor, scale.unit,
                     100 * change.saves_ns / std::max(advice.time.wall_ns, 1.0));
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

  const auto rate = [&](const StepAdvice::Rate& each, std::string_view unit) {
    const double per_second = 1e9 * each.amount / std::max(time.wall_ns, 1.0);
    return fmt::format("{} at {}/s, {} of the {}/s {} peak", say_amount(each.amount, unit),
                       say_amount(per_second, unit), say_percent(per_second / std::max(each.peak, 1.0)),
                       say_amount(each.peak, unit), each.name);
  };
  if (advice.arithmetic) lines.push_back("It does " + rate(*advice.arithmetic, "FLOP") + ".");
  if (advice.dram) lines.push_back("It moves " + rate(*advice.dram, "B") + ".");
  return lines;
}

std::string_view words_of(StepTime::Cause cause) {
  constexpr std::array<std::string_view, StepTime::kCauses> kWords = {"the host's own work", "after a wait for the GPU",
                                                                      "launching is slower than the GPU",
                                                                      "between queued kernels", "cause not recorded"};
  return kWords.at(static_cast<std::size_t>(cause));
}

std::string why_no_call_sites(const Profile& profile, GroupBy by) {
  const auto any_site = [&](const auto& holds) { return std::ranges::any_of(profile.call_sites, holds); };
  if (by == GroupBy::kNvtx) return "";
  if (by == GroupBy::kOperator)
    return any_site([](const CallSite& site) { return !site.operators.empty(); })
               ? ""
               : "No launch has an operator. Only PyTorch and JAX give them.";
  const auto has_line = [](const CallSite& site) {
    return site.users_frame() != nullptr && site.users_frame()->line > 0;
  };
  if (any_site(has_line)) return "";
  if (profile.call_sites.size() == 1) return "The report has no call sites. Profile the program again.";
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
