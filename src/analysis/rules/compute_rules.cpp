// Rules about wasted instructions.
#include "analysis/rules/rule.h"
#include "analysis/rules/waste.h"
#include "analysis/source/sass.h"

namespace warpscope {
namespace {

using enum Metric;

std::vector<Unit> arithmetic_units() { return {Unit::kIssue, Unit::kAlu, Unit::kFma, Unit::kFp64, Unit::kSpecial}; }

Waste executions_of(const SourceProfile& source, const std::function<bool(const Instruction&)>& chosen) {
  return locate_waste(source, [&](const InstructionProfile& each) {
    return chosen(each.code) ? static_cast<double>(each.counts.executed) : 0;
  });
}

Waste executions_of_opcodes(const SourceProfile& source, std::initializer_list<std::string_view> opcodes) {
  return executions_of(source, [&](const Instruction& code) { return sass::is_one_of(code, opcodes); });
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
  return with_gain({.facts = Divergence{waste.culprit, active, idle}, .line = waste.line()}, evidence.load,
                   arithmetic_units(), idle, waste.sample_share);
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
  return with_gain({.facts = Divergence{std::nullopt, *active, idle}, .wants_source = true}, evidence.load,
                   arithmetic_units(), idle);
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
  if (!waste.culprit || (waste.sample_share < kLeastShare && waste.total < kLeastShare * executed)) return std::nullopt;
  const double pipe_load = std::max(evidence.load[Unit::kSpecial], evidence.load[Unit::kFp64]);
  return with_gain({.facts = DoubleRoundTrips{*waste.culprit, widened + narrowed, pipe_load}, .line = waste.line()},
                   evidence.load, {Unit::kSpecial, Unit::kFp64}, 1, waste.sample_share);
}

std::optional<Finding> fp64_in_fp32(const Evidence& evidence) {
  if (evidence.has_counts() && evidence.source->has_sass) return double_round_trips(evidence);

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
                   evidence.load, {Unit::kSpecial, Unit::kFp64}, 1);
}

std::optional<Finding> conversions(const Evidence& evidence) {
  if (!evidence.has_counts() || evidence.load[Unit::kSpecial] < kBusy || fp64_in_fp32(evidence)) return std::nullopt;
  const Waste waste = executions_of_opcodes(*evidence.source, {"F2F", "F2I", "I2F", "FRND"});
  const double others = executions_of_opcodes(*evidence.source, {"MUFU", "POPC", "FLO", "BREV"}).total;
  if (!waste.culprit || waste.total < others) return std::nullopt;
  return with_gain({.facts = Conversions{*waste.culprit, evidence.load[Unit::kSpecial]}, .line = waste.line()},
                   evidence.load, {Unit::kSpecial}, waste.total / (waste.total + others), waste.sample_share);
}

// A matrix product is mostly multiply-adds whose operands keep coming from shared memory.
std::optional<Finding> tensor_cores_unused(const Evidence& evidence) {
  constexpr double kLeastShare = 0.5;
  constexpr double kMostProductsPerLoad = 64;
  constexpr double kWorkRemoved = 0.8;
  constexpr double kLeastFmaForACause = 0.25;
  const Load& load = evidence.load;
  if (!evidence.has_counts() || !load.complete() || load.uses_tensor_cores()) return std::nullopt;
  const Waste products = executions_of_opcodes(*evidence.source, {"FFMA", "HFMA2"});
  const double loads = executions_of_opcodes(*evidence.source, {"LDS"}).total;
  const double share = products.total / static_cast<double>(evidence.source->sum.counts.executed);
  if (!products.culprit || share < kLeastShare || loads < products.total / kMostProductsPerLoad) return std::nullopt;

  Finding finding =
      with_gain({.facts = TensorCoresUnused{*products.culprit, share}, .line = products.line()}, load,
                {Unit::kFma, Unit::kIssue, Unit::kL1}, kWorkRemoved, std::min(1.0, products.sample_share / share));
  finding.wastes.clear();  // The arithmetic is needed. It could only run elsewhere.
  if (load[Unit::kFma] < kLeastFmaForACause) finding.rank = Rank::kSymptom;
  return finding;
}

std::optional<Finding> debug_build(const Evidence& evidence) {
  if (!evidence.launch.shape.debug_build) return std::nullopt;
  return Finding{.facts = DebugBuild{}, .rank = Rank::kWarning};
}

}  // namespace

std::vector<Rule> compute_rules() {
  return {
      {"divergence", "The threads of a warp take different paths", divergence},
      {"fp64-in-fp32", "Float code is converted to double and back", fp64_in_fp32},
      {"conversions", "Type conversions fill the special-function pipe", conversions},
      {"tensor-cores-unused", "A matrix product runs on the FMA pipe", tensor_cores_unused},
      {"debug-build", "The kernel was compiled with -G", debug_build},
  };
}

}  // namespace warpscope
