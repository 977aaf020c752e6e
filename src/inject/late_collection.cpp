#include "inject/late_collection.h"

#include "base/threads.h"
#include "inject/collector.h"
#include "nvidia/machine.h"

namespace warpscope::inject {

LateCollection::LateCollection(const std::filesystem::path& folder) : folder_(folder), plan_(folder_.read_plan()) {
  if (!can_start_late(plan_.mode)) {
    throw Error(
        "CUDA was in use before warpscope_profiler was imported, so it has not seen the GPU's memory, and only advise "
        "and survey work. Import it first, and restart Python or the notebook's kernel");
  }
  if (!environment(kRunFolderVariable).empty()) throw Error("it was started by warpscope, which profiles it already");
  if (plan_.mode == Mode::kAdvise) plan_.metrics = {};

  const std::unique_lock no_exit = hold_off_exit();
  if (nvidia::cuda_state() == nvidia::CudaState::kUntouched) throw Error("it has not started CUDA");
  nvidia::prefer_cupti(plan_.launchers_cupti);
  record::Connected hello = greeting_for(plan_);
  add_versions(hello.process);
  const std::string name = std::to_string(hello.process.pid);
  sink_.emplace(folder_.spool_of(name), [this](int error) { folder_.switchboard().write_errno = error; });
  sink_->emit(hello);

  dispatcher_ = &start_dispatcher({.is_late = true});
  try {
    CollectionSetup setup = collection_in(folder_, name, plan_, *sink_);
    setup.end_program = [](Device* /*device*/) {};  // Only a replay would call for that.
    dispatcher_->begin_collection(std::move(setup));
    listen_to_nvtx(*dispatcher_);
    timer_ = start_timer(*dispatcher_);
  } catch (...) {
    leave();
    throw;
  }
}

LateCollection::~LateCollection() {
  timer_ = {};
  const std::unique_lock no_exit = hold_off_exit();
  leave();
}

void LateCollection::leave() noexcept {
  dispatcher_->leave();
  NvtxTracker::instance().listen(nullptr);
}

void LateCollection::wait_for_end() const {
  constexpr Duration kBetweenLooks = std::chrono::milliseconds(10);
  const spool::Switchboard& board = folder_.switchboard();
  const Clock::time_point end = Clock::now() + Duration(plan_.attachment_ns);
  while (Clock::now() < end && board.collection % 2 == 1 && board.write_errno == 0 && !dispatcher_->has_stopped() &&
         folder_.has_launcher())
    std::this_thread::sleep_for(kBetweenLooks);
}

}  // namespace warpscope::inject
