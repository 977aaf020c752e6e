#pragma once

#include <stdexcept>

namespace warpscope {

// A failure whose message is fit to show: it names the cause and, where there is one, the next step.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The command line, or a file that it names, is wrong. Ends the run with status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace warpscope
