#include "inject/embedded.h"

#include <utility>

#include "inject/collector.h"
#include "inject/late_collection.h"
#include "nvidia/machine.h"

namespace warpscope::inject {
namespace {

// Its members are in the order in which each may use the earlier ones.
struct EmbeddedCollection {
  explicit EmbeddedCollection(const std::filesystem::path& path)
      : folder(path), sink(folder.spool_of(kName), [this](int error) { folder.switchboard().write_errno = error; }) {}

  static constexpr const char* kName = "caller";
  spool::RunFolder folder;
  spool::RecordWriter sink;
  std::jthread timer;
};

// Plain pointers, because a collection may still be under way while the process exits.
Dispatcher* embedded_dispatcher = nullptr;
EmbeddedCollection* embedded_collection = nullptr;
LateCollection* late_collection = nullptr;  // In their place, if CUDA was in use before the import.

// The interpreter must live, and must not go on with rewound memory. Its next use of the GPU raises an error.
void end_work_on_gpu(Device* device) {
  if (device != nullptr) device->lose_context();
}

}  // namespace

void load_embedded() {
  if (embedded_dispatcher != nullptr) return;
  if (!environment(kRunFolderVariable).empty())
    throw Error("the warpscope command profiles this process already. Run it with plain python");
  const nvidia::CudaState state = nvidia::cuda_state();
  if (state == nvidia::CudaState::kInUse) return;
  embedded_dispatcher = &start_dispatcher({.keeps_cubins = true,
                                           .may_have_missed_contexts = state == nvidia::CudaState::kStarted,
                                           .outlives_stuck_kernels = true,
                                           .may_replay = true});
  listen_to_nvtx(*embedded_dispatcher);
}

void begin_embedded_collection(const std::filesystem::path& folder) {
  if (embedded_dispatcher == nullptr) {
    late_collection = new LateCollection(folder);
    return;
  }
  if (embedded_dispatcher->has_stopped())
    throw Error(
        "profiling has stopped in this process, after a failure or a fork. Restart Python or the notebook's kernel");
  if (!end_embedded_collection()) throw Error("the GPU is still busy with the work of the last block");
  auto collection = std::make_unique<EmbeddedCollection>(folder);
  const Plan plan = collection->folder.read_plan();
  record::Connected hello = greeting_for(plan);
  add_versions(hello.process);
  collection->sink.emit(hello);
  collection->timer = start_timer(*embedded_dispatcher);

  CollectionSetup setup = collection_in(collection->folder, EmbeddedCollection::kName, plan, collection->sink);
  setup.end_program = end_work_on_gpu;
  embedded_dispatcher->begin_collection(std::move(setup));
  embedded_collection = collection.release();
}

bool end_embedded_collection() {
  delete std::exchange(late_collection, nullptr);
  if (embedded_collection == nullptr) return true;
  embedded_collection->folder.switchboard().collection &= ~1U;
  if (!embedded_dispatcher->end_collection()) return false;
  delete std::exchange(embedded_collection, nullptr);
  return true;
}

}  // namespace warpscope::inject
