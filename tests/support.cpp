#include "support.h"

#include <sys/wait.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "base/files.h"
#include "nvidia/machine.h"
#include "view/commands.h"

namespace warpscope::test {

namespace fs = std::filesystem;

std::string in_build(const std::string& path) {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / path;
}

std::string in_source(const std::string& path) {
  return fs::path(in_build(WARPSCOPE_SOURCE_FROM_BUILD "/" + path)).lexically_normal();
}

Words words_in_variable(const char* name, const std::string& fallback) {
  std::istringstream text(environment(name).empty() ? fallback : environment(name));
  return {std::istream_iterator<std::string>(text), {}};
}

Json Result::json() const {
  Json parsed = Json::parse(out, nullptr, false);
  if (parsed.is_discarded()) throw Error("the output is not JSON: " + testing::PrintToString(*this));
  return parsed;
}

std::vector<Words> Result::csv() const {
  std::vector<Words> rows;
  std::istringstream lines(out);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('"')) continue;
    Words& cells = rows.emplace_back(1);
    bool quoted = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
      if (line[at] == '"') quoted = !quoted;
      if (line[at] == '"' && (!quoted || at == 0 || line[at - 1] != '"')) continue;
      quoted ? cells.back().push_back(line[at]) : void(cells.emplace_back());
    }
  }
  return rows;
}

std::ostream& operator<<(std::ostream& out, const Result& result) {
  const auto tail = [](const std::string& text) {
    return text.substr(text.size() - std::min<std::size_t>(text.size(), 700));
  };
  return out << "status " << result.status << "\nstdout ends: " << tail(result.out)
             << "\nstderr ends: " << tail(result.err);
}

Result CommandTest::shell(const std::string& command) const {
  const fs::path& root = folder_.path();
  for (const char* name : {"work", "tmp"}) create_directory(root / name);
  if (!kCanLoadCupti) setenv("WARPSCOPE_CUPTI", "none", 1);
  const std::string line =
      "cd " + view::shell_line({root / "work"}) + " && " +
      view::shell_line({"env", "PATH=" + in_build("bin") + ":" + environment("PATH"),
                        "TMPDIR=" + (root / "tmp").string(), "XDG_DATA_HOME=" + (root / "data").string(), "timeout",
                        "-k", "5",
                        environment("WARPSCOPE_TEST_SECONDS").empty() ? "240" : environment("WARPSCOPE_TEST_SECONDS"),
                        "bash", "-c", command}) +
      " </dev/null >../out 2>../err";
  const int status = std::system(line.c_str());
  return {WEXITSTATUS(status), read_file(root / "out"), read_file(root / "err")};
}

Result CommandTest::warpscope(const Words& arguments) const {
  return shell("warpscope " + view::shell_line(arguments));
}

void CommandTest::write(const std::string& name, const std::string& content) const {
  create_directories(fs::path(path(name)).parent_path());
  write_file(path(name), content);
}

bool has_gpu() {
  try {
    return !nvidia::list_gpus().empty();
  } catch (const Error&) {
    return false;
  }
}

Json GpuTest::launches(Words arguments) const {
  const bool has_verb = arguments.front() == "survey";
  arguments.insert(arguments.begin() + (has_verb ? 1 : 0), "--json");
  const Result result = warpscope(arguments);
  EXPECT_EQ(result.status, 0) << result;
  return result.json()["launches"];
}

Json named(const Json& launches, const std::string& kernel) {
  for (const Json& launch : launches) {
    if (launch["kernel"] == kernel) return launch;
  }
  throw Error("there is no launch of " + kernel);
}

Json finding(const Json& launch, const std::string& rule) {
  for (const Json& each : launch["findings"]) {
    if (each["rule"] == rule) return each;
  }
  return nullptr;
}

std::string first_rule(const Json& launch) { return launch["findings"].empty() ? "" : launch["findings"][0]["rule"]; }

double metric(const Json& launch, const std::string& name) {
  const Json value = launch["metrics"].value(name, Json());
  if (!value.is_number())
    throw Error(launch["kernel"].dump() + " has no " + name + ": " + launch["not_measured"].dump());
  return value;
}

double number_after(const std::string& text, const std::string& words) {
  const std::size_t at = text.find(words);
  if (at == std::string::npos) throw Error("'" + words + "' is not in: " + text);
  return std::stod(text.substr(at + words.size()));
}

std::ptrdiff_t count_unmeasured(const Json& launches) {
  return std::ranges::count_if(launches, [](const Json& launch) { return !launch["not_measured"].is_null(); });
}

}  // namespace warpscope::test
