#include "inject/launcher_link.h"

#include <cstdio>

namespace warpscope::inject {
namespace {

// Nobody is left to read the spool or remove it. The program runs on, unprofiled.
void carry_on_alone(const spool::RunFolder& folder) {
  folder.switchboard().write_errno = EPIPE;
  const bool was_collecting = folder.switchboard().collection.fetch_and(~1U) % 2 == 1;
  if (was_collecting)
    std::fputs("==ERROR== warpscope was killed, so there will be no report. The program runs on\n", stderr);
  std::error_code ignored;
  remove_all(folder.path(), ignored);
}

}  // namespace

void follow_launcher(const spool::RunFolder& folder, Dispatcher& dispatcher, RecordSink& sink) {
  const spool::Switchboard& board = folder.switchboard();
  std::optional<std::uint32_t> answered;
  while (!dispatcher.has_stopped()) {
    try {
      if (board.write_errno == 0 && !folder.has_launcher()) carry_on_alone(folder);
      const std::uint32_t collection = board.collection;
      const bool needs_flush = answered && collection % 2 == 0;
      if (collection != answered && (!needs_flush || dispatcher.flush())) {
        sink.emit(record::CollectionEnded{collection});
        answered = collection;
      }
    } catch (const std::exception& error) {
      dispatcher.fail(error.what());
    }
    std::this_thread::sleep_for(Dispatcher::kTimerPeriod);
    dispatcher.on_timer();
  }
}

}  // namespace warpscope::inject
