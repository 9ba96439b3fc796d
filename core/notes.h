#pragma once

#include <vector>

#include "encoder/workplace.h"

namespace carl {

/// Keeps what a command would print, for a reply.
class Notes : public Reporter {
 public:
  void note(const std::string& line) override { lines.push_back(line); }
  void warn(const std::string& line) override { lines.push_back(line); }

  std::vector<std::string> lines;
};

}  // namespace carl
