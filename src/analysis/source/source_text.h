#pragma once

#include "model/profile.h"

namespace warpscope {

// The report's source files, split into lines when first asked for.
class SourceText {
 public:
  explicit SourceText(const Profile& profile) : profile_(profile) {}

  std::optional<std::string> at(const SourceLine& line);

 private:
  const Profile& profile_;
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace warpscope
