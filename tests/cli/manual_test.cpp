// The examples of the manual that need no GPU, and its links.

#include <boost/algorithm/string.hpp>
#include <filesystem>
#include <regex>

#include "base/files.h"
#include "support.h"

namespace warpscope::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> pages_of_manual() {
  std::vector<fs::path> pages = {in_source("README.md"), in_source("CHANGELOG.md")};
  for (const fs::directory_entry& entry : fs::directory_iterator(in_source("docs"))) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  return pages;
}

// All fenced blocks of one language.
Words blocks_in_manual(const std::string& language) {
  const std::string fence = "```" + language + "\n";
  Words blocks;
  for (const fs::path& page : pages_of_manual()) {
    const std::string text = read_file(page);
    for (std::size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at)) {
      at += fence.size();
      blocks.push_back(text.substr(at, text.find("```", at) - at));
    }
  }
  return blocks;
}

std::string with_single_spaces(const std::string& text) {
  return boost::trim_copy(std::regex_replace(text, std::regex("\\s+"), " "));
}

using Manual = CommandTest;

TEST_F(Manual, EachExamplePrintsWhatItShows) {
  ASSERT_EQ(shell("ln -s " + in_source("examples") + " " + in_source("tests") + " .").status, 0);
  const Words examples = blocks_in_manual("console");
  EXPECT_THAT(examples, Not(IsEmpty()));
  for (const std::string& example : examples) {
    ASSERT_THAT(example, testing::StartsWith("$ "));
    const std::string command = example.substr(2, example.find('\n') - 2);
    const std::string printed = with_single_spaces(shell("(" + command + ") 2>&1").out);
    Words pieces;
    boost::iter_split(pieces, example.substr(example.find('\n')), boost::first_finder("..."));
    std::size_t at = 0;
    for (const std::string& piece : pieces) {
      at = printed.find(with_single_spaces(piece), at);
      ASSERT_NE(at, std::string::npos) << command << " does not go on to print:" << piece;
    }
  }
}

TEST_F(Manual, ItsQueriesItsSectionAndItsConfigFileWork) {
  write("queries.sql", blocks_in_manual("sql").at(0));
  const Result queried = shell("sqlite3 -bail -readonly " + fixture("zoo-full") + " <queries.sql");
  EXPECT_EQ(queried.status, 0) << queried;
  EXPECT_THAT(queried.out, HasSubstr("localArray"));

  write("mine.toml", blocks_in_manual("toml").at(0));
  EXPECT_THAT(warpscope({"-i", fixture("zoo-full"), "--section-folder", ".", "--section", "MyTraffic"}).out,
              HasSubstr("Bytes Per Thread"));

  write("options.ini", blocks_in_manual("ini").at(0));
  EXPECT_THAT(warpscope({"-i", fixture("zoo-full"), "--config-file-path", "options.ini"}).csv().back().at(0), "4");
}

// As GitHub names them.
Words anchors_in(const fs::path& page) {
  Words anchors;
  boost::split(anchors, read_file(page), [](char each) { return each == '\n'; });
  std::erase_if(anchors, [](const std::string& line) { return !line.starts_with('#'); });
  for (std::string& anchor : anchors)
    anchor = boost::replace_all_copy(
        std::regex_replace(boost::to_lower_copy(anchor), std::regex("^#+ |[^a-z0-9 _-]"), ""), " ", "-");
  return anchors;
}

TEST_F(Manual, EachLinkLeadsSomewhere) {
  const std::regex link(R"(\]\(([^)#:]*)#?([^):]*)\))");
  for (const fs::path& page : pages_of_manual()) {
    const std::string text = read_file(page);
    for (std::sregex_iterator found(text.begin(), text.end(), link); found != std::sregex_iterator(); ++found) {
      const fs::path target = found->length(1) > 0 ? page.parent_path() / found->str(1) : page;
      ASSERT_TRUE(fs::exists(target)) << page << " links to " << found->str();
      if (found->length(2) == 0) continue;
      EXPECT_THAT(anchors_in(target), Contains(found->str(2))) << page;
    }
  }
}

TEST_F(Manual, EachVerbHasItsOwnHelp) {
  EXPECT_THAT(warpscope({"--help"}).out, testing::AllOf(HasSubstr("Tune a kernel:"), HasSubstr("--replay-mode"),
                                                        Not(HasSubstr("--fail-above PERCENT"))));
  EXPECT_THAT(warpscope({"diff", "--help"}).out,
              testing::AllOf(testing::StartsWith("Usage: warpscope diff"), HasSubstr("--fail-above PERCENT"),
                             Not(HasSubstr("--replay-mode"))));
}

}  // namespace
}  // namespace warpscope::test
