#include "engine/copies/window_sender.h"

#include "engine/copies/input_copier.h"
#include "engine/copies/window_packer.h"

namespace warpscope {

RunnerClient::Outcome WindowSender::send(const Window& window, std::optional<LaunchId> range) {
  // For its context, its profiler and the buffer that evicts the cache.
  constexpr std::uint64_t kBytesForRunner = 2 * kGiB;
  if (Reason obstacle = runner_.obstacle()) return {std::move(obstacle)};
  RunnerClient::Outcome outcome;
  std::optional<std::uint64_t> bytes_of_jobs;  // Waiting jobs have the start of the store.
  try {
    Store& store = runner_.store();
    bytes_of_jobs = store.bytes();
    Batch batch = runner_.empty_batch(window.device->info());
    store_cubins(window.operations, store, room_for_copies(*window.device, store), batch.cubins);
    batch.window = pack_window(window, range, env_.memory, store, kBytesForRunner, env_.idle.patience());
    outcome = runner_.run(batch, time_in_program(window.operations));
  } catch (const Error&) {
    outcome.failure = current_failure();
  }
  if (bytes_of_jobs) runner_.store().cut_to(*bytes_of_jobs);
  return outcome;
}

// The recorder keeps those apart from the user's kernels, but only from when there is visible memory.
std::size_t WindowSender::first_with_uncopied_texture(const Window& window) const {
  const auto has_textures = [&](const Operation& each) {
    return each.kernel() != nullptr && uses_uncopied_texture(*window.device, *each.kernel(), env_.memory);
  };
  return static_cast<std::size_t>(std::ranges::find_if(window.operations, has_textures) - window.operations.begin());
}

void WindowSender::cut_at(Window& window, std::size_t place, const Reason& reason) {
  if (place == window.operations.size()) return;
  const std::span<const Operation> rest = std::span(window.operations).subspan(place);
  env_.rows.miss(rest.first(1), reason);
  env_.rows.miss(rest.subspan(1), because(ReasonCode::kAfterFaultOnCopies));
  window.operations.resize(place);
}

std::vector<std::string> WindowSender::replay_launches(Window& window) {
  cut_at(window, first_with_uncopied_texture(window), because(ReasonCode::kUsesTextures));
  while (std::ranges::any_of(window.operations, [](const Operation& each) { return each.row.has_value(); })) {
    RunnerClient::Outcome outcome = send(window, std::nullopt);
    if (!outcome.failure) return std::move(outcome.waiting_kernels);
    clear_rows(window.operations, outcome.settled);
    if (!outcome.culprit) {
      env_.rows.miss(window.operations, outcome.failure);
      break;
    }
    // A new runner takes what came before the culprit.
    const KernelWork* kernel = window.operations.at(*outcome.culprit).kernel();
    if (kernel != nullptr) recorder_.note_fault_on_copies(kernel->function->name);
    const bool has_faulted = kernel != nullptr && outcome.failure.code == ReasonCode::kRunnerFailed;
    cut_at(window, *outcome.culprit, has_faulted ? because(ReasonCode::kHiddenPointer) : outcome.failure);
  }
  return {};
}

void WindowSender::replay_range(const Window& window, LaunchId row) {
  const Reason failure = first_with_uncopied_texture(window) < window.operations.size()
                             ? because(ReasonCode::kUsesTextures)
                             : send(window, row).failure;
  if (failure) env_.sink.emit(record::Missed{row, record::Data::kCounters, within_graph(failure)});
}

}  // namespace warpscope
