// The flags by which carl_infer, carl_search and carl_edit take records.
#pragma once

#include "tools/command.h"

namespace carl {

struct RecordFlags {
  void add_to(Command& command);

  /// Only those that say how to read them.
  void add_settings_to(Command& command);
  [[nodiscard]] bool given() const {
    return !data.papers.empty() || !data.edges.empty() || !data.config.empty();
  }
  /// What the flags say. Throws InputError if there are flags that describe records, and no records.
  [[nodiscard]] Dataset dataset() const;

  Dataset data;
  std::vector<std::string> features;
};

}  // namespace carl
