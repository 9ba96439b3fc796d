#include "core/ranking/features.h"

#include <array>
#include <cmath>

namespace carl {
namespace {

/// How much the vectors and the words say differs from one network to the next.
constexpr float kLoosePrecision = 60;
constexpr std::size_t kSentenceFeatures = 3;

float no_prior(const ListTraits& /*list*/) {
  return 0;
}

template <float Candidate::* kMember>
float as_it_is(const Candidate& candidate) {
  return candidate.*kMember;
}

/// log(1 + factor * value), which tells small values apart.
template <float Candidate::* kMember, int kFactor>
float logarithm(const Candidate& candidate) {
  return std::log(1 + kFactor * candidate.*kMember);
}

float cosine_prior(const ListTraits& list) {
  if (list.rests_on_words) return 2;
  if (!list.titles_only) return 4.5F;
  return list.of_documents ? 13 : 7;
}

float keywords_prior(const ListTraits& list) {
  if (list.rests_on_words) return 6;
  return list.titles_only ? 1 : 2;
}

float sentence_prior(const ListTraits& list) {
  if (!list.of_documents) return 0;
  return list.rests_on_words ? 6 : 2;
}

constexpr auto kFeatures = std::to_array<Feature>({
    {"cosine", cosine_prior, as_it_is<&Candidate::cosine>, kLoosePrecision},
    {"cosine, of the best", no_prior, as_it_is<&Candidate::cosine_of_best>},
    {"cosine, as trained", no_prior, as_it_is<&Candidate::trained_cosine>},
    {"keywords", keywords_prior, as_it_is<&Candidate::keywords>, kLoosePrecision},
    {"keywords, logarithm", [](const ListTraits& list) { return list.rests_on_words ? 0.5F : 0; },
     logarithm<&Candidate::keywords, 10>},
    {"hybrid score of links, best", [](const ListTraits& list) { return list.of_node ? 0.5F : 4; },
     as_it_is<&Candidate::best_link>, kLoosePrecision},
    {"hybrid score of links, mean", no_prior, as_it_is<&Candidate::mean_link>},
    {"hybrid score of links, recent", [](const ListTraits&) { return 0.2F; },
     logarithm<&Candidate::recent_links, 100>},
    {"likeness in length", no_prior, as_it_is<&Candidate::like_length>},
    {"age", no_prior, as_it_is<&Candidate::age>},
    {"age, logarithm", [](const ListTraits& list) { return list.keeps_period ? 0 : -0.1F; },
     logarithm<&Candidate::age, 4>},
    {"gap in age", [](const ListTraits& list) { return list.keeps_period ? -0.1F : 0; },
     logarithm<&Candidate::age_gap, 4>},
    {"idleness", [](const ListTraits& list) { return list.keeps_period ? 0 : -0.3F; },
     logarithm<&Candidate::idleness, 4>},
    {"cosine with the query's links, best", no_prior, as_it_is<&Candidate::nearest_neighbour>},
    {"cosine with the query's links, near", no_prior, logarithm<&Candidate::near_neighbours, 300>},
    {"links of the query", no_prior, logarithm<&Candidate::query_links, 1>},
    {"sentence cosine", sentence_prior, as_it_is<&Candidate::sentence>},
    {"sentence cosine, of the best", no_prior, as_it_is<&Candidate::sentence_peak>},
    {"sentence cosine of links", [](const ListTraits& list) { return list.of_documents ? 0 : 2.0F; },
     as_it_is<&Candidate::sentence_links>},
});

}  // namespace

std::span<const Feature> fixed_features(bool with_sentences) {
  return std::span(kFeatures).first(kFeatures.size() - (with_sentences ? 0 : kSentenceFeatures));
}

}  // namespace carl
