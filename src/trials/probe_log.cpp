#include "trials/probe_log.h"

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "embedded/probe.h"

namespace warpscope {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Place, file, line, name, start, end, indent, modules, goes_after,
                                                can_indent, needs_comma, keywords)
}

namespace warpscope::trials {
namespace {

void take(const nlohmann::json& message, ProbeLog& log) {
  if (message.contains("unit")) {
    // A program that builds an optimizer goes on from evaluating to training.
    if (message["unit"] != log.unit) log.marks.clear();
    log.unit = message["unit"];
    log.marks.push_back({message.at("steps"), message.at("time_ns")});
  } else if (message.contains("place")) {
    log.facts.places.try_emplace(message["place"], message.get<Place>());
  } else if (message.contains("facts")) {
    for (const auto& [name, value] : message["facts"].items())
      log.facts.values[name] = value.is_boolean() ? static_cast<double>(value.get<bool>()) : value.get<double>();
  } else if (message.contains("values")) {
    for (const nlohmann::json& value : message["values"]) {
      log.is_finite &= !value.is_null();
      if (message.at("are_compared")) log.values.push_back(value.is_null() ? NAN : value.get<double>());
    }
  } else {
    message.at("memory_bytes").get_to(log.memory_bytes);
  }
}

}  // namespace

std::string install_probe(const std::filesystem::path& folder) {
  create_directories(folder);
  for (const embedded::File& file : embedded::probe()) write_file(folder / file.name, file.content);
  const std::string path = environment("PYTHONPATH");
  return folder.string() + (path.empty() ? "" : ":" + path);
}

const ProbeLog& ProbeFollower::poll() {
  for (const auto& entry : std::filesystem::directory_iterator(logs_)) {
    Process& process = processes_[std::stoull(entry.path().stem())];
    std::ifstream file(entry.path());
    file.seekg(static_cast<std::streamoff>(process.bytes_read));
    // A last line with no end is still being written.
    for (std::string line; std::getline(file, line) && !file.eof(); process.bytes_read += line.size() + 1)
      take(nlohmann::json::parse(line), process.log);
  }
  const auto worth = [](const ProbeLog& log) {
    return std::tuple(!log.marks.empty(), !log.values.empty(), !log.facts.places.empty());
  };
  const ProbeLog* best = &none_;
  for (const auto& [id, process] : processes_) {
    if (worth(process.log) > worth(*best)) best = &process.log;
  }
  return *best;
}

}  // namespace warpscope::trials
