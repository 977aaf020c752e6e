// The real command, collector and runner, on the fake driver.
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <random>

#include "analysis/compare/suggested_variants.h"
#include "rerun/capture_file.h"
#include "rerun/swap.h"
#include "support.h"  // CommandTest

namespace warpscope::test {
namespace {

class Captures : public CommandTest {
 protected:
  // In the command, PROGRAM is the scripted program, KERNELS its cubin, and RERUN asks for two passes.
  [[nodiscard]] Result on_fakes(std::string command) const {
    boost::replace_all(command, "PROGRAM", in_build("tests/fakes/scripted_program"));
    boost::replace_all(command, "KERNELS", in_build("tests/fakes/kernels.cubin"));
    boost::replace_all(command, "RERUN", "warpscope rerun --metrics smsp__inst_executed.sum,dram__bytes_write.sum");
    return shell_on_fakes(command);
  }

  void capture(const std::string& filters, const std::string& program) const {
    const Result result = on_fakes("warpscope capture -f -o saved --log-file log " + filters + " PROGRAM " + program);
    ASSERT_EQ(result.status, 0) << result << shell("cat log");
    EXPECT_EQ(result.out, on_fakes("PROGRAM " + program).out) << "the program's results have changed";
  }
};

TEST_F(Captures, AreWholeBeforeKillEndsTheProgram) {
  const Result result = on_fakes("warpscope capture --kill yes -k busy -o saved PROGRAM busy_kernels 100000");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(on_fakes("RERUN --json saved").json()["outputs_match"], true);
}

TEST_F(Captures, RerunWithTheOutputsAndCountersOfTheProgram) {
  for (const char* program : {"plain", "transfers", "pinned", "hidden_pointers", "graph_edits", "repeats_itself"}) {
    SCOPED_TRACE(program);
    const Json in_program =
        on_fakes(std::string("warpscope --json --metrics smsp__inst_executed.sum,dram__bytes_write.sum PROGRAM ") +
                 program)
            .json()["launches"];
    for (std::size_t skip = 0; skip < std::min<std::size_t>(in_program.size(), 3); ++skip) {
      capture("-s " + std::to_string(skip), program);
      const Result result = on_fakes("RERUN --json saved");
      ASSERT_EQ(result.status, 0) << result;
      EXPECT_EQ(result.json()["outputs_match"], true);
      ASSERT_THAT(result.json()["launches"], SizeIs(1));
      EXPECT_EQ(result.json()["launches"][0]["kernel"], in_program[skip]["kernel"]);
      // A fake counter's value can be an address, which differs between runs.
      if (program != std::string("hidden_pointers")) {
        EXPECT_EQ(result.json()["launches"][0]["metrics"], in_program[skip]["metrics"]);
      }
    }
  }
}

TEST_F(Captures, AreForTheirOwnerOnlyAndReplaceNothingUnasked) {
  write("saved.wscap", "precious");
  EXPECT_THAT(on_fakes("warpscope capture -o saved PROGRAM plain").err, HasSubstr("saved.wscap exists"));
  EXPECT_THAT(on_fakes("RERUN --log-file saved.wscap other.wscap").err, HasSubstr("is a capture"));
  EXPECT_EQ(shell("chmod 644 saved.wscap; cat saved.wscap").out, "precious");
  capture("", "plain");
  EXPECT_EQ(shell("stat -c %a saved.wscap").out, "600\n");
  EXPECT_THAT(shell("cat log").out, HasSubstr("its file will take"));
}

TEST_F(Captures, ThatCannotBeMadeSayWhyAndLeaveTheProgramAlone) {
  for (const auto& [command, cause] : std::map<std::string, std::string>{
           {"--max-size 300 PROGRAM plain", "--max-size"}, {"-k absent PROGRAM plain", "--kernel-name"}}) {
    const Result result = on_fakes("warpscope capture -o saved " + command);
    EXPECT_EQ(result.status, 1) << result;
    EXPECT_THAT(result.out, testing::AllOf(HasSubstr(cause), HasSubstr(on_fakes("PROGRAM plain").out)));
    EXPECT_EQ(shell("ls").out, "");
  }
}

TEST_F(Captures, ASwappedKernelIsJudgedByItsOutputs) {
  capture("", "plain");
  const Result right = on_fakes("RERUN saved --with KERNELS -k other -o swapped");
  EXPECT_EQ(right.status, 0) << right;
  EXPECT_THAT(right.out, testing::AllOf(HasSubstr("Outputs match exactly"), HasSubstr("Time: ")));
  EXPECT_EQ(warpscope({"-i", "swapped", "--json"}).json()["launches"][0]["kernel"], "other");

  const Result wrong = on_fakes("RERUN --json saved --with KERNELS -k release");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_EQ(wrong.json()["outputs_match"], false);
  EXPECT_EQ(wrong.json()["outputs"]["first_difference"], "parameter 1 + 0 bytes");
  EXPECT_EQ(wrong.json()["outputs"]["differences"], 32);
}

TEST_F(Captures, AnEditIsCompiledWithTheProjectsHeadersAndMacros) {
  capture("-k duplicate", "repeats_itself");
  ASSERT_EQ(shell("mkdir 'my headers'").status, 0);
  write("my headers/word.h", "using Word = long;");
  write("edit.cu", "#include <word.h>\nextern \"C\" __global__ void NAME(Word*, Word*, Word) {}");
  EXPECT_THAT(on_fakes("RERUN saved --with edit.cu -I 'my headers' -DNAME=duplicate").out, HasSubstr("Outputs match"));
  EXPECT_THAT(on_fakes("RERUN saved --with edit.cu -DNAME=duplicate").out, HasSubstr("did not compile"));
  EXPECT_EQ(on_fakes("RERUN saved -DNAME=duplicate").status, 2);
}

// The fake GPU runs a kernel by its name, and `idle` writes nothing.
TEST_F(Captures, ASweepRanksOnlyVariantsThatAreRight) {
  capture("-k duplicate -s 1", "repeats_itself");
  write("edit.cu", "extern \"C\" __global__ void NAME(long*, long*, long) {}");
  const std::string sweep =
      "RERUN saved --with edit.cu --sweep 'NAME=idle, 9, duplicate' --sweep maxrregcount:fast-math=32:on";
  const Result result = on_fakes(sweep + " --json -o best");
  EXPECT_EQ(result.status, 0) << result;
  Words rows;
  const Json answer = result.json();
  for (const Json& row : answer.at("sweep"))
    rows.push_back(row["settings"]["NAME"].get<std::string>() + " " + row["outputs_match"].dump());
  EXPECT_THAT(rows, ElementsAre("duplicate true", "idle false", "9 null"));
  EXPECT_THAT(answer["sweep"][2]["error"], HasSubstr("did not compile"));
  EXPECT_EQ(warpscope({"-i", "best", "--json"}).json()["launches"][0]["kernel"], "duplicate");

  const Result none = on_fakes("RERUN saved --with edit.cu --sweep NAME=idle");
  EXPECT_EQ(none.status, 1);
  EXPECT_THAT(none.out,
              testing::AllOf(testing::ContainsRegex("DIFFER +NAME=idle"), HasSubstr("No variant's outputs match")));
}

TEST_F(Captures, AnEditIsCompiledAsTheCapturedKernelWas) {
  write("k.cu", "__global__ void k(float* p) { p[0] = p[1] * p[2] + p[3]; }");
  ASSERT_EQ(
      shell(WARPSCOPE_NVCC " -cubin -arch=sm_90a -maxrregcount 64 -fmad=false -Xptxas -dlcm=cg,-O2,-v k.cu").status, 0);
  const std::string image = read_file(path("k.cubin"));
  const Words recorded = rerun::options_recorded_in({image.begin(), image.end()});
  EXPECT_THAT(recorded, testing::UnorderedElementsAre("-maxrregcount=64", "-fmad=false", "-dlcm=cg", "--opt-level=2"));

  const DeviceInfo gpu{.attributes = {{"compute_capability_major", 9}, {"compute_capability_minor", 0}}};
  const auto options_of = [&](const rerun::Swap& swap) {
    return rerun::options_recorded_in(rerun::cubin_of(swap, recorded, gpu, path("")));
  };
  EXPECT_THAT(options_of({.file = path("k.cu")}), testing::UnorderedElementsAreArray(recorded));
  EXPECT_THAT(options_of({.file = path("k.cu"), .most_registers = 32}), Contains("-maxrregcount=32"));
}

TEST(AutomaticSweep, FollowsTheFindingsAndWithdrawsThoseThatLose) {
  const std::vector<Finding> findings = {
      {.rule = "tiny-blocks"}, {.rule = "low-occupancy"}, {.rule = "bank-conflicts"}};
  std::vector<SweepRow> rows = variants_suggested_by(findings, {.block = {32, 4, 1}, .registers = 128}, true);
  Words values;
  for (SweepRow& row : rows) {
    values.push_back(row.settings.at(0).second);
    row.time = change_of(100, row.settings[0].second == "32x16x1" ? 50 : 101, 3);
  }
  EXPECT_THAT(values, ElementsAre("32x8x1", "32x16x1", "32x32x1", "32x2x1", "96", "64"));
  EXPECT_THAT(withdrawn_rules(rows), ElementsAre("low-occupancy"));
  // A variant that is wrong says nothing of the advice.
  for (SweepRow& row : rows) row.outputs.agreement = Agreement::kDiffers;
  EXPECT_THAT(withdrawn_rules(rows), IsEmpty());
}

TEST_F(Captures, AnAutomaticSweepSaysIfItHasNothingToTry) {
  capture("-k duplicate", "repeats_itself");
  EXPECT_THAT(on_fakes("RERUN saved --sweep auto").err, HasSubstr("no finding of this kernel suggests"));
  EXPECT_EQ(on_fakes("RERUN saved --sweep auto --sweep block=8").status, 2);
}

TEST_F(Captures, ASweepOfTheBlockKeepsTheNumberOfThreads) {
  capture("-k duplicate", "repeats_itself");
  const Json captured = on_fakes("RERUN saved --json").json()["launches"][0];
  const int threads = captured["grid"][0].get<int>() * captured["block"][0].get<int>();
  const Json rows = on_fakes("RERUN saved --json --sweep block=8,16").json()["sweep"];
  ASSERT_THAT(rows, SizeIs(2));
  for (const Json& row : rows)
    EXPECT_EQ(
        std::stoi(row["settings"]["block"].get<std::string>()) * std::stoi(row["settings"]["grid"].get<std::string>()),
        threads);
}

TEST_F(Captures, AKernelThatWritesNothingFailsThoughTheProgramLeftTheRightValues) {
  capture("-k duplicate -s 1", "repeats_itself");
  EXPECT_EQ(on_fakes("RERUN saved --with KERNELS").status, 0);
  const Result idle = on_fakes("RERUN saved --with KERNELS -k idle");
  EXPECT_EQ(idle.status, 1);
  EXPECT_THAT(idle.out, HasSubstr("Outputs DIFFER"));
}

TEST_F(Captures, VariablesGoByNameIntoASwappedModule) {
  capture("-k count", "repeats_itself");
  EXPECT_EQ(on_fakes("RERUN saved --with KERNELS").status, 0);
}

TEST_F(Captures, OutputsThatVaryAreNotWrongAndAToleranceJudgesThem) {
  capture("-k racing", "repeats_itself");
  const Result alone = on_fakes("RERUN --json saved");
  EXPECT_EQ(alone.status, 0) << alone;
  EXPECT_EQ(alone.json()["outputs"]["agreement"], "varies");
  EXPECT_EQ(on_fakes("RERUN saved --with KERNELS").status, 1);
  EXPECT_THAT(on_fakes("RERUN saved --with KERNELS --tolerance f32:1e-5").out, HasSubstr("match within the tolerance"));
  EXPECT_EQ(on_fakes("RERUN saved --with KERNELS --tolerance f32:1e-9").status, 1);
  EXPECT_EQ(on_fakes("RERUN saved --with KERNELS -k release --tolerance f32:1e-5").status, 1);
}

TEST_F(Captures, EachWrongSwapSaysWhy) {
  capture("-k duplicate", "repeats_itself");
  write("broken.cu", "__global__ void k() { missing; }");
  write("text.cubin", "no cubin");
  write("notes.txt", "");
  for (const auto& [flags, cause] :
       std::map<std::string, std::string>{{"--with KERNELS -k narrow", "narrow has 2, and the captured kernel has 3"},
                                          {"--with KERNELS -k absent", "Choose with -k from"},
                                          {"--with broken.cu", "broken.cu did not compile"},
                                          {"--with text.cubin", "not a sound cubin"},
                                          {"--with notes.txt", "is not a .cu"},
                                          {"--with absent.cu", "cannot read absent.cu"},
                                          {"--grid 0", "sizes of 1 or more"},
                                          {"--block 1,2,3,4", "one to three"},
                                          {"--shared 4x", "not a size"},
                                          {"--tolerance 1e-5", "TYPE:SHARE"},
                                          {"--watch", "--with"},
                                          {"--sweep block", "NAME=VALUE,VALUE"},
                                          {"--sweep A:B=1:2,3", "NAME=VALUE,VALUE"},
                                          {"--sweep block=0", "1 or more"},
                                          {"--sweep TILE=1,2", "Add --with FILE.cu"},
                                          {"--with KERNELS --sweep fast-math=on", "need a .cu or .py file"},
                                          {"--sweep block=8 --sweep block=16", "given twice"},
                                          {"--devices 7", "no GPU 7"}}) {
    const Result result = on_fakes("RERUN saved " + flags);
    EXPECT_NE(result.status, 0) << flags;
    EXPECT_THAT(result.out + result.err, HasSubstr(cause));
  }
}

TEST_F(Captures, WatchGoesOnAfterAKernelThatFaults) {
  capture("", "plain");
  write("edit.cu", "");
  write("session.sh", R"(
    save() { echo "extern \"C\" __global__ void $1(long*, long*, long) {}" >edit.cu; }
    await() { until [ $(grep -c Waiting log) = $1 ]; do kill -0 $watcher || exit; sleep 0.05; done; }
    save stray
    touch log
    "$@" --with edit.cu --watch --log-file log & watcher=$!
    await 1; save release
    await 2; save other
    await 3; kill $watcher; wait $watcher)");
  const Result result = on_fakes("bash session.sh RERUN saved");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(shell("grep -oE '=ERROR|DIFFER|match exactly' log").out, "=ERROR\nDIFFER\nmatch exactly\n");
}

TEST_F(Captures, OfFormat1Open) {
  const rerun::Captured captured = rerun::read_capture(in_source("tests/fixtures/format-1.wscap"), kGiB);
  const JobKernel& kernel = captured.launch.kernel();
  EXPECT_EQ(kernel.name, "mix");
  EXPECT_THAT(kernel.parameters, SizeIs(3));
  const auto first_word = [&](const Job& job) {
    const Job::Memory& output =
        *std::ranges::find(job.memory, pointers_among(kernel).front().second, &Job::Memory::address);
    return captured.store.read(output.content).front();
  };
  EXPECT_EQ(first_word(captured.launch.before), 10);
  EXPECT_EQ(first_word(captured.launch.after), 3 * 10 + 20 + 1);
  EXPECT_EQ(on_fakes("RERUN " + in_source("tests/fixtures/format-1.wscap")).status, 0);
}

TEST_F(Captures, ThatAreDamagedOrNewerAreRefused) {
  const std::string sound = read_file(in_source("tests/fixtures/format-1.wscap"));
  const auto refusal = [&](const std::string& content) -> std::string {
    write("file.wscap", content);
    try {
      rerun::read_capture(path("file.wscap"), kGiB);
      return "";
    } catch (const UsageError& error) {
      return error.what();
    }
  };
  constexpr std::size_t kHeadBytes = 12;
  for (std::size_t at = kHeadBytes; at < sound.size(); at += 97) {
    EXPECT_THAT(refusal(sound.substr(0, at)), HasSubstr("is damaged")) << at;
    std::string flipped = sound;
    flipped[at] = static_cast<char>(~flipped[at]);
    EXPECT_THAT(refusal(flipped), HasSubstr("is damaged")) << at;
  }
  EXPECT_THAT(refusal(std::string(sound).replace(8, 1, "\2")), HasSubstr("format version 2"));
  EXPECT_THAT(refusal(""), HasSubstr("is not a capture"));
}

TEST(PackedCapture, StoresLikeBlocksOnce) {
  rerun::Captured captured;
  Bytes noise(kMiB);
  std::ranges::generate(noise, std::minstd_rand(std::random_device()()));
  for (Address address = 0; address < 8; ++address) {
    captured.launch.before.memory.push_back({address * kGiB, Tier::kDevice, captured.store.append(noise)});
    captured.store.append(Bytes(3));
  }
  EXPECT_LT(rerun::PackedCapture(captured).bytes(), kMiB + kMiB / 16);
}

TEST(Elements, AreReadAsTheirType) {
  EXPECT_EQ(value_of_element(0xc200, ElementType::kF16), -3);
  EXPECT_EQ(value_of_element(0x0001, ElementType::kF16), std::ldexp(1, -24));
  EXPECT_TRUE(std::isnan(value_of_element(0xffff, ElementType::kF16)));
  EXPECT_EQ(value_of_element(0x4040, ElementType::kBf16), 3);
  EXPECT_EQ(value_of_element(0x4008'0000'0000'0000, ElementType::kF64), 3);
}

}  // namespace
}  // namespace warpscope::test
