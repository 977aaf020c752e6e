#include "analysis/source/source_text.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

namespace warpscope {

std::optional<std::string> SourceText::at(const SourceLine& line) {
  const auto [entry, is_new] = files_.try_emplace(line.file);
  if (is_new && profile_.sources.contains(line.file))
    boost::split(entry->second, profile_.sources.at(line.file), [](char each) { return each == '\n'; });
  if (line.line == 0 || line.line > entry->second.size()) return std::nullopt;
  return boost::trim_right_copy(boost::replace_all_copy(entry->second[line.line - 1], "\t", "    "));
}

}  // namespace warpscope
