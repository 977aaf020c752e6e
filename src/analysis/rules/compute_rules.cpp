// Rules about wasted instructions.
#include "analysis/metrics/peaks.h"
#include "analysis/rules/rule.h"
#include "analysis/rules/time_model.h"
#include "analysis/rules/waste.h"
#include "analysis/source/sass.h"

namespace warpscope {
namespace {

using enum Metric;

Fix fewer_instructions(const Evidence& evidence, double share) {
  return {relief_of({Unit::kIssue, Unit::kAlu, Unit::kFma, Unit::kFp64, Unit::kSpecial}, share),
          share * exposure_to_arithmetic(evidence)};
}

// Takes some instructions away, with all the work of the pipes that they alone use.
Fix without(const Evidence& evidence, double instructions, double samples, std::initializer_list<Unit> pipes) {
  Fix fix = fewer_instructions(evidence,
                               std::min(1.0, instructions / static_cast<double>(evidence.source->sum.counts.executed)));
  fix.warp_time = std::max(fix.warp_time, evidence.share_of_samples(samples));
  for (const Unit pipe : pipes) fix.relief[pipe] = 1;
  return fix;
}

// The compiler turns a short branch into predicates, which idle lanes just as well.
double working_lanes(const InstructionProfile& each) {
  const bool by_predicate = each.counts.enabled_threads > 0 && sass::is_predicated(each.code) &&
                            !sass::is_one_of(each.code, {"BRA", "EXIT", "CALL", "RET", "BREAK"});
  return static_cast<double>(by_predicate ? each.counts.enabled_threads : each.counts.active_threads);
}

std::optional<Finding> divergent_instructions(const Evidence& evidence, double lanes) {
  constexpr double kLeastIdle = 0.2;
  const Waste waste = locate_waste(*evidence.source, [&](const InstructionProfile& each) {
    const double all = lanes * static_cast<double>(each.counts.executed);
    return working_lanes(each) < (1 - kLeastIdle) * all ? all - working_lanes(each) : 0;
  });
  const double idle = waste.total / (lanes * static_cast<double>(evidence.source->sum.counts.executed));
  if (!waste.culprit || idle < kLeastIdle) return std::nullopt;
  const double active = working_lanes(*waste.worst) / static_cast<double>(waste.worst->counts.executed);
  return with_gain({.facts = Divergence{waste.culprit, active, idle}, .line = waste.line()}, evidence,
                   fewer_instructions(evidence, idle));
}

std::optional<Finding> divergence(const Evidence& evidence,
                                  const Inputs<kThreadInstructions, kWarpInstructions>& inputs) {
  // Tensor kernels leave single threads to drive copies and barriers, on purpose.
  if (evidence.load.uses_tensor_cores() || !evidence.is_kernel) return std::nullopt;
  const std::uint64_t threads = std::max<std::uint64_t>(evidence.launch.shape.block.volume(), 1);
  const double lanes = ratio(threads, divide_up(threads, kThreadsPerWarp));
  if (evidence.has_counts()) return divergent_instructions(evidence, lanes);

  // This counter costs no pass. It also counts branches that are not taken as idle, so it must be well below full.
  constexpr double kMostActive = 0.7;
  const std::optional<double> active = quotient(inputs.get<kThreadInstructions>(), inputs.get<kWarpInstructions>());
  if (!active || *active > kMostActive * lanes) return std::nullopt;
  const double idle = 1 - *active / lanes;
  return with_gain({.facts = Divergence{std::nullopt, *active, idle}, .wants_source = true}, evidence,
                   fewer_instructions(evidence, idle));
}

std::optional<Finding> double_round_trips(const Evidence& evidence) {
  // A double accumulator is widened often and narrowed once, and that is a choice.
  constexpr double kMostWideningsPerNarrowing = 8;
  constexpr double kLeastShare = 0.02;
  const auto widens = [](const Instruction& code) { return sass::mnemonic(code).starts_with("F2F.F64.F32"); };
  const auto narrows = [](const Instruction& code) { return sass::mnemonic(code).starts_with("F2F.F32.F64"); };
  const double widened = executions_of(*evidence.source, widens).total;
  const double narrowed = executions_of(*evidence.source, narrows).total;
  if (widened == 0 || narrowed < widened / kMostWideningsPerNarrowing) return std::nullopt;

  const Waste waste = executions_of(*evidence.source, [&](const Instruction& code) {
    return widens(code) || narrows(code) || sass::is_one_of(code, {"DADD", "DMUL", "DFMA"});
  });
  const auto executed = static_cast<double>(evidence.source->sum.counts.executed);
  if (!waste.culprit ||
      (evidence.share_of_samples(waste.samples) < kLeastShare && waste.total < kLeastShare * executed))
    return std::nullopt;
  // A function such as exp takes far longer in double, and each of its constants takes two moves.
  const Waste moves = locate_waste(*evidence.source, [&](const InstructionProfile& each) {
    const bool is_on_line =
        each.line == waste.line() || (each.line && std::ranges::count(waste.culprit->other_lines, *each.line) > 0);
    const bool is_move =
        sass::is_one_of(each.code, {"MOV", "UMOV"}) || sass::mnemonic(each.code).starts_with("IMAD.MOV");
    return is_on_line && is_move ? static_cast<double>(each.counts.executed) : 0;
  });
  const double pipe_load = std::max(evidence.load[Unit::kSpecial], evidence.load[Unit::kFp64]);
  return with_gain(
      {.facts = DoubleRoundTrips{*waste.culprit, widened + narrowed, pipe_load}, .line = waste.line()}, evidence,
      without(evidence, waste.total + moves.total, waste.samples + moves.samples, {Unit::kSpecial, Unit::kFp64}));
}

std::optional<Finding> fp64_in_fp32(const Evidence& evidence) {
  constexpr std::int64_t kTimesSlowerIfScarce = 16;
  if (evidence.has_code()) return double_round_trips(evidence);

  // Where FP64 is slow its pipe also does the conversions, so the counters cannot tell an accident from a choice.
  const std::int64_t times_slower = evidence.gpu.info.attribute("single_to_double_precision_perf_ratio");
  if (times_slower >= kTimesSlowerIfScarce && evidence.load[Unit::kFp64] >= kBusy) {
    const double saved = 1 - 1 / static_cast<double>(times_slower);
    return with_gain(
        {.facts = SlowDoubles{evidence.load[Unit::kFp64], times_slower}, .wants_source = evidence.source == nullptr},
        evidence, {{{Unit::kFp64, saved}}, saved * evidence.nearness(Unit::kFp64)});
  }

  // Real double arithmetic keeps the FP64 pipe busier than the pipe that converts.
  constexpr double kLeastConverting = 0.4;
  constexpr double kLeastFp64Beside = 0.05;
  constexpr double kMostFp64Beside = 0.5;
  const double converting = evidence.load[Unit::kSpecial];
  const double fp64 = evidence.load[Unit::kFp64];
  if (converting < kLeastConverting || fp64 < kLeastFp64Beside * converting || fp64 > kMostFp64Beside * converting)
    return std::nullopt;
  const bool has_lines = evidence.source != nullptr && !evidence.source->lines.empty();
  return with_gain({.facts = DoubleRoundTripsByPipes{converting, fp64},
                    .line = has_lines ? std::optional(evidence.source->lines.front().line) : std::nullopt,
                    .wants_source = evidence.source == nullptr},
                   evidence, {relief_of({Unit::kSpecial, Unit::kFp64}, 1), evidence.nearness(Unit::kSpecial)});
}

std::optional<Finding> integer_division(const Evidence& evidence) {
  // Beyond the two that a division by a constant takes.
  constexpr double kInstructionsFor32Bits = 18;
  constexpr double kInstructionsFor64Bits = 70;
  constexpr double kLeastShare = 0.1;
  if (!evidence.has_code()) return std::nullopt;
  const Waste waste = locate_waste(*evidence.source, [](const InstructionProfile& each) {
    if (!sass::begins_division(each.code)) return 0.0;
    return (has_any(sass::mnemonic(each.code), {"64"}) ? kInstructionsFor64Bits : kInstructionsFor32Bits) *
           static_cast<double>(each.counts.executed);
  });
  const double share = std::min(1.0, waste.total / static_cast<double>(evidence.source->sum.counts.executed));
  if (!waste.culprit || share < kLeastShare) return std::nullopt;
  return with_gain({.facts = IntegerDivision{*waste.culprit, share}, .line = waste.line()}, evidence,
                   without(evidence, waste.total, 0, {Unit::kSpecial}));
}

std::optional<Finding> conversions(const Evidence& evidence) {
  if (!evidence.has_counts() || evidence.load[Unit::kSpecial] < kBusy || fp64_in_fp32(evidence) ||
      integer_division(evidence))
    return std::nullopt;
  const Waste waste = executions_of_conversions(*evidence.source);
  const double others = executions_of_opcodes(*evidence.source, {"MUFU", "POPC", "FLO", "BREV"}).total;
  if (!waste.culprit || waste.total < others) return std::nullopt;
  const double share = waste.total / (waste.total + others);
  return with_gain({.facts = Conversions{*waste.culprit, evidence.load[Unit::kSpecial]}, .line = waste.line()},
                   evidence, {{{Unit::kSpecial, share}}, share * evidence.nearness(Unit::kSpecial)});
}

// With 16-bit inputs the tensor cores give the same result. With wider ones they cost precision, which only the author
// can weigh, so nothing is promised.
std::optional<Finding> tensor_cores_unused(const Evidence& evidence) {
  constexpr double kLeastShare = 0.5;
  if (!evidence.has_code() || !evidence.load.complete() || evidence.load.uses_tensor_cores()) return std::nullopt;
  const std::optional<FmaProduct>& product = evidence.fma_product;
  if (!product || !product->products.culprit) return std::nullopt;
  const double share = product->products.total / static_cast<double>(evidence.source->sum.counts.executed);
  if (share < kLeastShare && !product->has_16_bit_inputs) return std::nullopt;
  Finding finding{.facts = TensorCoresUnused{*product->products.culprit, share, product->has_16_bit_inputs},
                  .line = product->products.line()};
  const std::optional<double> rate =
      quotient(1e9 * 2 * kThreadsPerWarp * product->products.total, evidence.duration_ns);
  const std::optional<double> time_left = quotient(rate, kLibrarysShareOfTensorPeak * tensor_peak(evidence.gpu));
  if (product->has_16_bit_inputs && time_left) {
    finding.gain = gain_from(
        evidence, {relief_of({Unit::kIssue, Unit::kAlu, Unit::kFma, Unit::kL1}, 1 - *time_left), 1 - *time_left});
  }
  return finding;
}

std::optional<Finding> debug_build(const Evidence& evidence) {
  if (!evidence.launch.shape.debug_build) return std::nullopt;
  return Finding{.facts = DebugBuild{}, .rank = Rank::kWarning};
}

}  // namespace

std::vector<Rule> compute_rules() {
  return {
      {"divergence", Audience::kCudaAuthors, "The threads of a warp take different paths", divergence},
      {"fp64-in-fp32", Audience::kAuthors, "Float code is converted to double and back", fp64_in_fp32},
      {"integer-division", Audience::kAuthors, "Integers are divided by a value that is known only at run time",
       integer_division},
      {"conversions", Audience::kAuthors, "Type conversions fill the special-function pipe", conversions},
      {"tensor-cores-unused", Audience::kAuthors, "A matrix product runs on the FMA pipe", tensor_cores_unused},
      {"debug-build", Audience::kCallers, "The kernel was compiled with -G", debug_build},
  };
}

}  // namespace warpscope
