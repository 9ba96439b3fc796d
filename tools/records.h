// The flags by which carl_infer and carl_search take new records.
#pragma once

#include "tools/command.h"

namespace carl {

struct RecordFlags {
  void add_to(Command& command);
  [[nodiscard]] bool given() const { return !data.papers.empty() || !data.config.empty(); }
  /// What the flags say. Throws InputError if there are flags that describe records, and no records.
  [[nodiscard]] Dataset dataset() const;

  Dataset data;
  std::vector<std::string> features;
};

}  // namespace carl
