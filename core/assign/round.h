// What a chair gives for one round of reviewing. Papers and members are known by their places in these lists.
#pragma once

#include <map>

#include "core/assign/pairing.h"
#include "core/io/origin.h"
#include "core/read/formats/paper.h"

namespace carl {

/// For a paper or a member that is not in the round.
inline constexpr int kNotInRound = -1;

/// Among a member's authors, for someone who is not in the model.
inline constexpr std::string_view kNoAuthor = "new";

struct Member {
  std::string label;  ///< stands for the member in the results, and for no other
  std::string name, email;
  std::string id;                    ///< in the conference's system
  std::vector<std::string> authors;  ///< ids in the model, where the chair gives them
  std::vector<std::string> affiliations, domains, keywords;
  std::vector<std::string> collaborators;  ///< whose submissions the member may not review
  std::vector<std::string> tracks;         ///< with none, the member serves in all
  std::string role;
  std::optional<Index> quota;
  bool has_other_role = false;  ///< so that the quota is 0, but earlier pairs stay
  Index line = 0;
  std::vector<Row> nodes;  ///< the authors of the model that this member is
};

/// An entry that states a conflict, as it was written.
struct Declaration {
  enum class Kind {
    reviewer,      ///< from a file of conflicts, where it must match a member
    conflict,      ///< from a submission, where it must match a member unless it names an institution
    collaborator,  ///< from a submission, where it may be anyone
    of_member,     ///< from the committee's file, where it may be anyone or a submission
  };

  Origin where;
  std::string text;
  Kind kind{};
  std::string paper;         ///< the id of the submission that it is of
  int member = kNotInRound;  ///< or else the member
};

/// A conflict that a declaration was found to mean.
struct Declared {
  Pairing pairing;
  std::string detail;
};

/// An entry, a row or a column of the chair's files that had no effect.
struct Unmatched {
  Origin where;
  std::string entry, cause;
};

/// A pair of the assignment that this round goes on from.
struct EarlierPair {
  /// Whether the conference's system has it.
  enum class Issued { no, perhaps, yes };

  std::string paper_id, reviewer, email;
  Pairing pairing{kNotInRound, kNotInRound};
  Issued issued = Issued::perhaps;
  bool is_declined = false;  ///< whether the chair has deleted its row
};

enum class Unreviewed { withdrawn, finished };

struct Round {
  std::vector<Paper> papers;
  std::map<std::string, Unreviewed> unreviewed;  ///< the other submissions, by their ids
  std::vector<Member> members;
  std::vector<Member> departed;  ///< who are in the earlier assignment, and no longer on the committee
  std::optional<std::vector<EarlierPair>> earlier;
  std::map<Pairing, float> bids;  ///< from -1 to 1

  std::vector<Declaration> declarations;
  std::vector<Declared> declared;
  std::vector<Declared> declared_between_members;  ///< whose pairings are of two members
  std::vector<Unmatched> unmatched;
};

}  // namespace carl
