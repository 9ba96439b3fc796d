#include "core/assign/boilerplate.h"

#include <algorithm>
#include <vector>

#include "core/text/strings.h"
#include "sampler/hash_map.h"

namespace carl {
namespace {

using Sentences = std::vector<std::string_view>;

/// After the title. Each has the space or the line break that follows it.
Sentences sentences_of(std::string_view text) {
  Sentences sentences;
  std::size_t begin = std::min(text.find('\n'), text.size() - 1) + 1;
  for (std::size_t at = begin; at < text.size(); ++at) {
    const bool is_end = text[at] == '\n' || at + 1 == text.size() || (text[at] == ' ' && text[at - 1] == '.');
    if (!is_end) continue;
    sentences.push_back(text.substr(begin, at + 1 - begin));
    begin = at + 1;
  }
  return sentences;
}

std::size_t sentence_hash(std::string_view sentence) {
  return std::hash<std::string_view>{}(trim(sentence));
}

bool has_any_of(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts,
                             [&](std::string_view part) { return text.find(part) != std::string::npos; });
}

bool has_link(std::string_view text) {
  return has_any_of(text, {"://", "www.", ".com/", ".org/", ".io/", ".edu/", ".net/", "osf.io"});
}

/// The words lack their first letters where those may be capitals.
bool is_notice(std::string_view sentence) {
  return has_any_of(sentence, {"upplemental material", "upplementary material", "ights reserved", "©",
                               "Creative Commons", "work was supported by", "work was funded by"}) ||
         (has_link(sentence) && has_any_of(sentence, {"vailab", "ccess", "upplement", "found at", "found on",
                                                      "elease", "rovided at", "hosted", "ownload",
                                                      "ource code", "aterials", "reregist", "re-regist"}));
}

void append_without_links(std::string_view sentence, std::string& text) {
  if (!has_link(sentence)) {
    text += sentence;
    return;
  }
  for (std::size_t begin = 0, end = 0; begin < sentence.size(); begin = end) {
    end = std::min(sentence.find_first_of(" \n", begin), sentence.size() - 1) + 1;
    if (const std::string_view word = sentence.substr(begin, end - begin); !has_link(word)) text += word;
  }
}

}  // namespace

void remove_boilerplate(std::span<std::string> texts) {
  constexpr int kFewestRepeats = 3;
  constexpr std::size_t kShortestSentence = 40;
  tsl::robin_map<std::size_t, int> repeats;
  // The last sentence of a submission may be its keywords, which have no full stop and may well repeat.
  const auto may_be_repeated = [](std::string_view sentence) {
    return sentence.size() >= kShortestSentence && trim(sentence).ends_with('.');
  };
  for (const std::string& text : texts) {
    for (const std::string_view sentence : sentences_of(text)) {
      if (may_be_repeated(sentence)) ++repeats[sentence_hash(sentence)];
    }
  }
  const auto is_repeated = [&](std::string_view sentence) {
    return may_be_repeated(sentence) && repeats.at(sentence_hash(sentence)) >= kFewestRepeats;
  };
  for (std::string& text : texts) {
    Sentences sentences = sentences_of(text);
    if (sentences.empty()) continue;
    std::string kept = text.substr(0, sentences.front().data() - text.data());
    // Where most of it repeats, these are copies of one abstract.
    if (2 * std::ranges::count_if(sentences, is_repeated) <= std::ssize(sentences))
      std::erase_if(sentences, is_repeated);
    // An abstract with no spaces after its full stops is one sentence.
    if (sentences.size() > 1) std::erase_if(sentences, is_notice);
    for (const std::string_view sentence : sentences) append_without_links(sentence, kept);
    text = std::move(kept);
  }
}

}  // namespace carl
