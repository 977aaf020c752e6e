#include "known_answers.h"

#include <algorithm>

#include "base/error.h"
#include "base/files.h"

namespace warpscope::test {
namespace {

using testing::AnyOf;

constexpr const char* kLineRules[] = {"uncoalesced-global", "bank-conflicts",    "divergence",
                                      "local-memory",       "atomic-contention", "fp64-in-fp32"};

void expect_first(const Json& launches, const std::string& kernel, const std::string& rule,
                  const testing::Matcher<Json>& line = testing::_) {
  const Json launch = named(launches, kernel);
  ASSERT_EQ(first_rule(launch), rule) << kernel << ": " << launch["verdict"];
  EXPECT_THAT(launch["findings"][0]["line"], line) << kernel;
}

void expect_no_line_finding(const Json& launches, const std::string& kernel) {
  for (const char* rule : kLineRules) EXPECT_EQ(finding(named(launches, kernel), rule), nullptr) << kernel;
}

Json in_range(const Json& launches, const std::string& range) {
  const auto found = std::find_if(launches.begin(), launches.end(), [&](const Json& launch) {
    return !launch["nvtx"].empty() && launch["nvtx"][0] == range;
  });
  if (found == launches.end()) throw Error("no launch is in the range " + range);
  return *found;
}

void expect_advice(const Json& launch, const std::string& rule, const std::string& words) {
  ASSERT_EQ(first_rule(launch), rule) << launch["nvtx"] << launch["verdict"];
  EXPECT_THAT(launch["findings"][0]["message"], HasSubstr(words));
}

void expect_nothing_large(const Json& launch) {
  for (const Json& each : launch["findings"]) {
    EXPECT_TRUE(each["estimated_speedup_pct"].is_null() || each["estimated_speedup_pct"] < 20)
        << launch["nvtx"] << each;
  }
}

Json marked_line(const std::string& mark) {
  const std::string text = read_file(in_source("tests/programs/planted.cu"));
  return 1 + std::ranges::count(text.substr(0, text.find("// [" + mark + "]")), '\n');
}

Json hotspot_at(const Json& launch, const Json& line) {
  for (const Json& hotspot : launch["hotspots"]) {
    if (hotspot["line"] == line) return hotspot;
  }
  throw Error("there is no hot spot at line " + line.dump());
}

}  // namespace

void expect_zoo_counts(const Json& zoo) {
  ASSERT_THAT(zoo, SizeIs(12));
  const auto of = [&](const char* kernel, const char* name) { return metric(named(zoo, kernel), name); };
  EXPECT_EQ(of("vectorAdd", "smsp__inst_executed.sum"), 31'300);
  EXPECT_DOUBLE_EQ(of("vectorAdd", "launch__waves_per_multiprocessor"),
                   196 / (8 * of("vectorAdd", "launch__sm_count")));
  EXPECT_NEAR(of("streamCopy", "dram__bytes_read.sum"), 268'435'456, 2'684'354);
  EXPECT_EQ(of("streamCopy", "smsp__inst_executed.sum"), 6'815'744);
  EXPECT_NEAR(of("transposeNaive", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"), 67'108'864, 67'108);
  EXPECT_NEAR(of("transposeTiled<0>", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum") /
                  of("transposeTiled<0>", "smsp__inst_executed_op_shared_ld.sum"),
              32, 0.5);
  EXPECT_EQ(of("fmaChain", "smsp__sass_thread_inst_executed_op_ffma_pred_on.sum"), 17'179'869'184);
  EXPECT_EQ(of("accidentalDouble", "smsp__sass_thread_inst_executed_op_dfma_pred_on.sum"), 1'073'741'824);
  EXPECT_EQ(of("sharedHog", "launch__occupancy_limit_shared_mem"), 2);
  EXPECT_EQ(of("sharedHog", "sm__maximum_warps_per_active_cycle_pct"), 12.5);
  EXPECT_LT(of("atomicPileUp", "sm__throughput.avg.pct_of_peak_sustained_elapsed"), 2);
  EXPECT_NEAR(of("increment", "dram__bytes_read.sum"), 16'777'216, 167'772);

  // These two depend on the size of L2. The local arrays hold 1 GiB, and the atomics keep one of its slices busy.
  const double spilled_bytes = of("localArray", "dram__bytes_write.sum");
  const double atomics_pct = of("atomicPileUp", "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed");
  EXPECT_GT(spilled_bytes, 0.9e9);
  EXPECT_LT(spilled_bytes, 32 * of("localArray", "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum"));
  EXPECT_LT(atomics_pct, 5);
  if (zoo[0]["metrics"].at("device__attribute_display_name") == "NVIDIA H200") {
    EXPECT_NEAR(spilled_bytes, 1.87e9, 0.25e9);
    EXPECT_LT(atomics_pct, 2);
  }
}

void expect_zoo_findings(const Json& zoo) {
  expect_first(zoo, "vectorAdd", "small-grid");
  expect_first(zoo, "streamCopy", "at-memory-roof");
  expect_first(zoo, "transposeNaive", "uncoalesced-global", Json(48));
  expect_first(zoo, "transposeTiled<0>", "bank-conflicts", Json(61));
  expect_first(zoo, "fmaChain", "at-compute-roof");
  expect_first(zoo, "accidentalDouble", "fp64-in-fp32", Json(76));
  expect_first(zoo, "hotSpots", "divergence", AnyOf(Json(86), Json(88)));
  expect_first(zoo, "sharedHog", "low-occupancy");
  expect_first(zoo, "localArray", "local-memory");
  expect_first(zoo, "atomicPileUp", "atomic-contention", Json(110));
  expect_no_line_finding(zoo, "streamCopy");
  expect_no_line_finding(zoo, "transposeTiled<1>");
  EXPECT_EQ(finding(named(zoo, "hotSpots"), "uncoalesced-global")["line"], 90);
  EXPECT_THAT(named(zoo, "sharedHog")["findings"][0]["message"], HasSubstr("limited by shared memory"));
  for (const char* wasteful : {"transposeNaive", "transposeTiled<0>", "accidentalDouble", "hotSpots", "localArray"}) {
    for (const char* roof : {"at-memory-roof", "at-compute-roof"})
      EXPECT_EQ(finding(named(zoo, wasteful), roof), nullptr) << wasteful;
  }
}

void expect_zoo_source_data(const Json& zoo) {
  for (const Json& launch : zoo) {
    SCOPED_TRACE(launch["kernel"].dump() + launch["no_source"].dump());
    const Json& sampling = launch.at("sampling");
    EXPECT_EQ(launch.at("instruction_counts")["executed"], metric(launch, "smsp__inst_executed.sum"));
    EXPECT_GE(sampling["attributed"], 500);
    EXPECT_GE(sampling["attributed"], 0.99 * sampling["total"].get<double>());
    EXPECT_EQ(sampling["blamed"].get<int>() + sampling["unblamed"].get<int>(), sampling["attributed"]);
  }
  for (const int line : {84, 86, 88, 90}) EXPECT_GT(hotspot_at(named(zoo, "hotSpots"), line)["samples"], 0);
  const Json padded = named(zoo, "transposeTiled<1>")["instruction_counts"];
  EXPECT_EQ(padded["shared_wavefronts"], padded["ideal_shared_wavefronts"]);
}

void expect_planted_findings(const Json& planted) {
  expect_first(planted, "arrayOfStructs", "uncoalesced-global", marked_line("stride"));
  expect_first(planted, "fourWayConflict", "bank-conflicts", marked_line("conflict"));
  expect_first(planted, "sumToOne", "atomic-contention", marked_line("global atomic"));
  expect_first(planted, "sharedHistogram", "atomic-contention", marked_line("shared atomic"));
  expect_first(planted, "unevenLoop", "divergence", marked_line("uneven"));
  expect_first(planted, "realDouble", "at-compute-roof");
  for (const char* kernel : {"spreadAtomics", "realDouble", "floatLiterals", "lateUse"})
    expect_no_line_finding(planted, kernel);
  EXPECT_GT(hotspot_at(named(planted, "caller"), marked_line("called"))["share"], 0.25);

  const Json load = hotspot_at(named(planted, "lateUse"), marked_line("load"));
  const Json use = hotspot_at(named(planted, "lateUse"), marked_line("use"));
  EXPECT_GT(use["stalls"]["long_scoreboard"], load["samples"]);
  EXPECT_GE(load["blamed"], use["stalls"]["long_scoreboard"]);
}

void expect_ladder_advice(const Json& matmul) {
  const std::tuple<const char*, const char*, const char*> rungs[] = {
      {"uncoalesced", "uncoalesced-global", "neighbouring addresses"},
      {"coalesced", "cache-rereads", "shared memory"},
      {"tiled", "shared-rereads", "registers"},
      {"registerBlocked", "narrow-loads", "16 bytes"}};
  for (const auto& [kernel, rule, next_step] : rungs) {
    expect_first(matmul, kernel, rule);
    EXPECT_THAT(named(matmul, kernel)["findings"][0]["message"], HasSubstr(next_step));
  }
  EXPECT_THAT(finding(named(matmul, "registerBlocked"), "tensor-cores-unused")["message"], HasSubstr("cuBLAS"));
}

void expect_triton_advice(const Json& launches) {
  for (const char* rung : {"matmul-16", "matmul-32", "matmul-64", "attention-small"})
    expect_advice(in_range(launches, rung), "small-tiles", "block sizes");
  expect_advice(in_range(launches, "matmul-one-stage"), "shallow-pipeline", "Set num_stages=3");
  for (const char* rung : {"matmul-spills", "norm-one-warp"}) {
    expect_advice(in_range(launches, rung), "local-memory", "spills");
    expect_advice(in_range(launches, rung), "local-memory", "Raise num_warps");
  }
  expect_advice(in_range(launches, "norm-transposed"), "uncoalesced-global", "stride");
  for (const char* rung : {"attention-good", "matmul-good", "norm-good"})
    expect_nothing_large(in_range(launches, rung));
  EXPECT_EQ(in_range(launches, "matmul-good")["configuration"],
            Json::parse(R"({"BM": 128, "BN": 256, "BK": 64, "num_warps": 8, "num_stages": 3})"));
  EXPECT_THAT(in_range(launches, "attention-good")["verdict"], testing::ContainsRegex("[34][0-9][0-9] TFLOP/s"));
  for (const Json& launch : launches)
    EXPECT_THAT(launch["findings"].dump(), Not(testing::ContainsRegex("threadIdx|launch_bounds|shared array")));
}

void expect_library_advice(const Json& launches) {
  expect_advice(in_range(launches, "gemm-odd"), "misaligned-matmul", "Pad it to 50304");
  expect_advice(in_range(launches, "gemm-fp32"), "fp32-matmul", "set_float32_matmul_precision");
  expect_advice(in_range(launches, "conv-nchw"), "layout-conversion", "channels_last");
  expect_advice(in_range(launches, "flash"), "attention-backend", "CUDNN_ATTENTION");
  expect_nothing_large(in_range(launches, "gemm-256-rows"));
  for (const char* call : {"gemm-large", "gemm-one-row", "conv-nhwc"})
    EXPECT_THAT(first_rule(in_range(launches, call)), testing::EndsWith("-roof")) << call;
  for (const Json& launch : launches)
    EXPECT_THAT(launch["findings"].dump(), Not(testing::ContainsRegex("threadIdx|equal work|warps,")));
}

void expect_advice_on_traps(const Json& launches) {
  expect_nothing_large(named(launches, "bulk<2>"));
  for (const char* kernel : {"overTheBus<float>", "overTheBus<float4>"}) {
    expect_advice(named(launches, kernel), "host-memory", "GPU memory");
    EXPECT_EQ(finding(named(launches, kernel), "narrow-loads"), nullptr);
  }
  expect_advice(named(launches, "modulo"), "integer-division", "constant");
  for (const Json& launch : launches) {
    if (launch["kernel"] != "even") continue;
    EXPECT_EQ(first_rule(launch), "short-kernel");
    EXPECT_EQ(finding(launch, "imbalance"), nullptr);
  }
}

}  // namespace warpscope::test
