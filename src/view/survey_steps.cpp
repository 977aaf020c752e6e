#include "view/survey_steps.h"

#include <fmt/format.h>

#include "view/idle_time.h"
#include "view/quantity.h"

namespace warpscope::view {

std::string summary_of(const Profile& profile, const SurveySteps& steps) {
  const std::vector<const Frame*> frames = profile.call_sites[steps.first_site].users_frames();
  std::string text = fmt::format(
      "{} steps as recorded{}: median {}, mean {}", say_count(static_cast<double>(steps.rounds.size())),
      frames.empty() ? "" : ", from " + describe(*frames.back()), say_time(steps.median_ns), say_time(steps.mean_ns));
  if (steps.slow_count > 0)
    text += fmt::format(". {} slow, and {} of the time is lost there",
                        steps.slow_count == 1 ? "One is" : fmt::format("{} are", steps.slow_count),
                        say_percent(steps.slow_excess_share));
  return text;
}

std::string difference_of(const Profile& profile, const SurveySteps::Slow& slow) {
  if (slow.idle_cause)
    return fmt::format("{} more idle time: {}", say_time(slow.more_ns),
                       cause_and_line_of(profile, *slow.idle_cause, slow.site));
  const std::string line = profile.call_sites[slow.site].users_line();
  return fmt::format("{} more in kernels{}", say_time(slow.more_ns), line.empty() ? "" : " of " + line);
}

std::vector<std::string> sentences_on(const Profile& profile, const SurveySteps& steps) {
  constexpr std::size_t kMostSlow = 2;
  std::vector<std::string> lines = {summary_of(profile, steps)};
  for (const SurveySteps::Slow& slow : std::span(steps.slowest).first(std::min(kMostSlow, steps.slowest.size())))
    lines.push_back(fmt::format("Step {} takes {}, with {}", slow.round.number, say_time(slow.round.length_ns),
                                difference_of(profile, slow)));
  return lines;
}

}  // namespace warpscope::view
