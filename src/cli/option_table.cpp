#include "cli/option_table.h"

#include <algorithm>
#include <boost/algorithm/string/split.hpp>

namespace warpscope::cli {
namespace {

using enum Takes;

constexpr unsigned kProfilesProgram = kProfile | kSurvey | kSample | kAdvise;
constexpr unsigned kRuns = kProfilesProgram | kCapture;
constexpr unsigned kMeasures = kProfile | kRerun;
constexpr unsigned kShows = kProfilesProgram | kMerge | kRerun;
// `advise` looks at whole steps, so it cannot leave out some of their launches.
constexpr unsigned kFilters = (kRuns | kMerge | kDiff) & ~kAdvise;
constexpr unsigned kAll = kShows | kCapture | kDiff | kCalibrate | kDoctor | kTry | kMemory | kTop;

constexpr std::string_view kSlowProgram = "Find out why a program is slow";
constexpr std::string_view kOutOfMemory = "Find out where memory goes";
constexpr std::string_view kSlowKernel = "Tune a kernel";
constexpr std::string_view kCompare = "Compare runs";
constexpr std::string_view kMachine = "Set up a machine";

constexpr VerbSpec kVerbs[] = {
    {kAdvise, kSlowProgram, "advise", "[OPTIONS] PROGRAM [ARGS]",
     "Find the repeating step, its costliest lines, and what to change.", "--kill yes python train.py"},
    {kTry, kSlowProgram, "try", "[OPTIONS] PROGRAM [ARGS]",
     "Measure changes on a sandboxed copy of the program, and print the lines that won.", "python train.py"},
    {kSurvey, kSlowProgram, "survey", "[OPTIONS] PROGRAM [ARGS]",
     "Rank kernels by time and explain idle time, in one run with no replay.",
     "--delay 60 --duration 10 python serve.py"},
    {kTop, kSlowProgram, "top", "[OPTIONS] PROGRAM [ARGS]",
     "Watch the step, the stalls, and the costliest lines and kernels, renewed each second.", "--pid 4711"},
    {kSample, kSlowProgram, "sample", "[OPTIONS] PROGRAM [ARGS]",
     "Rank kernels and their source lines by continuous PC sampling.", "./app"},
    {kMemory, kOutOfMemory, "memory", "[OPTIONS] PROGRAM [ARGS]",
     "Show what fills the GPU's memory at its peak, by line, and what to change.", "python train.py"},
    {kProfile, kSlowKernel, "", "[OPTIONS] PROGRAM [ARGS]",
     "Measure launches and give advice. With -i FILE, show a report.", "--set detailed -k my_kernel -c 1 ./app"},
    {kCapture, kSlowKernel, "capture", "[FILTERS] -o NAME PROGRAM [ARGS]",
     "Save one launch, with its code and memory, in NAME.wscap.", "-k my_kernel -o launch ./app"},
    {kRerun, kSlowKernel, "rerun", "[OPTIONS] NAME.wscap",
     "Profile a captured launch alone, or another kernel in its place.", "launch.wscap --with edited.cu"},
    {kDiff, kCompare, "diff", "[OPTIONS] OLD [NEW]", "Show what changed between two reports, or two kernels of one.",
     "old.wsrep new.wsrep --fail-above 5%"},
    {kMerge, kCompare, "merge", "[-o NAME] REPORT...", "Join the reports of a job's ranks, and find the straggler.",
     "-o all run.*.wsrep"},
    {kDoctor, kMachine, "doctor", "", "Check that this machine can profile, and say what to fix.", ""},
    {kCalibrate, kMachine, "calibrate", "[--devices N]",
     "Measure this GPU's real ceilings, and save them for rooflines.", ""},
};

constexpr std::string_view kWhat = "What to collect";
constexpr std::string_view kHow = "How to collect";
constexpr std::string_view kWhich = "Which launches";
constexpr std::string_view kCaptures = "Captures";
constexpr std::string_view kTrials = "Trials";
constexpr std::string_view kFiles = "Files";
constexpr std::string_view kOutput = "Output";
constexpr std::string_view kQuestions = "Questions";
constexpr std::string_view kBases = "function|demangled|mangled";

constexpr OptionSpec kOptions[] = {
    {kWhat, "set", 0, kList, "NAME", kMeasures,
     "A set of sections: basic (default), quick, detailed, full, roofline, pmsampling or nvlink."},
    {kWhat, "section", 0, kList, "ID", kMeasures | kDiff,
     "A section's identifier, or regex:EXPR. Repeats, and takes a comma list."},
    {kWhat, "section-folder", 0, kTexts, "FOLDER", kMeasures, "A folder of your own sections, one .toml file each."},
    {kWhat, "metrics", 0, kList, "NAMES", kMeasures | kDiff,
     "A comma list of metrics, regex:EXPR or breakdown:THROUGHPUT. Alone, it replaces the default set."},
    {kWhat, "rule", 0, kList, "NAME", kMeasures | kAdvise, "Show only these findings or changes."},
    {kWhat, "import-source", 0, kBoolean, "yes|no", kMeasures | kSample | kAdvise,
     "Keep the text of profiled source files in the report (default no)."},
    {kHow, "replay-mode", 0, kChoice, "kernel|application|step|range|app-range", kProfile,
     "Where the passes come from (default kernel)."},
    {kHow, "app-replay-buffer", 0, kChoice, "file|memory", kProfile,
     "Accepted for scripts. Passes are always kept in a temporary file."},
    {kHow, "cache-control", 0, kChoice, "all|none", kMeasures,
     "Whether to evict L2 before each measured launch (default all)."},
    {kHow, "clock-control", 0, kChoice, "none|base|boost|force-boost|reset", kRuns,
     "Accepted for scripts. Clocks are never changed."},
    {kHow, "pid", 0, kCount, "ID", kProfilesProgram | kMemory | kTop,
     "In advise, survey, top and memory, record this running process and the rest of its job, in place of a program."},
    {kHow, "kill", 0, kBoolean, "yes|no", kRuns | kMemory | kTop,
     "End the program once -c launches are measured, --duration is over, or advise or capture is done (default no)."},
    {kHow, "profile-from-start", 0, kBoolean, "on|off", kRuns, "With off, wait for cudaProfilerStart (default on)."},
    {kHow, "delay", 0, kSeconds, "SECONDS", kRuns, "Start collecting this long after the program starts."},
    {kHow, "duration", 0, kSeconds, "SECONDS", kRuns | kMemory | kTop,
     "End each capture after this long, and finish its report while the program runs on. With --pid, the default is 3 "
     "for survey and memory, and at most 30 for advise."},
    {kHow, "toggle-signal", 0, kText, "SIGNAL", kRuns,
     "Start and end a capture each time warpscope gets this signal, such as USR1."},
    {kHow, "period", 0, kText, "CYCLES", kMeasures | kSample,
     "Cycles between PC samples: 2^N or its value, or N alone, from 5 to 31."},
    {kWhich, "kernel-name", 'k', kTexts, "NAME", kFilters | kRerun,
     "Only kernels of this name, or that regex:EXPR finds. In rerun, the kernel to take from --with FILE."},
    {kWhich, "exclude-kernel", 0, kTexts, "NAME", kFilters,
     "Leave out kernels of this name, or that regex:EXPR finds."},
    {kWhich, "kernel-name-base", 0, kChoice, kBases, kFilters, "The form of name that filters see (default function)."},
    {kWhich, "kernel-id", 0, kText, "CTX:STREAM:NAME:N", kFilters,
     "Only launches that match these fields. An empty one matches all."},
    {kWhich, "launch-skip", 's', kCount, "N", kFilters,
     "Skip this many of the launches that pass the filters, in each process."},
    {kWhich, "launch-count", 'c', kCount, "N", kFilters & ~kCapture, "Take at most this many, in each process."},
    {kWhich, "filter-mode", 0, kChoice, "global|per-gpu|per-launch-config", kFilters,
     "What -s and -c count within (default global)."},
    {kWhich, "all-launches", 0, kNothing, "", kProfile,
     "Measure every launch. With none chosen, the default is the first 256 and then one of each kind."},
    {kWhich, "top", 0, kCount, "N", kProfile,
     "One launch of each kind of the N kernels with the most time. With -i SURVEY, no others are measured. With -i and "
     "no program, show only those."},
    {kWhich, "nvtx", 0, kNothing, "", kFilters | kAdvise, "Accepted for scripts. NVTX ranges are always followed."},
    {kWhich, "nvtx-include", 0, kTexts, "RANGE", kFilters | kAdvise,
     "Only launches in this NVTX range: name, name/, name] or outer/inner/."},
    {kWhich, "nvtx-exclude", 0, kTexts, "RANGE", kFilters, "Leave out launches in this NVTX range."},
    {kWhich, "devices", 0, kList, "NUMBERS", kAll & ~kAdvise & ~kTry & ~kMemory & ~kTop,
     "Only these GPUs, numbered as the process sees them."},
    {kWhich, "target-processes", 0, kChoice, "all|application-only", kRuns | kMemory | kTop,
     "Whether to follow child processes (default all)."},
    {kWhich, "target-processes-filter", 0, kList, "NAME", kRuns | kMemory | kTop,
     "Only processes of this name, or that regex:EXPR finds."},
    {kCaptures, "max-size", 0, kText, "SIZE", kCapture,
     "The most memory that a captured launch may reach, such as 500M or 16G (default 4G)."},
    {kCaptures, "with", 0, kFile, "FILE", kRerun,
     "Run a kernel from this .cu, Triton .py, .ptx or .cubin file in place of the captured one."},
    {kCaptures, "include-path", 'I', kTexts, "FOLDER", kRerun,
     "Where the file of --with finds its headers or modules. Repeats."},
    {kCaptures, "define-macro", 'D', kTexts, "NAME[=VALUE]", kRerun,
     "A macro, or a constant of Triton, to compile the file of --with with. Repeats."},
    {kCaptures, "grid", 0, kList, "X,Y,Z", kRerun, "The grid to launch with, if not the captured one."},
    {kCaptures, "block", 0, kList, "X,Y,Z", kRerun, "The block to launch with, if not the captured one."},
    {kCaptures, "shared", 0, kText, "SIZE", kRerun, "The dynamic shared memory to launch with, such as 49152 or 48K."},
    {kCaptures, "sweep", 0, kTexts, "NAME=VALUES", kRerun,
     "Try each value of block, grid, shared, maxrregcount, fast-math or a macro, and rank the variants whose outputs "
     "match. Repeats. With auto, try what the findings suggest."},
    {kCaptures, "tolerance", 0, kText, "TYPE:SHARE", kRerun,
     "Let outputs be off by this share, as elements of type f16, bf16, f32 or f64. For example f32:1e-5."},
    {kCaptures, "watch", 0, kNothing, "", kRerun, "Run again each time that the file of --with is saved."},

    {kTrials, "budget", 0, kSeconds, "SECONDS", kTry, "The time that all runs together may take (default 300)."},
    {kTrials, "changes", 0, kList, "NAMES", kTry, "Try only these changes, in this order, such as tf32,compile."},
    {kTrials, "max-drift", 0, kText, "PERCENT", kTry,
     "Keep no change that moves the first losses or outputs by more than this (default 5%)."},
    {kTrials, "network", 0, kBoolean, "yes|no", kTry,
     "Let the runs reach other hosts, and so also write to them (default no)."},
    {kTrials, "against", 0, kText, "COMMAND", kTry,
     "Try no change, but run the program by turns with this older shell command, and compare their steps."},
    {kFiles, "export", 'o', kFile, "NAME", kShows | kMemory | kCapture | kTry,
     "Write the report NAME.wsrep, or the capture NAME.wscap. Expands %h, %p, %i, %q{VAR} and %%."},
    {kFiles, "force-overwrite", 'f', kNothing, "", kShows | kMemory | kCapture | kDiff | kTry,
     "Replace output files that exist."},
    {kFiles, "import", 'i', kFile, "FILE", kProfilesProgram | kMemory, "Read a report in place of running a program."},
    {kFiles, "log-file", 0, kFile, "FILE", kAll, "Send results and status lines to this file, or to stdout or stderr."},
    {kFiles, "config-file-path", 0, kFile, "FILE", kRuns,
     "Read more options from the [Launch-and-attach] block of this INI file."},
    {kFiles, "config-file", 0, kBoolean, "on|off", kRuns, "With off, ignore --config-file-path."},
    {kOutput, "page", 0, kChoice, "details|raw|source|hotspots|session", kShows | kDiff,
     "What to print (default details). In diff, source compares each line."},
    {kOutput, "brief", 0, kNothing, "", kAll & ~kTop, "Print only the answer, in at most 4 KB."},
    {kOutput, "csv", 0, kNothing, "", kShows, "Print CSV."},
    {kOutput, "json", 0, kNothing, "", kShows | kMemory | kDiff | kCalibrate | kTry,
     "Print JSON. Status lines and the program's output go to standard error."},
    {kOutput, "html", 0, kFile, "FILE", kShows | kMemory | kDiff | kTry,
     "Write a report for the browser, in one file."},
    {kOutput, "trace", 0, kFile, "FILE", kMeasures | kSurvey | kMerge | kAdvise, "Write a timeline for Perfetto."},
    {kOutput, "folded", 0, kFile, "FILE", kShows | kMemory,
     "Write folded stacks for flame graphs: of PC samples, of GPU time by what --group-by names, or of memory."},
    {kOutput, "group-by", 0, kChoice, "kind|kernel|line|function|module|operator|nvtx", kShows & ~kSample,
     "What summaries add launches up by (default kind). The last five give trees."},
    {kOutput, "print-units", 0, kChoice, "auto|base", kShows,
     "Whether to scale units by thousands (default auto, but base for a live --csv)."},
    {kOutput, "units", 0, kChoice, "auto|base", kShows, "An older name of --print-units."},
    {kOutput, "print-summary", 0, kChoice, "none|per-kernel", kShows,
     "Print each metric's minimum, maximum and average over a kernel's launches."},
    {kOutput, "print-details", 0, kChoice, "header|body|all", kShows | kMemory,
     "With body or all, add each section's named tables, and the whole breakdown of each throughput. With all, a "
     "summary lists every kernel."},
    {kOutput, "print-kernel-base", 0, kChoice, kBases, kShows, "The form of name to print (default demangled)."},
    {kOutput, "kernel-base", 0, kChoice, kBases, kShows, "An older name of --print-kernel-base."},
    {kOutput, "print-metric-instances", 0, kChoice, "none|values|details", kShows,
     "Accepted for scripts. CUPTI gives no values for single SMs or slices."},
    {kOutput, "print-source", 0, kChoice, "sass|cuda|cuda,sass", kShows,
     "What the source page shows (default cuda,sass)."},
    {kOutput, "quiet", 0, kNothing, "", kAll, "Leave out the ==PROF== lines and the progress bar."},
    {kOutput, "pair", 0, kTexts, "OLD=NEW", kDiff, "In diff, compare these two kernels."},
    {kOutput, "fail-above", 0, kText, "PERCENT", kDiff,
     "In diff, exit with 1 on a real slowdown of the step, the total or a kernel beyond this, on such a rise of the "
     "peak of memory, or if nothing matches."},
    {kQuestions, "list-sets", 0, kNothing, "", kProfile, "List the sets."},
    {kQuestions, "list-sections", 0, kNothing, "", kProfile, "List the sections."},
    {kQuestions, "list-rules", 0, kNothing, "", kProfile, "List the findings."},
    {kQuestions, "list-metrics", 0, kNothing, "", kProfile, "List the metrics of the chosen sections."},
    {kQuestions, "list-chips", 0, kNothing, "", kProfile, "List the chips that CUPTI knows."},
    {kQuestions, "query-metrics", 0, kNothing, "", kProfile,
     "List a chip's metrics. With --metrics, list those with their suffixes."},
    {kQuestions, "chip", 0, kText, "CHIP", kProfile,
     "The chip to ask about (default: the first GPU's, or GH100 without one)."},
    {kQuestions, "version", 'v', kNothing, "", kAll, "Print the version."},
    {kQuestions, "help", 'h', kNothing, "", kAll,
     "Print the verbs and the options. After a verb, print only those of that verb."},
    {"", "generate", 0, kChoice, "man|bash|zsh|markdown", kProfile, "Used by the build."},
    {"", "probe", 0, kNothing, "", kDoctor, "Runs the kernel that doctor profiles."},
    {"", "for-caller", 0, kNothing, "", kRuns, "Used by the Python package, whose process has the collector loaded."},
    {"", "mode", 0, kText, "", kRuns, "Only launch-and-attach is accepted."},
};

}  // namespace

std::span<const VerbSpec> verb_table() { return kVerbs; }
std::span<const OptionSpec> option_table() { return kOptions; }

const OptionSpec& option_named(std::string_view name) {
  const auto* found = std::ranges::find(kOptions, name, &OptionSpec::name);
  if (found == std::end(kOptions)) throw std::logic_error("there is no option " + std::string(name));
  return *found;
}

std::vector<std::string> choices_of(const OptionSpec& option) {
  std::vector<std::string> choices;
  if (option.takes == kChoice || option.takes == kBoolean)
    boost::split(choices, option.value, [](char each) { return each == '|'; });
  return choices;
}

}  // namespace warpscope::cli
