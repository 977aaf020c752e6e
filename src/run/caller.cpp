#include "run/caller.h"

namespace warpscope::run {

int follow_caller(const Plan& plan, const Caller& caller, Observer& observer, const Supervisor::Delivery& deliver) {
  constexpr Duration kTick = std::chrono::milliseconds(20);
  const TemporaryFolder temporary;
  const spool::RunFolder folder(temporary.path());
  const FileDescriptor presence = folder.announce_launcher();
  SpoolFollower follower(folder, plan, observer);
  folder.write_plan(plan);
  ++folder.switchboard().collection;
  caller.tell_folder(folder.path());

  for (bool is_over = false; !is_over;) {
    is_over = caller.has_ended(kTick);
    follower.poll();
    is_over = is_over || (plan.mode == Mode::kAdvise && follower.has_answer());
  }
  if (caller.await_end) {
    folder.switchboard().collection &= ~1U;
    caller.await_end();
    follower.poll();
  }
  const int lost = folder.switchboard().write_errno;
  if (lost != 0) observer.error(spool_failure(folder.path(), lost));
  std::map<Variables, Profile> profiles = follower.take();
  if (profiles.empty()) {
    observer.warning(follower.why_nothing());
  } else {
    deliver(profiles, folder.path());
  }
  return follower.failed() || lost != 0 ? 1 : 0;
}

}  // namespace warpscope::run
