// How often the rule for identity errs on real data, from which the truth has been hidden.
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "core/read/formats/formats.h"
#include "core/read/formats/lists.h"
#include "core/read/formats/paper_json.h"
#include "kernels/random.h"
#include "test/core/read/papers.h"

using namespace carl;
using namespace carl::test;

namespace {

using People = std::set<std::string>;

struct Tally {
  /// `hide` leaves the name that the reader will see, and returns who it is, or nothing if that is unknown.
  void add_trial(const std::vector<std::filesystem::path>& files,
                 const std::function<std::string(Mention&)>& hide) {
    Reporter quiet;
    BadRecords bad(false);
    std::map<std::string, People> people_of;
    std::string text;
    const auto add = [&](Paper& paper, Index) {
      for (Mention& author : paper.authors) {
        const std::string person = hide(author);
        author = {author.name, author.name};
        if (!person.empty()) people_of[author.name].insert(person);
      }
      text += to_json({.id = paper.id, .authors = paper.authors}) + '\n';
    };
    for (const std::filesystem::path& path : files) {
      TextFile file(path);
      read_papers({file, bad, quiet, add});
    }
    count(read_text(text, quiet).nodes[0], people_of);
  }

  /// A merge is wrong if the alias stands, on even one paper, for someone whom no earlier spelling of the
  /// node stands for. One is missed for each further node that a person is left in.
  void count(const NodeSet& authors, std::map<std::string, People>& people_of) {
    std::map<std::string, Index> nodes_of;
    for (Row row{}; row < std::ssize(authors.ids); ++row) {
      People earlier = people_of[authors.ids[row]];
      for (const std::string& alias : aliases_of(authors, row)) {
        const People& own = people_of[alias];
        ++merges;
        judged += own.empty() || earlier.empty() ? 0 : 1;
        if (!earlier.empty() && !std::ranges::includes(earlier, own))
          wrong.push_back(fmt::format("{} with {}", alias, authors.ids[row]));
        earlier.insert(own.begin(), own.end());
      }
      for (const std::string& person : earlier) missed += nodes_of[person]++ > 0 ? 1 : 0;
    }
  }

  void check(const std::string& name) const {
    const double percent = 100.0 * std::ssize(wrong) / judged;
    fmt::print("{}: {} merges, of which {} can be judged: {} wrong ({:.2f}%); {} missed\n  {}\n", name,
               merges, judged, wrong.size(), percent, missed,
               fmt::join(People(wrong.begin(), wrong.end()), "; "));
    CHECK(percent < 1);
    CHECK(judged > missed);
  }

  Index merges = 0, judged = 0, missed = 0;
  Strings wrong;
};

/// "Jane A. Roe 0001" as "J. A. Roe".
std::string with_initials(const std::string& name) {
  Strings words = split(name, " ");
  if (is_number(words.back())) words.pop_back();
  for (std::string& word : std::span(words).first(words.size() - 1)) word = fmt::format("{:.1}.", word);
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace

TEST_CASE("under 1% of merges are wrong when ORCIDs are hidden", "[.][real][merges]") {
  std::vector<std::filesystem::path> files;
  for (int i = 0; i <= 10; ++i) files.push_back(real_data(fmt::format("wos/savedrecs-{:02}.txt.gz", i)));
  Tally tally;
  tally.add_trial(files, [](const Mention& author) { return author.orcid; });
  tally.check("Web of Science without its ORCIDs");
}

TEST_CASE("under 1% of merges are wrong when given names are cut to initials", "[.][real][merges]") {
  const std::uint32_t percent = GENERATE(10, 30, 60);
  const std::filesystem::path path = real_data("vis/papers.jsonl.gz");
  // The source has a few people under two full names, such as Cuixia Ma and CuiXia Ma, which count as one.
  Reporter quiet;
  const Network whole = read_network({.papers = {path}}, {}, quiet);
  KnownNodes people(whole);
  Tally tally;
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    Random random({percent + seed});
    tally.add_trial({path}, [&](Mention& author) {
      const Index person = people.find_any(kAuthorType, author.name);
      if (random.below(100) < percent) author.name = with_initials(author.name);
      return std::to_string(person);
    });
  }
  tally.check(fmt::format("VIS, five times with initials in {}% of its authorships", percent));
}
