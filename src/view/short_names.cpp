#include "view/short_names.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "view/values.h"

namespace warpscope::view {
namespace {
// The identifiers and numbers in a name's template arguments, in order, without their namespaces.
std::vector<std::string> argument_words(const std::string& name) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_#";
  std::vector<std::string> words;
  for (std::size_t at = name.find_first_of(kLetters, name.find('<')); at != std::string::npos;) {
    const std::size_t end = std::min(name.find_first_not_of(kLetters, at), name.size());
    if (name.compare(end, 2, "::") != 0) words.push_back(name.substr(at, end - at));
    at = name.find_first_of(kLetters, end);
  }
  return words;
}

// Words that C++, or PyTorch's templates, put into nearly every name.
bool says_nothing(std::string_view word) {
  constexpr std::string_view kFillers[] = {"unnamed",       "lambda", "operator", "const", "array",
                                           "char",          "void",   "unsigned", "#1",    "TensorIteratorBase",
                                           "TensorIterator"};
  return std::ranges::count(kFillers, word) > 0 || word.starts_with("gpu_kernel_impl");
}

std::string cut_in_middle(const std::string& name, std::size_t most) {
  if (name.size() <= most) return name;
  const std::string head = shortened(name, most / 2);
  return head + printable(name.substr(name.size() - (most - head.size())));
}

// The words that the fewest namesakes have go in first, as long as there is room. They are shown in their own order.
std::string with_telling_words(const std::string& name, const std::map<std::string, std::size_t>& users,
                               std::size_t most) {
  std::vector<std::string> words;
  for (std::string& word : argument_words(name)) {
    if (!says_nothing(word) && std::ranges::count(words, word) == 0) words.push_back(std::move(word));
  }
  std::vector<std::string> by_worth = words;
  std::ranges::stable_sort(
      by_worth, {}, [&](const std::string& word) { return std::pair(users.at(word), -static_cast<int>(word.size())); });

  const std::size_t wanted = std::string_view("< ...>").size() + (by_worth.empty() ? 0 : by_worth.front().size());
  const std::string function =
      shortened(name.substr(0, name.find('<')), std::max(most / 3, most - std::min(most, wanted)));
  std::size_t length = function.size() + std::string_view("<...>").size();
  for (std::size_t rank = 0; rank < by_worth.size(); ++rank) {
    const std::string& word = by_worth[rank];
    if (length + word.size() + 1 <= most) {
      length += word.size() + 1;
    } else if (rank == 0) {
      *std::ranges::find(words, word) = cut_in_middle(word, most - length - 1);
      length = most;
    } else {
      std::erase(words, word);
    }
  }
  return fmt::format("{}<{}{}...>", function, fmt::join(words, " "), words.empty() ? "" : " ");
}

// Keeps the start of a name, and the place where it first differs from another that was shortened to the same.
std::string around_difference(const std::string& name, const std::string& other, std::size_t most) {
  constexpr std::size_t kContext = 8;
  const auto difference = static_cast<std::size_t>(std::ranges::mismatch(name, other).in1 - name.begin());
  if (difference < most / 2 + kContext) return shortened(name, most);
  const std::string head = shortened(name, most / 2);
  return head + shortened(printable(name.substr(difference - kContext)), most - head.size());
}
}  // namespace

std::vector<std::string> short_names(const std::vector<std::string>& names, std::size_t most) {
  const auto function_of = [](const std::string& name) { return name.substr(0, name.find('<')); };
  const std::set<std::string> distinct(names.begin(), names.end());
  std::map<std::string, std::map<std::string, std::size_t>> users;  // How many of a function's instances have a word.
  for (const std::string& name : distinct) {
    const std::vector<std::string> words = argument_words(name);
    for (const std::string& word : std::set(words.begin(), words.end())) ++users[function_of(name)][word];
  }

  std::map<std::string, std::vector<std::string>> by_short_name;
  for (const std::string& name : distinct) {
    const bool has_words = name.size() > most && name.find('<') != std::string::npos;
    by_short_name[has_words ? with_telling_words(name, users[function_of(name)], most) : cut_in_middle(name, most)]
        .push_back(name);
  }
  std::map<std::string, std::string> chosen;
  for (const auto& [short_name, alike] : by_short_name) {
    for (std::size_t index = 0; index < alike.size(); ++index) {
      chosen[alike[index]] =
          alike.size() == 1 ? short_name : around_difference(alike[index], alike[index == 0 ? 1 : index - 1], most);
    }
  }

  std::vector<std::string> result;
  result.reserve(names.size());
  for (const std::string& name : names) result.push_back(chosen.at(name));
  return result;
}

std::vector<std::string> row_labels(const std::vector<NameAndShape>& rows, std::size_t most) {
  std::vector<std::string> names;
  names.reserve(rows.size());
  for (const NameAndShape& row : rows) names.push_back(row.name);
  std::vector<std::string> labels = short_names(names, most);

  const auto tell_apart = [&](const std::function<std::string(std::size_t row, std::size_t number)>& suffix) {
    std::map<std::string, std::vector<std::size_t>> by_label;
    for (std::size_t row = 0; row < rows.size(); ++row) by_label[labels[row]].push_back(row);
    for (const auto& [label, alike] : by_label) {
      for (std::size_t index = 0; alike.size() > 1 && index < alike.size(); ++index)
        labels[alike[index]] += suffix(alike[index], index + 1);
    }
  };
  tell_apart([&](std::size_t row, std::size_t) {
    return rows[row].shape.empty()
               ? ""
               : " " + boost::replace_all_copy(boost::replace_all_copy(rows[row].shape, ", 1, 1)", ")"), ", ", ",");
  });
  tell_apart([](std::size_t, std::size_t number) { return fmt::format(" #{}", number); });
  return labels;
}

std::vector<std::string> row_labels(const Profile& profile, const std::vector<Group>& groups, std::size_t most) {
  std::vector<NameAndShape> rows;
  rows.reserve(groups.size());
  for (const Group& group : groups) {
    const Configuration& configuration = profile.site_of(*group.typical).configuration;
    const std::string shape = group.typical->site.origin <= Origin::kGraph ? describe(group.typical->shape) : "";
    rows.push_back({group.name, configuration.empty() ? shape : describe(configuration)});
  }
  return row_labels(rows, most);
}

}  // namespace warpscope::view
