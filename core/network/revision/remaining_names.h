#pragma once

#include "core/model/model.h"
#include "core/model/records.h"
#include "core/run/reporter.h"

namespace carl {

/// The names of the people that an edit removes.
class RemovedNames {
 public:
  /// In a bibliography only authors count, and elsewhere any node that has a name.
  RemovedNames(const Model& model, std::span<const NodeId> removed);

  /// Whether the text has one of them, in either order, and perhaps with initials.
  [[nodiscard]] bool are_in(std::string_view text) const;

  /// Lists the texts, references and other nodes that still have one. The records' rows are the network's.
  void report(const Topology& network, const Records& records, int threads, Reporter& reporter) const;

 private:
  struct Name {
    std::string whole;  ///< as plain words
    std::string given, surname;
    auto operator<=>(const Name&) const = default;
  };

  [[nodiscard]] static bool is_in(const Name& name, std::string_view words);

  /// Also finds a surname within a key such as roe2008, or within an address.
  [[nodiscard]] bool show_in(std::string_view text) const;
  // These add a line for each place that has one of the names.
  void find_in_nodes(const Topology& network, int threads, std::vector<std::string>& lines) const;
  void find_in_records(const Records& records, int threads, std::vector<std::string>& lines) const;

  std::vector<Name> names_;
};

}  // namespace carl
