// The affiliations in a bibliography's records, and the institutions that they name.
#pragma once

#include "core/model/model.h"
#include "core/read/affiliations/affiliation_terms.h"

namespace carl {

class Addresses {
 public:
  /// There are none in a model of tables.
  explicit Addresses(const Model& model, int threads = 1);

  /// Each as it is most often written.
  [[nodiscard]] const std::vector<std::string>& institutions() const { return institutions_; }
  /// The distinct places in that list.
  [[nodiscard]] std::span<const int> institutions_of(Row paper) const { return institutions_of_[paper]; }

  struct Found {
    std::vector<std::string> institutions;  ///< the commonest first
    std::vector<Row> papers, authors;       ///< they may repeat
  };
  /// The addresses in which the words stand together, in any order, and whole or abbreviated. Throws
  /// InputError if there is none.
  [[nodiscard]] Found find(const std::string& typed) const;

 private:
  struct Address {
    std::vector<Terms> parts;  ///< between commas
    int institution = -1;
    std::vector<Row> papers, authors;
  };

  std::vector<Address> addresses_;
  std::vector<std::string> institutions_;
  Ragged<int> institutions_of_;
};

}  // namespace carl
