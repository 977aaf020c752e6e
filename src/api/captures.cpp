#include "api/captures.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "api/collection.h"  // collect
#include "nvidia/machine.h"
#include "rerun/triton_compiler.h"
#include "spool/codec.h"  // decode
#include "view/quantity.h"

namespace warpscope::api {
namespace {

std::filesystem::path find_capture(const std::string& name) {
  std::error_code ignored;
  const bool lacks_extension =
      !std::filesystem::is_regular_file(name, ignored) && std::filesystem::exists(name + kCaptureExtension, ignored);
  return lacks_extension ? name + kCaptureExtension : name;
}

std::string describe_memory(const SavedLaunch& launch, const rerun::PackedCapture& packed) {
  double bytes = 0;
  for (const Job::Memory& each : launch.before.memory) bytes += static_cast<double>(each.content.bytes);
  return fmt::format("Captured {} {}. It reaches {} of memory, and its file will take {}",
                     KernelNames(launch.kernel().name).templated, describe(launch.kernel().shape),
                     view::say_amount(bytes, "B"), view::say_amount(static_cast<double>(packed.bytes()), "B"));
}

std::uint64_t host_memory_bytes() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(getpagesize());
}

DeviceInfo chosen_gpu(const LaunchFilters& filters) {
  const std::vector<DeviceInfo> gpus = nvidia::list_gpus();
  const std::uint32_t ordinal = filters.devices.empty() ? 0 : filters.devices.front();
  if (ordinal >= gpus.size())
    throw UsageError(fmt::format("--devices: there is no GPU {}. This machine has {}", ordinal, gpus.size()));
  return gpus[ordinal];
}

std::string text_of(const Dim3& size) { return fmt::format("{},{},{}", size.x, size.y, size.z); }

// For the commands that advice suggests.
std::vector<std::string> flags_of(const Swap& swap) {
  std::vector<std::string> flags;
  if (!swap.file.empty()) flags.insert(flags.end(), {"--with", swap.file});
  if (!swap.kernel.empty()) flags.insert(flags.end(), {"-k", swap.kernel});
  if (swap.grid) flags.insert(flags.end(), {"--grid", text_of(*swap.grid)});
  if (swap.block) flags.insert(flags.end(), {"--block", text_of(*swap.block)});
  if (swap.shared_bytes) flags.insert(flags.end(), {"--shared", std::to_string(*swap.shared_bytes)});
  for (const std::string& folder : swap.include_paths) flags.insert(flags.end(), {"-I", folder});
  for (const std::string& macro : swap.macros) flags.insert(flags.end(), {"-D", macro});
  if (swap.most_registers) flags.insert(flags.end(), {"--sweep", fmt::format("maxrregcount={}", *swap.most_registers)});
  if (swap.uses_fast_math) flags.insert(flags.end(), {"--sweep", "fast-math=on"});
  return flags;
}

}  // namespace

int capture_launch(RunOptions options, Observer& observer, const CaptureDelivery& deliver) {
  options.mode = Mode::kSave;
  options.filters.count = 1;
  check_program(options);
  bool is_delivered = false;
  const int status =
      collect(request_of(options).plan, options, observer,
              [&](std::map<Variables, Profile>& profiles, const std::filesystem::path& folder) {
                if (is_delivered || !exists(folder / kSavedLaunchFile)) return;
                is_delivered = true;
                const rerun::Captured captured{
                    spool::decode<SavedLaunch>(read_file(folder / kSavedLaunchFile)),
                    Store(FileDescriptor(open((folder / kSavedStoreFile).c_str(), O_RDONLY | O_CLOEXEC)))};
                const rerun::PackedCapture packed(captured);
                // The program may run for days. The empty file keeps its other processes from capturing.
                resize_file(folder / kSavedStoreFile, 0);
                observer.status(describe_memory(captured.launch, packed));
                deliver(packed, profiles.begin()->first);
              });
  if (status == 0 && !is_delivered) throw Error("no launch was captured");
  return status;
}

Rerun::Rerun(const std::string& name, const RunOptions& options, const std::optional<Tolerance>& tolerance,
             Observer& observer)
    : options_(options), observer_(observer), request_(request_of(options)) {
  const std::filesystem::path path = find_capture(name);
  rerun::Captured captured = rerun::read_capture(path, host_memory_bytes() / 2);
  gpu_ = chosen_gpu(options.filters);
  request_.settings.command = {path.filename()};

  rerunner_ = std::make_unique<rerun::Rerunner>(
      std::move(captured), request_.plan, gpu_,
      runner_setup(options.installation.runner(), nvidia::cupti_installation().path, nvidia::driver_folder()),
      tolerance);
}

Rerun::~Rerun() = default;

RerunResult Rerun::result_of(rerun::Rerunner::Try tried) {
  run::Assembler assembler(request_.plan);
  assembler.add(record::Connected{{getpid(), options_.installation.command(), host_name(), std::nullopt,
                                   nvidia::driver_version(), nvidia::cupti_installation().version}});
  assembler.add(gpu_);
  for (Record& record : tried.records) assembler.add(std::move(record));
  Profile profile;
  profile.append(assembler.take(true));
  for (const record::Notice& notice : profile.notices) observer_.warning(notice.text);
  profile.settings = request_.settings;
  profile.settings.selecting_flags.clear();
  complete(profile, rerunner_->scratch(), options_, observer_);
  return {tried.outputs, std::move(profile)};
}

RerunResult Rerun::run_captured() {
  RerunResult result = result_of(rerunner_->run_captured());
  has_run_captured_ = true;
  return result;
}

Configuration Rerun::triton_constants() const { return rerun::triton_constants_of(rerunner_->launch()); }

Bytes Rerun::compile(Swap& swap) {
  const Clock::time_point start = Clock::now();
  std::vector<std::string> recorded;
  if (!swap.is_triton()) recorded = rerun::options_recorded_in(rerunner_->captured_cubin());
  Bytes cubin = swap.is_triton() ? rerun::compile_triton(swap, rerunner_->launch(), gpu_, rerunner_->scratch())
                                 : rerun::cubin_of(swap, recorded, gpu_, rerunner_->scratch());
  if (swap.file.extension() != ".cubin")
    observer_.status(fmt::format(
        "Compiled {} in {:.2f} s{}{}", swap.file.string(), std::chrono::duration<double>(Clock::now() - start).count(),
        recorded.empty() ? "" : ", starting from the captured kernel's ", fmt::join(recorded, " ")));
  return cubin;
}

// If no grid gives the right outputs, the answer is that of the first one that ran.
rerun::Rerunner::Try Rerun::run_on_fitting_grid(Swap swap, const Bytes& cubin) {
  std::optional<rerun::Rerunner::Try> first;
  std::string failure;
  for (const Dim3& grid : rerun::grids_for(rerunner_->launch().kernel().shape.grid, triton_constants(), swap.macros)) {
    swap.grid = grid;
    try {
      rerun::Rerunner::Try tried = rerunner_->run_swapped(swap, cubin);
      if (tried.outputs.agreement != Agreement::kDiffers) return tried;
      if (!first) first = std::move(tried);
    } catch (const Error& error) {
      if (failure.empty()) failure = error.what();
    }
  }
  if (!first) throw Error(failure);
  return std::move(*first);
}

RerunResult Rerun::run_swapped(const Swap& swap) {
  if (has_run_captured_ && !std::exchange(has_sought_outputs_, true)) rerunner_->find_pure_outputs();
  Swap compiled = swap;
  const std::optional<Bytes> cubin = swap.file.empty() ? std::nullopt : std::optional(compile(compiled));
  RerunResult result = result_of(cubin && swap.is_triton() && !swap.grid ? run_on_fitting_grid(compiled, *cubin)
                                                                         : rerunner_->run_swapped(compiled, cubin));
  result.profile.settings.selecting_flags = flags_of(swap);
  return result;
}

}  // namespace warpscope::api
