#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/mention.h"

namespace carl {

/// One record of a bibliography, in any format. Ids, names, references and the title are single lines.
struct Paper {
  /// What a conference knows of a submission besides; other records have only keywords here. The lists are in
  /// no order, and may repeat an item.
  struct Entry {
    /// `withdrawn` includes those that were rejected without review, or never completed.
    enum class Status { open, accepted, rejected, withdrawn };

    std::string_view system;  ///< the name of the record's dialect
    Status status = Status::open;
    std::string track;
    std::optional<int> reviews_needed;
    std::vector<std::string> affiliations;
    std::vector<std::string> emails;         ///< or only their domains
    std::vector<std::string> conflicts;      ///< that its authors have declared with the committee
    std::vector<std::string> collaborators;  ///< of its authors, who need not be on the committee
    std::vector<std::string> keywords;
  };

  struct Affiliation {
    int author = -1;  ///< a place among the authors, or -1 if the record does not say whose it is
    std::string text;
  };

  std::string id;
  std::string title;
  std::string abstract;
  std::vector<Mention> authors;
  std::optional<Mention> venue;
  std::optional<int> year;
  std::vector<std::string> references;  ///< ids, DOIs or free text
  bool cites_in_words = false;          ///< whether none of the references is an id
  std::string doi;                      ///< as doi_of gives it
  std::string place;                    ///< as place_key gives it
  std::string source;                   ///< of the id; empty for one that was made from the DOI or the title
  Entry entry;
  std::vector<Affiliation> affiliations;
};

}  // namespace carl
