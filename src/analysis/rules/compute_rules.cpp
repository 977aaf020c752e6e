// Rules about wasted instructions.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/quantity.h"
#include "analysis/rules/waste.h"
#include "analysis/source/sass.h"

namespace warpscope {
namespace {

std::vector<Unit> arithmetic_units() { return {Unit::kIssue, Unit::kAlu, Unit::kFma, Unit::kFp64, Unit::kSpecial}; }

Waste executions_of(const SourceProfile& source, const std::function<bool(const Instruction&)>& chosen) {
  return locate_waste(source, [&](const InstructionProfile& each) {
    return chosen(each.code) ? static_cast<double>(each.counts.executed) : 0;
  });
}

// The compiler turns a short branch into predicates, which idle lanes just as well.
double working_lanes(const InstructionProfile& each) {
  const bool by_predicate = each.counts.enabled_threads > 0 && sass::is_predicated(each.code) &&
                            !sass::is_one_of(each.code, {"BRA", "EXIT", "CALL", "RET", "BREAK"});
  return static_cast<double>(by_predicate ? each.counts.enabled_threads : each.counts.active_threads);
}

std::optional<Finding> divergence(const Evidence& evidence) {
  constexpr const char* kHeadline = "Slowed by divergent warps";
  constexpr const char* kRemedy =
      "Make the threads of a warp take the same path: branch on the warp's index and not the thread's, or sort the "
      "work by kind first.";
  constexpr double kLeastIdle = 0.2;
  // Tensor kernels leave single threads to drive copies and barriers, on purpose.
  if (evidence.load.uses_tensor_cores() || !evidence.view.is_kernel()) return std::nullopt;
  const std::uint64_t threads = std::max<std::uint64_t>(evidence.view.launch.shape.block.volume(), 1);
  const double lanes = static_cast<double>(threads) / static_cast<double>(divide_up(threads, 32));
  if (evidence.has_counts()) {
    const Waste waste = locate_waste(*evidence.source, [&](const InstructionProfile& each) {
      const double all = lanes * static_cast<double>(each.counts.executed);
      return working_lanes(each) < (1 - kLeastIdle) * all ? all - working_lanes(each) : 0;
    });
    const double idle = waste.total / (lanes * static_cast<double>(evidence.source->sum.counts.executed));
    if (waste.worst == nullptr || idle < kLeastIdle) return std::nullopt;
    return with_gain({.headline = kHeadline,
                      .message = fmt::format(
                          "{} runs with {:.1f} of a warp's 32 threads.{} Over the kernel, {} of the lanes idle. {}",
                          waste.place, working_lanes(*waste.worst) / static_cast<double>(waste.worst->counts.executed),
                          waste.others, say_percent(idle), kRemedy),
                      .line = waste.line},
                     evidence.load, arithmetic_units(), idle, waste.sample_share);
  }
  // This counter costs no pass. It also counts branches that are not taken as idle, so it must be well below full.
  static const Formula kActive(
      "sm__thread_inst_executed_pred_on_realtime.sum|smsp__thread_inst_executed.sum / sm__inst_executed.sum");
  const std::optional<double> active = evidence.view(kActive);
  if (!active || *active > 0.7 * lanes) return std::nullopt;
  return with_gain({.headline = kHeadline,
                    .message = fmt::format("An instruction runs with {:.1f} of a warp's 32 threads on average. {}",
                                           *active, kRemedy),
                    .wants_source = true},
                   evidence.load, arithmetic_units(), 1 - *active / lanes);
}

std::optional<Finding> fp64_in_fp32(const Evidence& evidence) {
  constexpr const char* kHeadline = "Slowed by double precision in float code";
  constexpr const char* kRemedy = "Write literals with an f (0.5f), and call the float functions (sqrtf, expf).";
  const Load& load = evidence.load;
  if (evidence.has_counts() && evidence.source->has_sass) {
    const auto named = [](std::string_view start) {
      return [start](const Instruction& code) { return sass::mnemonic(code).starts_with(start); };
    };
    const double widened = executions_of(*evidence.source, named("F2F.F64.F32")).total;
    const double narrowed = executions_of(*evidence.source, named("F2F.F32.F64")).total;
    const Waste waste = executions_of(*evidence.source, [&](const Instruction& code) {
      return named("F2F.F64.F32")(code) || named("F2F.F32.F64")(code) ||
             sass::is_one_of(code, {"DADD", "DMUL", "DFMA"});
    });
    // A double accumulator is widened often and narrowed once, and that is a choice.
    if (narrowed == 0 || narrowed < widened / 8 || widened == 0 ||
        (waste.sample_share < 0.02 && waste.total < 0.02 * static_cast<double>(evidence.source->sum.counts.executed))) {
      return std::nullopt;
    }
    return with_gain(
        {.headline = kHeadline,
         .message = fmt::format(
             "{} converts floats to double, computes, and converts back.{} That is {} conversions, on a pipe "
             "that is {} busy. {}",
             waste.place, waste.others, say_count(widened + narrowed),
             say_percent(std::max(load[Unit::kSpecial], load[Unit::kFp64])), kRemedy),
         .line = waste.line},
        load, {Unit::kSpecial, Unit::kFp64}, 1, waste.sample_share);
  }
  // Real double arithmetic keeps the FP64 pipe busier than the pipe that converts.
  if (load[Unit::kSpecial] < 0.4 || load[Unit::kFp64] < 0.05 * load[Unit::kSpecial] ||
      load[Unit::kFp64] > 0.5 * load[Unit::kSpecial]) {
    return std::nullopt;
  }
  const bool has_lines = evidence.source != nullptr && !evidence.source->lines.empty();
  return with_gain({.headline = kHeadline,
                    .message = fmt::format(
                        "The pipe that converts is {} busy and the FP64 pipe {}, which is what floats converted to "
                        "double and back look like. {}",
                        say_percent(load[Unit::kSpecial]), say_percent(load[Unit::kFp64]), kRemedy),
                    .line = has_lines ? std::optional(evidence.source->lines.front().line) : std::nullopt,
                    .wants_source = evidence.source == nullptr},
                   load, {Unit::kSpecial, Unit::kFp64}, 1);
}

std::optional<Finding> conversions(const Evidence& evidence) {
  if (!evidence.has_counts() || evidence.load[Unit::kSpecial] < kBusy || fp64_in_fp32(evidence)) return std::nullopt;
  const Waste waste = executions_of(*evidence.source, [](const Instruction& code) {
    return sass::is_one_of(code, {"F2F", "F2I", "I2F", "FRND"});
  });
  const double others = executions_of(*evidence.source, [](const Instruction& code) {
                          return sass::is_one_of(code, {"MUFU", "POPC", "FLO", "BREV"});
                        }).total;
  if (waste.worst == nullptr || waste.total < others) return std::nullopt;
  return with_gain(
      {.headline = "Slowed by type conversions",
       .message = fmt::format(
           "{} converts between types.{} Conversions run at a fraction of the arithmetic rate, and keep "
           "their pipe {} busy. Keep values in one type through the loop, and divide integers by constants.",
           waste.place, waste.others, say_percent(evidence.load[Unit::kSpecial])),
       .line = waste.line},
      evidence.load, {Unit::kSpecial}, waste.total / (waste.total + others), waste.sample_share);
}

// A matrix product is mostly multiply-adds whose operands keep coming from shared memory.
std::optional<Finding> tensor_cores_unused(const Evidence& evidence) {
  const Load& load = evidence.load;
  if (!evidence.has_counts() || !load.complete() || load.uses_tensor_cores()) return std::nullopt;
  const Waste products = executions_of(*evidence.source, [](const Instruction& code) {
    return sass::is_one_of(code, {"FFMA", "HFMA2"});
  });
  const double loads =
      executions_of(*evidence.source, [](const Instruction& code) { return sass::opcode(code) == "LDS"; }).total;
  const double share = products.total / static_cast<double>(evidence.source->sum.counts.executed);
  if (products.worst == nullptr || share < 0.5 || loads < products.total / 64) return std::nullopt;
  Finding finding =
      with_gain({.headline = "Multiplies matrices without the tensor cores",
                 .message = fmt::format(
                     "{} multiplies and adds values from shared memory, which is {} of all instructions, while the "
                     "tensor cores idle. If this is a matrix product, call cuBLAS or CUTLASS, or use mma "
                     "instructions. TF32, BF16 and FP16 inputs run several times faster there.",
                     products.place, say_percent(share)),
                 .line = products.line},
                load, {Unit::kFma, Unit::kIssue, Unit::kL1}, 0.8, std::min(1.0, products.sample_share / share));
  finding.wastes.clear();  // The arithmetic is needed. It could only run elsewhere.
  if (load[Unit::kFma] < 0.25) finding.rank = Rank::kSymptom;
  return finding;
}

std::optional<Finding> debug_build(const Evidence& evidence) {
  if (!evidence.view.launch.shape.debug_build) return std::nullopt;
  return Finding{
      .rank = Rank::kWarning,
      .headline = "Built with -G",
      .message =
          "This kernel was compiled with -G, which turns optimisation off, so these figures say little about a "
          "release build. Compile with -O3 -lineinfo instead."};
}

constexpr Rule kRules[] = {
    {"divergence", "The threads of a warp take different paths", divergence},
    {"fp64-in-fp32", "Float code is converted to double and back", fp64_in_fp32},
    {"conversions", "Type conversions fill the special-function pipe", conversions},
    {"tensor-cores-unused", "A matrix product runs on the FMA pipe", tensor_cores_unused},
    {"debug-build", "The kernel was compiled with -G", debug_build},
};

}  // namespace

std::span<const Rule> compute_rules() { return kRules; }

}  // namespace warpscope
