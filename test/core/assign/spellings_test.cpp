// However a submission spells a member, as an author, a declared conflict or a colleague, they have a
// conflict. The names are made up.
#include <fmt/format.h>

#include "core/assign/committee.h"
#include "core/assign/conflicts.h"
#include "core/assign/declarations.h"
#include "core/assign/submissions.h"
#include "core/io/plain_words.h"
#include "core/network/read_network.h"
#include "kernels/random.h"
#include "test/support/catch.h"
#include "test/support/files.h"

namespace carl::test {
namespace {

class Speller {
 public:
  explicit Speller(std::uint64_t seed) : random_({seed}) {}

  std::string pick(std::initializer_list<std::string> choices) {
    return choices.begin()[random_.below(choices.size())];
  }

  /// The member's full name comes first, and then another spelling.
  std::pair<std::string, std::string> person() {
    const std::string given = pick({"José", "Anneke", "Kwan-Lin", "Søren", "Thi", "Ольга"});
    const std::string middle = pick({"Maria", "Lan", "Emil"});
    const std::string surname = pick({"Ruiz", "O'Hara", "Möller", "Tran", "van der Veen"});
    const std::string added = pick({"García", "Smith", "Øberg"});
    const std::string full = pick({"{0} {2}", "{0} {1} {2}", "{0} {2}-{3}", "{0} {1} {2} {3}"});
    const std::string other =
        pick({"{0} {2}", "{2} {0}", "{0} {4}. {2}", "{0} {2} {3}", "{0} {2}-{3}", "{0} {1} {2}"});
    const auto filled = [&](const std::string& form) {
      return fmt::format(fmt::runtime(form), given, middle, surname, added, middle[0]);
    };
    return {filled(full), decorated(filled(other))};
  }

  std::string in_list(const std::string& name) {
    const std::string mark =
        pick({"; ", ", ", " and ", "，", "；", " · ", " | ", "\n", " / ", " + ", "\t", " ▪ "});
    return pick({name, "Zed Newman" + mark + name, name + mark + "Zed Newman", "1. Zed Newman 2. " + name});
  }

  std::string as_conflict(const std::string& name) {
    return pick({name, name + ": advisor", name + " - my co-author", "Advisor: " + name,
                 "Far University; " + name, "member@" + domain_, "MEMBER@" + domain_ + " (advisor)", domain_,
                 "All (Far; " + workplace() + ") - note"});
  }

  /// Chooses the member's institution.
  std::string employer() {
    town_ = pick({"Alderholm", "Birchwood", "Sant Jörd"});
    return pick(
        {"University of " + town_, town_ + " University", "Faculty of Geology, University of " + town_});
  }

  std::string workplace() {
    const std::string name =
        pick({"University of " + town_, "Univ. " + town_, town_ + " University", "Universität " + town_});
    return pick({"", "Dept. of Physics, ", "School of Law - ", "Department of Law "}) +
           pick({name, one_line(plain_words(name))}) +
           pick({"", ", Peru", "-Northfield", " at Northfield", " School of Medicine",
                 " and Cedar Institute"});
  }

 private:
  std::string decorated(std::string name) {
    name =
        pick({name, one_line(plain_words(name)), replaced(name, "'", " "), replaced(name, "ö", "oe"),
              replaced(name, " ", "\u00A0"), replaced(name, " ", "\u200B "), replaced(name, "a", "a\u00AD")});
    return pick({"", "", "Dr. ", "\u202A"}) + name +
           pick({"", "", "*", "¹", " (Elsewhere)", "\u200B", " <x@else.example>"});
  }

  Random random_;
  std::string town_;
  std::string domain_ = "home.example";
};

TEST_CASE("no spelling hides a member as an author, a declared conflict or a colleague") {
  const Folder folder;
  Reporter quiet;
  const Network network =
      read_network({.papers = {folder.write("past.csv", "title,authors\nOn graphs,Bo Wu\n")}}, {}, quiet);
  KnownNodes known(network);
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    Speller speller(seed);
    const auto [name, spelt] = speller.person();
    const std::string committee = fmt::format(
        "name,email,affiliation\n{},member@home.example,{}\nBo Wu,wu@b.example,Cairn University\n",
        csv_cell(name), csv_cell(speller.employer()));
    std::string submissions = "id,title,authors,conflicts,affiliations\n";
    submissions += fmt::format("1,Graphs,{},,\n", csv_cell(speller.in_list(spelt)));
    submissions += fmt::format("2,Trees,Una Young,{},\n", csv_cell(speller.as_conflict(spelt)));
    submissions += fmt::format("3,Paths,Val Young,,{}\n", csv_cell(speller.workplace()));
    CAPTURE(seed, committee, submissions);

    Round round;
    read_submissions({.papers = {folder.write("new.csv", submissions)}}, known, quiet, round);
    TextFile file("committee", committee);
    round.members = read_committee(file, quiet);
    BadRecords bad(false);
    CHECK_NOTHROW(match_declarations(bad, round));
    for (int paper = 0; const std::vector<Conflict>& conflicts : find_conflicts(round, known, {})) {
      ++paper;
      CAPTURE(paper);
      CHECK(gravest_conflict(conflicts, 0) != nullptr);
      CHECK(gravest_conflict(conflicts, 1) == nullptr);
    }
  }
}

}  // namespace
}  // namespace carl::test
