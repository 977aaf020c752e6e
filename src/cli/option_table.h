#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpscope::cli {

// A mask: each verb has one bit.
enum Verb : std::uint16_t {
  kProfile = 1,
  kSurvey = 2,
  kSample = 4,
  kDiff = 8,
  kMerge = 16,
  kCalibrate = 32,
  kDoctor = 64,
  kAdvise = 128,
  kCapture = 256,
  kRerun = 512,
  kTry = 1024,
  kMemory = 2048,
  kTop = 4096
};

// Their operands are files, and not a program.
constexpr unsigned kVerbsOnFiles = kDiff | kMerge | kRerun;

struct VerbSpec {
  Verb verb;
  std::string_view task;  // The heading that it is listed under.
  std::string_view name;  // Empty for the main job.
  std::string_view usage;
  std::string_view help;
  std::string_view example;
};

enum class Takes : std::uint8_t { kNothing, kText, kTexts, kList, kFile, kBoolean, kCount, kSeconds, kChoice };

// The parser, --help, the man page, the completions and the reference page all read these.
struct OptionSpec {
  std::string_view group;  // Empty for one that is not listed.
  const char* name;
  char letter;
  Takes takes;
  std::string_view value;  // Its name in the help, or the choices with "|" between them.
  unsigned verbs;
  std::string_view help;
};

std::span<const VerbSpec> verb_table();
std::span<const OptionSpec> option_table();
// Throws std::logic_error, so that a misspelt name cannot pass for an option that was not given.
const OptionSpec& option_named(std::string_view name);
std::vector<std::string> choices_of(const OptionSpec& option);

}  // namespace warpscope::cli
