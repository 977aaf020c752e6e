#include "collector/strategies.h"

#include "collector/app_range_strategy.h"
#include "collector/cupti_instruments.h"
#include "collector/in_place_strategy.h"
#include "collector/sample_strategy.h"
#include "collector/survey_strategy.h"
#include "replay/range_strategy.h"
#include "replay/window_strategy.h"

namespace warpscope::collector {

// Like the session, the desk and the instruments live until the process ends.
std::unique_ptr<Strategy> make_strategy(Session& session, std::function<void()> after_first_use) {
  static CounterDesk* desk = nullptr;
  static CuptiInstruments* instruments = nullptr;
  desk = new CounterDesk(session, std::move(after_first_use));
  instruments = new CuptiInstruments(session, *desk);

  switch (session.plan.mode) {
    case Mode::kKernel:
      if (session.plan.metrics.empty()) break;
      return std::make_unique<WindowStrategy>(session.workshop(), *instruments, RecorderLimits{});
    case Mode::kRange:
      return std::make_unique<RangeStrategy>(session.workshop(), *instruments, RecorderLimits{});
    case Mode::kApplication:
    case Mode::kStep:
      return std::make_unique<InPlaceStrategy>(session, *desk);
    case Mode::kAppRange:
      return std::make_unique<AppRangeStrategy>(session, *desk);
    case Mode::kSample:
      return std::make_unique<SampleStrategy>(session, *desk);
    case Mode::kSurvey:
      break;
  }
  return std::make_unique<SurveyStrategy>(session, *desk);
}

}  // namespace warpscope::collector
