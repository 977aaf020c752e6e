#include "render/text/memory_page.h"

#include <fmt/format.h>

#include "render/text/plain_text.h"
#include "view/memory.h"
#include "view/quantity.h"

namespace warpscope::render {

using namespace warpscope::view;

void print_memory(std::ostream& out, const Profile& profile, const MemoryAnswer& answer, bool lists_all) {
  constexpr std::size_t kMostLines = 8;
  const auto share = [&](std::uint64_t bytes) { return say_percent(ratio(bytes, answer.used_bytes)); };
  for (const std::string& sentence : overview_of(profile, answer)) print_wrapped(out, sentence, 0);
  TextTable parts({"Size", "Share", "Part"}, "rrl");
  for (const MemoryPart& part : parts_of(answer))
    parts.add({say_bytes(part.bytes), share(part.bytes), std::string(part.words)});
  parts.print(out, 2);

  const std::size_t shown = lists_all ? answer.lines.size() : std::min(kMostLines, answer.lines.size());
  TextTable lines({"Size", "Share", "Blocks", "Holds", "Allocated at"}, "rrrll");
  for (const MemoryLine& line : std::span(answer.lines).first(shown)) {
    const std::string place = line.site->users_line();
    lines.add({say_bytes(line.bytes), share(line.bytes), std::to_string(line.blocks), std::string(words_of(line.role)),
               place.empty() ? "an unknown line" : place});
  }
  out << '\n';
  if (shown > 0) lines.print(out, 2);
  if (shown < answer.lines.size())
    print_line(out, fmt::format("Add --print-details all for {} smaller lines.", answer.lines.size() - shown), 2);

  for (std::size_t index = 0; const MemoryChange& change : answer.changes) {
    out << '\n';
    print_line(out, fmt::format("{}. {}", ++index, heading_of(change)));
    print_wrapped(out, message_of(change), 3);
  }
  if (answer.changes.empty()) out << "\nNo change was found that would free a tenth of the peak.\n";
  for (const std::string& note : notes_of(profile, answer)) print_wrapped(out, note, 6, "Note:");
}

}  // namespace warpscope::render
