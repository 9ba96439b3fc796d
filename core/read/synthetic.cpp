#include "core/read/synthetic.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/read/synthetic_prose.h"
#include "kernels/error.h"
#include "sampler/alias_table.h"

namespace carl {
namespace {

constexpr int kFirstYear = 2006;
constexpr int kYears = 10;
constexpr float kOffTopic = 0.1F;     // the chance that an author, venue or reference is of another topic
constexpr float kTopicWords = 0.35F;  // their share of an abstract
constexpr double kMedianAbstract = 130;
constexpr double kMeanReferences = 6;

/// The commonest words are English, so that a test can ask for them; the rest are made of syllables.
using WordList = std::array<std::string_view, 12>;
constexpr WordList kShared{"the", "of",  "and",  "we",     "in",      "a",
                           "to",  "for", "with", "method", "results", "study"};
constexpr std::array<WordList, 8> kTopics{{
    {"query", "database", "index", "transaction", "join", "storage", "table", "optimiser", "schema", "log",
     "cache", "replication"},
    {"galaxy", "star", "telescope", "redshift", "orbit", "planet", "supernova", "luminosity", "halo", "dust",
     "nebula", "quasar"},
    {"gene", "protein", "cell", "genome", "mutation", "expression", "enzyme", "sequencing", "tissue",
     "receptor", "pathway", "chromosome"},
    {"climate", "ocean", "rainfall", "glacier", "carbon", "warming", "drought", "monsoon", "aerosol", "ice",
     "cloud", "storm"},
    {"market", "price", "inflation", "trade", "wage", "auction", "tax", "credit", "demand", "bank", "labour",
     "tariff"},
    {"robot", "control", "sensor", "grasping", "motion", "actuator", "navigation", "gait", "torque", "drone",
     "planning", "lidar"},
    {"language", "grammar", "translation", "speech", "syntax", "corpus", "parser", "dialect", "sentence",
     "phoneme", "lexicon", "dialogue"},
    {"quantum", "photon", "qubit", "laser", "spin", "entanglement", "lattice", "electron", "cavity",
     "coherence", "atom", "superconductor"},
}};

std::string made_up_word(Index number) {
  constexpr std::string_view kConsonants = "bdfgklmnprstvz";
  constexpr std::string_view kVowels = "aeiou";
  std::string word;
  for (number += 70; number > 0; number /= 70) word += {kConsonants[number % 14], kVowels[number / 14 % 5]};
  return word;
}

class Lexicon {
 public:
  Lexicon(Index size, Index first_number, const WordList* english) {
    std::vector<float> weights(size);
    for (Index rank = 0; rank < size; ++rank) {
      weights[rank] = 1.0F / (rank + 2);
      words_.push_back(english != nullptr && rank < std::ssize(*english) ? std::string((*english)[rank])
                                                                         : made_up_word(first_number + rank));
    }
    table_ = AliasTable(weights);
  }
  const std::string& draw(Random& random) const { return words_[table_.draw(random)]; }

 private:
  std::vector<std::string> words_;
  AliasTable table_;
};

/// Every pick goes back into its urn, where it makes the same pick more likely.
using Urn = std::vector<std::int32_t>;
struct Topic {
  Lexicon words;
  Urn authors, venues, papers;
};

class Generator {
 public:
  Generator(const SyntheticSize& size, std::uint64_t seed)
      : size_(size), random_(RandomKey{seed}), shared_(shared_words(size), 0, &kShared) {
    const auto topics = static_cast<int>(
        std::clamp<Index>(std::llround(std::sqrt(size.papers) / 5.5), 2, size.readable ? kProseTopics : 200));
    const Index own_words = std::max<Index>(24, shared_words(size) / topics / 2);
    for (int t = 0; t < topics; ++t) {
      topics_.push_back(
          {{own_words, shared_words(size) + t * own_words, t < std::ssize(kTopics) ? &kTopics[t] : nullptr}});
    }
  }

  int make(Index number, Paper& paper) {
    const auto topic = static_cast<int>(below(std::ssize(topics_)));
    paper = {.id = paper_id(number), .year = kFirstYear + static_cast<int>(number * kYears / size_.papers)};
    if (!size_.readable) write_words(topic, paper);

    const Index new_authors = debuts(size_.authors, number);
    const Index authors = std::max<Index>(new_authors, 1 + below(3) + below(3));
    const Urn team = members(&Topic::authors, topic, authors, new_authors, authors_);
    for (const std::int32_t author : team) paper.authors.push_back({fmt::format("Author {}", author), ""});
    if (size_.readable) write_prose(topic, team.empty() ? 0 : team.front(), random_, paper);
    // Venues all make their debut with the first papers.
    for (const std::int32_t venue :
         members(&Topic::venues, topic, 1, number < size_.venues ? 1 : 0, venues_)) {
      if (venue == std::ssize(venue_names_))
        venue_names_.push_back(
            fmt::format("Synthetic {} {}", size_.readable ? field_of(topic) : "venue", venue));
      paper.venue = {venue_names_[venue], ""};
    }
    const auto references = static_cast<Index>(-(kMeanReferences + 0.5) * std::log(1 - random_.uniform()));
    std::int32_t none = 0;
    for (const std::int32_t cited : members(&Topic::papers, topic, references, 0, none))
      paper.references.push_back(paper_id(cited));
    topics_[topic].papers.insert(topics_[topic].papers.end(), 3, static_cast<std::int32_t>(number));
    return topic;
  }

 private:
  /// Heaps' law.
  static Index shared_words(const SyntheticSize& size) {
    return static_cast<Index>(100 * std::sqrt(size.papers));
  }
  static std::string paper_id(Index number) { return fmt::format("synthetic-{}", number); }
  Index below(Index bound) { return random_.below(static_cast<std::uint32_t>(bound)); }

  /// How many of `total` first appear on this paper: spread evenly, with at least one on the first.
  [[nodiscard]] Index debuts(Index total, Index number) const {
    const auto by = [&](Index papers) { return (total * papers + size_.papers - 1) / size_.papers; };
    return by(number + 1) - by(number);
  }

  std::string text(int topic, Index length, float own_share) {
    std::string words;
    for (Index i = 0; i < length; ++i) {
      words.append(i > 0 ? " " : "")
          .append((random_.uniform() < own_share ? topics_[topic].words : shared_).draw(random_));
    }
    return words;
  }

  void write_words(int topic, Paper& paper) {
    paper.title = text(topic, 4 + below(7), 1);
    const double normal =
        std::sqrt(-2 * std::log(1 - random_.uniform())) * std::cos(2 * std::numbers::pi * random_.uniform());
    paper.abstract = text(topic, std::llround(kMedianAbstract * std::exp(0.45 * normal)), kTopicWords);
  }

  /// Up to `count` distinct members, of which `fresh` are numbered from `next` and the rest come from urns.
  Urn members(Urn Topic::* urn, int topic, Index count, Index fresh, std::int32_t& next) {
    Urn& own = topics_[topic].*urn;
    Urn chosen;
    for (Index i = 0; i < fresh; ++i) chosen.push_back(own.emplace_back(next++));
    for (Index i = fresh; i < count; ++i) {
      Urn& source =
          own.empty() || random_.uniform() < kOffTopic ? topics_[below(std::ssize(topics_))].*urn : own;
      if (source.empty()) continue;
      const std::int32_t member = source[below(std::ssize(source))];
      if (std::ranges::count(chosen, member) == 0) chosen.push_back(source.emplace_back(member));
    }
    return chosen;
  }

  SyntheticSize size_;
  Random random_;
  Lexicon shared_;
  std::vector<Topic> topics_;
  std::vector<std::string> venue_names_;
  std::int32_t authors_ = 0;
  std::int32_t venues_ = 0;
};

}  // namespace

void synthesise(const SyntheticSize& size, std::uint64_t seed,
                const std::function<void(const Paper&, int topic)>& visit) {
  if (size.papers < 1 || size.papers > 100'000'000 || size.authors < 1 || size.authors > 10 * size.papers ||
      size.venues < 0 || size.venues > size.papers) {
    throw InputError(
        "a synthetic bibliography has 1 to 100,000,000 papers, from one author to ten for each paper, and no "
        "more venues than papers");
  }
  Generator generator(size, seed);
  Paper paper;
  for (Index number = 0; number < size.papers; ++number) {
    const int topic = generator.make(number, paper);
    visit(paper, topic);
  }
}

}  // namespace carl
