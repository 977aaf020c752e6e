#include "runner/collector_link.h"

#include <unistd.h>

#include <utility>

#include "base/build_id.h"
#include "spool/codec.h"  // encode
#include "spool/presence.h"

namespace warpscope::runner {

using namespace std::chrono_literals;

CollectorLink::CollectorLink(const std::string& stem) : requests_(requests_file(stem)), replies_(replies_file(stem)) {
  spool::mark_presence(replies_.file());
  reply({RunnerReply::Alive{}});
  watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

void CollectorLink::watch(const std::stop_token& stop) {
  constexpr Duration kBetweenLooks = 10ms;
  constexpr int kLooksBetweenSigns = 100;
  for (int looks = 1; !stop.stop_requested(); ++looks) {
    if (!spool::presence_in(requests_.path())) _exit(0);
    if (looks % kLooksBetweenSigns == 0) reply({RunnerReply::Alive{}});
    std::this_thread::sleep_for(kBetweenLooks);
  }
}

Batch CollectorLink::next_batch() {
  constexpr Duration kBetweenLooks = 2ms;
  for (std::optional<Batch> batch;; std::this_thread::sleep_for(kBetweenLooks)) {
    requests_.read_new([&](std::string_view frame) {
      if (std::exchange(has_checked_build_, true)) {
        batch = spool::decode<Batch>(frame);
      } else if (frame != build_id()) {
        throw Error("it is from another build than the collector");
      }
    });
    if (!batch) continue;
    requests_.discard_read();
    return std::move(*batch);
  }
}

void CollectorLink::reply(const RunnerReply& reply) {
  if (!replies_.append(spool::encode(reply))) _exit(1);
}

void CollectorLink::end_with(const RunnerReply& last) {
  reply(last);
  _exit(1);
}

}  // namespace warpscope::runner
