// `warpscope top`.
#include <fmt/format.h>

#include <utility>

#include "api/attachment.h"
#include "api/run.h"
#include "cli/full_screen.h"
#include "cli/verbs.h"
#include "render/text/plain_text.h"

namespace warpscope::cli {
namespace {

// Fills the terminal if there is one, and otherwise prints a block of text each second.
class LiveView final : public api::Observer {
 public:
  LiveView(Console& console, bool is_attached) : console_(console), is_attached_(is_attached) {
    if (console.results_on_terminal()) screen_.emplace(is_attached);
  }

  void status(std::string_view text) override { console_.status(text); }
  void warning(std::string_view text) override { console_.warning(text); }
  void error(std::string_view text) override { console_.error(text); }
  bool interrupts() override { return screen_ && screen_->was_asked_to_leave(); }

  void recent_work(Profile&& recent) override {
    constexpr std::size_t kLinesOfText = 20;
    const LiveFigures figures = live_figures_of(std::move(recent));
    if (std::exchange(latest_end_ns_, figures.latest_end_ns) != figures.latest_end_ns) renewed_at_ = Clock::now();
    std::vector<render::LiveSection> sections = render::live_sections_of(figures);
    if (screen_) {
      screen_->show(std::move(sections), (is_attached_ ? "q leaves. " : "Ctrl-C ends the program. ") + remark());
      return;
    }
    if (figures.gpus.empty()) return;
    for (const render::LiveSection& section : render::cut_to_height(std::move(sections), kLinesOfText)) {
      render::print_line(console_.results(), section.heading);
      for (const std::string& row : section.rows) render::print_line(console_.results(), row);
    }
    console_.results() << remark() << "\n\n" << std::flush;
  }

 private:
  // The figures stay when the work stops, and must not pass for new ones.
  [[nodiscard]] std::string remark() const {
    const auto age = std::chrono::round<std::chrono::seconds>(Clock::now() - renewed_at_).count();
    return age > 0 ? fmt::format("No new work has been reported for {} s.", age)
                   : "Times include the cost of recording.";
  }

  Console& console_;
  bool is_attached_;
  std::optional<FullScreen> screen_;
  std::uint64_t latest_end_ns_ = 0;
  Clock::time_point renewed_at_ = Clock::now();
};

}  // namespace

int show_live(const Command& command, Console& console) {
  api::RunOptions options = command.run;
  std::optional<api::Attachment> attachment;
  if (command.pid) {
    options.attachment = &attachment.emplace(*command.pid, options, console);
    attachment->become_their_user(console);
  }
  LiveView view(console, attachment.has_value());
  return api::run_program(options, view, [](const Profile& /*last*/, const Variables& /*variables*/) {});
}

}  // namespace warpscope::cli
