#include "recipes/source_edits.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace warpscope {
namespace {

// All that goes to one place.
struct Edit {
  const Place* place = nullptr;
  std::vector<std::string> lines;
  std::vector<std::string> contexts;
  std::vector<std::string> keywords;
};

// In the order of the files and of their text. Several roles can lie at one statement.
std::vector<Edit> edits_of(const Combination& recipes, const ProgramFacts& facts) {
  std::map<std::tuple<std::string, std::uint32_t, bool, std::size_t>, Edit> edits;
  for (const Recipe* recipe : recipes) {
    for (const Addition& addition : recipe->additions) {
      const Place& place = facts.place(addition.role);
      Edit& edit = edits[{place.file, place.line, place.goes_after, place.end}];
      edit.place = &place;
      const std::string import = fmt::format("import {}", addition.module);
      if (!addition.module.empty() && std::ranges::count(place.modules, addition.module) == 0 &&
          std::ranges::count(edit.lines, import) == 0)
        edit.lines.push_back(import);
      std::vector<std::string>& list = addition.form == Addition::Form::kLine      ? edit.lines
                                       : addition.form == Addition::Form::kContext ? edit.contexts
                                                                                   : edit.keywords;
      list.push_back(code_of(addition, facts));
    }
  }
  std::vector<Edit> in_order;
  in_order.reserve(edits.size());
  for (auto& [key, edit] : edits) in_order.push_back(std::move(edit));
  return in_order;
}

// Puts text in place of some bytes, which may be none.
struct Splice {
  std::size_t start = 0;
  std::size_t end = 0;
  std::string text;
};

void add_keywords(std::vector<Splice>& splices, const Edit& edit) {
  const Place& call = *edit.place;
  std::vector<std::string> added;
  for (const std::string& keyword : edit.keywords) {
    if (const auto old = call.keywords.find(keyword.substr(0, keyword.find('='))); old != call.keywords.end()) {
      splices.push_back({old->second.first, old->second.second, keyword});
    } else {
      added.push_back(keyword);
    }
  }
  if (added.empty()) return;
  if (const auto unpacked = call.keywords.find("**"); unpacked != call.keywords.end()) {
    // The dictionary may hold these names too, and a call takes each only once.
    splices.push_back({unpacked->second.first, unpacked->second.first, "**{"});
    splices.push_back(
        {unpacked->second.second, unpacked->second.second, fmt::format(", **dict({})}}", fmt::join(added, ", "))});
  } else {
    splices.push_back({call.end, call.end, fmt::format("{}{}", call.needs_comma ? ", " : "", fmt::join(added, ", "))});
  }
}

// Python takes any mix of line endings, and the copy is only run.
void add_statements(std::vector<Splice>& splices, const Edit& edit) {
  const Place& statement = *edit.place;
  std::string text = statement.goes_after ? "\n" : "";  // The file may end without one.
  for (const std::string& line : edit.lines) text += statement.indent + line + '\n';
  // The further lines of a simple statement continue its first, so their indent is free.
  if (!edit.contexts.empty())
    text += fmt::format("{0}with {1}:\n{0}    ", statement.indent, fmt::join(edit.contexts, ", "));
  const std::size_t at = statement.goes_after ? statement.end : statement.start;
  splices.push_back({at, at + (edit.contexts.empty() ? 0 : statement.indent.size()), text});
}

std::string position_of(const Place& place) {
  const std::filesystem::path relative =
      std::filesystem::path(place.file).lexically_proximate(std::filesystem::current_path());
  std::string name = relative.string().starts_with("..") ? place.file : relative.string();
  // A line break in a file's name would end the comment.
  std::ranges::replace_if(
      name, [](char each) { return each == '\n' || each == '\r'; }, ' ');
  return fmt::format("{}:{}", name, place.line);
}

}  // namespace

std::map<std::string, std::string> edited_files(const Combination& recipes, const ProgramFacts& facts,
                                                const std::function<std::string(const std::string&)>& read) {
  std::map<std::string, std::vector<Splice>> splices_by_file;
  for (const Edit& edit : edits_of(recipes, facts))
    (edit.keywords.empty() ? add_statements : add_keywords)(splices_by_file[edit.place->file], edit);
  std::map<std::string, std::string> files;
  for (auto& [path, splices] : splices_by_file) {
    std::ranges::stable_sort(splices, {}, &Splice::start);
    const std::string old = read(path);
    std::string& text = files[path];
    std::size_t done = 0;
    for (const Splice& splice : splices) {
      text += old.substr(done, splice.start - done) + splice.text;
      done = splice.end;
    }
    text += old.substr(done);
  }
  return files;
}

std::string lines_to_paste(const Combination& recipes, const ProgramFacts& facts) {
  std::string text;
  for (const Edit& edit : edits_of(recipes, facts)) {
    const std::string position = position_of(*edit.place);
    if (!edit.lines.empty()) {
      text += fmt::format("# {} the statement at {}:\n{}\n", edit.place->goes_after ? "After" : "Before", position,
                          fmt::join(edit.lines, "\n"));
    }
    if (!edit.contexts.empty())
      text +=
          fmt::format("# Around the statement at {}:\nwith {}:\n    ...\n", position, fmt::join(edit.contexts, ", "));
    if (!edit.keywords.empty())
      text += fmt::format("# In the call at {}, in place of any values that it passes for these:\n{}(..., {})\n",
                          position, edit.place->name, fmt::join(edit.keywords, ", "));
  }
  return text;
}

}  // namespace warpscope
