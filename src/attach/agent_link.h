#pragma once

#include <memory>

#include "agent/mailbox.h"
#include "attach/other_process.h"

namespace warpscope::attach {

// The launcher's side of one process's agent. While it lives, no other launcher can use that agent.
class AgentLink {
 public:
  // Loads the agent from `library`, unless the process has it already. Throws Error.
  AgentLink(OtherProcess process, const std::filesystem::path& library);

  [[nodiscard]] const OtherProcess& process() const { return process_; }

  // The agent collects until the folder's switchboard says to stop, or its launcher has gone. Throws Error.
  void ask_to_collect(const std::filesystem::path& folder);
  // Whether the collector has left again, or the process has ended.
  [[nodiscard]] bool is_done() const;
  // Why it could not collect. Empty if it could, or is not done.
  [[nodiscard]] std::string failure() const;

 private:
  OtherProcess process_;
  FileDescriptor file_;  // Locked.
  std::shared_ptr<agent::Mailbox> mailbox_;
};

}  // namespace warpscope::attach
