#pragma once

#include "api/options.h"

namespace warpscope::attach {
class AgentLink;
}

namespace warpscope::api {

// The running processes that one run records. It must outlive the run.
class Attachment {
 public:
  // Loads the agent into the process and, unless `options.application_only`, into the rest of its job. Throws if that
  // fails for all of them. The observer hears of any others for which it fails.
  Attachment(std::int64_t pid, const RunOptions& options, Observer& observer);
  Attachment(const Attachment&) = delete;
  Attachment& operator=(const Attachment&) = delete;
  ~Attachment();

  // For a caller that is root, and whose whole process may become the user of the attached ones. It must, to record
  // another user's.
  void become_their_user(Observer& observer) const;
  [[nodiscard]] const std::vector<std::string>& command() const { return command_; }

  // Records for the schedule's duration, or until `advise` has its answer. Returns 1 if that failed, and otherwise 0.
  int record(Plan plan, const Schedule& schedule, Observer& observer, const run::Supervisor::Delivery& deliver);

 private:
  [[nodiscard]] bool are_all_done() const;

  std::vector<std::string> command_;
  std::vector<attach::AgentLink> agents_;
  bool has_failed_ = false;
};

}  // namespace warpscope::api
