#include "rerun/swap.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <regex>
#include <utility>

#include "base/cuda_tools.h"
#include "base/process.h"
#include "model/names.h"
#include "symbols/cubin.h"  // Cubin

namespace warpscope::rerun {
namespace {

std::string choose_kernel(const Cubin& cubin, const Swap& swap, const std::string& captured) {
  std::vector<KernelNames> kernels;
  for (const Cubin::Symbol& symbol : cubin.symbols()) {
    if (symbol.is_kernel && symbol.section != 0) kernels.emplace_back(std::string(symbol.name));
  }
  const KernelNames original(captured);
  for (const auto form :
       {&KernelNames::mangled, &KernelNames::demangled, &KernelNames::templated, &KernelNames::function}) {
    const std::string& wanted = swap.kernel.empty() ? original.*form : swap.kernel;
    if (std::ranges::count(kernels, wanted, form) == 1) return std::ranges::find(kernels, wanted, form)->mangled;
  }
  if (kernels.size() == 1 && swap.kernel.empty()) return kernels.front().mangled;
  if (kernels.empty()) throw Error(swap.file.string() + " has no kernel. A template needs to be instantiated");
  std::vector<std::string> names;
  std::ranges::transform(kernels, std::back_inserter(names), &KernelNames::templated);
  throw Error(fmt::format("{} has no one kernel named {}. Choose with -k from: {}", swap.file.string(),
                          swap.kernel.empty() ? original.templated : swap.kernel, fmt::join(names, ", ")));
}

// Variables go by name into the new module. The old one keeps its own only if other nodes of the graph need it.
void move_variables(SavedLaunch& launch, std::uint32_t from, std::uint32_t to, const Cubin& cubin, const Swap& swap) {
  const bool is_old_used = std::ranges::any_of(launch.before.steps, [&](const Job::Step& step) {
    return std::holds_alternative<JobKernel>(step.work) && std::get<JobKernel>(step.work).module == from;
  });
  const std::vector<std::string> names = cubin.variables();
  for (std::size_t index = 0, count = launch.before.variables.size(); index < count; ++index) {
    const Job::Variable before = launch.before.variables[index];
    if (before.module != from) continue;
    const auto checked = std::ranges::find_if(launch.after.variables, [&](const Job::Variable& each) {
      return each.module == from && each.name == before.name;
    });
    const std::optional<Stored> after =
        checked != launch.after.variables.end() ? std::optional(checked->content) : std::nullopt;
    const bool is_changed = after && after->offset != before.content.offset;
    if (is_changed && is_old_used)
      throw Error("the graph's kernels change their module's variable " + before.name +
                  ", which a kernel from another file cannot share");
    const auto symbol = std::ranges::find(cubin.symbols(), before.name, &Cubin::Symbol::name);
    const bool is_there = std::ranges::count(names, before.name) > 0;
    if (is_there && symbol->bytes == before.content.bytes) {
      launch.before.variables.push_back({to, before.name, before.content});
      if (after) launch.after.variables.push_back({to, before.name, *after});
    } else if (is_changed || (is_there && !before.name.starts_with("__"))) {  // Those are the compiler's own.
      throw Error(fmt::format("{} needs the variable {}, of {} bytes, as the captured kernel has it",
                              swap.file.string(), before.name, before.content.bytes));
    }
  }
  for (Job* job : {&launch.before, &launch.after}) {
    std::erase_if(job->variables, [&](const Job::Variable& each) { return each.module == from && !is_old_used; });
  }
}

}  // namespace

std::vector<std::string> options_recorded_in(const Bytes& image) {
  constexpr std::size_t kLongestNote = 4096;
  const Cubin cubin(image);
  const ByteView note = cubin.section_named(".note.nv.tkinfo");
  // A debug build has -O 0, which alone would give code that is as slow and cannot be debugged.
  if (cubin.is_debug_build() || note.size() > kLongestNote) return {};
  const std::string text(note.begin(), note.end());
  const std::regex option(R"([ \0](-maxrregcount|-fmad|-O|-dlcm|-dscm) ([a-z0-9]{1,5})(?= ))");
  std::vector<std::string> options;
  for (std::sregex_iterator found(text.begin(), text.end(), option), end; found != end; ++found)
    options.push_back(fmt::format("{}={}", found->str(1) == "-O" ? "--opt-level" : found->str(1), found->str(2)));
  return options;
}

Bytes cubin_of(const Swap& swap, const std::vector<std::string>& recorded, const DeviceInfo& gpu,
               const std::filesystem::path& scratch) {
  const std::filesystem::path& file = swap.file;
  const std::string kind = boost::to_lower_copy(file.extension().string());
  if (kind != ".cu" && kind != ".ptx" && kind != ".cubin")
    throw UsageError("--with: " + file.string() + " is not a .cu, .py, .ptx or .cubin file");
  if (kind != ".cu" && swap.has_compiler_options())
    throw UsageError("-I, -D and the compiler's settings of --sweep need a .cu or .py file, and " + file.string() +
                     " is none");
  std::filesystem::path cubin = file;
  if (kind != ".cubin") {
    const std::string tool = kind == ".cu" ? "nvcc" : "ptxas";
    const std::optional<std::filesystem::path> compiler = find_cuda_tool(tool);
    if (!compiler) throw Error(tool + " was not found. Put it on PATH, set CUDA_HOME, or give --with a .cubin");
    // From Hopper on, the suffix allows the chip's own instructions, such as wgmma.
    const std::int64_t major = gpu.attribute("compute_capability_major");
    const std::string architecture =
        fmt::format("-arch=sm_{}{}{}", major, gpu.attribute("compute_capability_minor"), major >= 9 ? "a" : "");
    cubin = scratch / "swapped.cubin";
    std::vector<std::string> command = {*compiler, architecture, "-lineinfo", "-o", cubin};
    if (kind == ".cu") command.insert(command.end(), {"-cubin", "-x", "cu"});
    for (const std::string& option : recorded) {
      if (option.starts_with("-maxrregcount") && swap.most_registers) continue;
      const bool is_also_nvccs = option.starts_with("-maxrregcount") || option.starts_with("-fmad");
      command.push_back(kind == ".cu" && !is_also_nvccs ? "-Xptxas=" + option : option);
    }
    for (const std::string& folder : swap.include_paths) command.push_back("-I" + folder);
    for (const std::string& macro : swap.macros) command.push_back("-D" + macro);
    if (swap.most_registers) command.push_back(fmt::format("-maxrregcount={}", *swap.most_registers));
    if (swap.uses_fast_math) command.emplace_back("-use_fast_math");
    command.push_back(absolute(file));
    const std::optional<Ending> ending =
        Child({.command = command, .output_to_errors = true}).wait(kLongestCompilation);
    if (!ending || ending->status != 0)
      throw Error(fmt::format("{} did not compile. {} says why above", file.string(), tool));
  }
  const std::string image = read_file(cubin);
  return {image.begin(), image.end()};
}

SavedLaunch with_swap(SavedLaunch launch, const Swap& swap, const Store& store, std::optional<Stored> cubin) {
  auto& kernel = std::get<JobKernel>(launch.before.steps.at(launch.step).work);
  kernel.shape.grid = swap.grid.value_or(kernel.shape.grid);
  kernel.shape.block = swap.block.value_or(kernel.shape.block);
  kernel.shape.dynamic_shared_bytes = swap.shared_bytes.value_or(kernel.shape.dynamic_shared_bytes);
  kernel.is_swapped = true;
  if (!cubin) return launch;

  const Bytes image = store.read(*cubin);
  std::optional<Cubin> code;
  try {
    code.emplace(image);
  } catch (const Error& error) {
    throw Error(swap.file.string() + " is not a sound cubin: " + error.what());
  }
  // A runner keeps its modules by number, so each swap needs a new one.
  static std::uint32_t swaps = 0;
  const std::uint32_t module = launch.cubins.rbegin()->first + ++swaps;
  launch.cubins[module] = *cubin;
  kernel.name = choose_kernel(*code, swap, kernel.name);
  move_variables(launch, std::exchange(kernel.module, module), module, *code, swap);
  return launch;
}

}  // namespace warpscope::rerun
