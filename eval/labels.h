// A table that gives nodes their classes.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/io/text_file.h"
#include "core/run/reporter.h"
#include "kernels/view.h"

namespace carl::eval {

inline constexpr int kMaxClasses = 1000;

/// What a node is for in classification. All nodes are clustered.
enum class Part { train, validation, test, other };

/// The labelled nodes of one type, in the order of their ids.
struct Labels {
  std::string type;
  std::vector<std::string> ids;
  std::vector<Index> lines;
  std::vector<int> classes;  ///< numbered from 0, in the order of their names
  std::vector<Part> parts;   ///< empty if the table gives none
  int class_count = 0;
};

struct LabelFile {
  std::filesystem::path path;
  std::string type;              ///< of the rows to use; empty for all that the column `type` names
  std::string column;            ///< of the classes; empty for `class` or `label`
  bool with_parts = true;        ///< whether to read a column of parts
  std::optional<HeldFile> held;  ///< in place of the file
};

/// Throws InputError for a row that cannot be used, and for a type with too few or too many classes.
std::vector<Labels> read_labels(const LabelFile& source, Reporter& reporter);

}  // namespace carl::eval
