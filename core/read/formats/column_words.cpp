#include "core/read/formats/column_words.h"

#include <algorithm>
#include <array>
#include <vector>

#include "core/read/formats/lists.h"

namespace carl {
namespace {

struct FieldWords {
  Field field;
  std::string_view heads;  ///< best first
  std::string_view companions;
};

/// These may go with any head: the prefixes of metadata standards, and the language.
constexpr std::string_view kAnyCompanions = "primary main of dc dcterms prism en enus english";

constexpr auto kFieldWords = std::to_array<FieldWords>({
    {Field::doi, "doi", "article paper item identifier link url number"},
    {Field::title,
     "title titles titel titre título titulo titolo название 题名 篇名 标题 論文名 タイトル 제목 논문명",
     "article paper document item work full"},
    {Field::abstract,
     "abstract abstracts summary description résumé resumen resumo zusammenfassung аннотация 摘要 抄録 초록",
     "note paper article document text"},
    {Field::authors,
     "authors author creators creator autoren autores autor auteurs auteur авторы 作者 著者 저자",
     "names name full list all paper article contributor"},
    {Field::author_ids, "authorids authorid authorsid authorsids", "list all"},
    {Field::venue,
     "venue sourcetitle journal publicationtitle publicationname publication pubtitle containertitle "
     "periodical "
     "secondarytitle zeitschrift revista revue журнал 期刊 刊名 文献来源 雑誌名 학술지명",
     "name title full book source"},
    {Field::event, "conference booktitle proceedings", "name title"},
    {Field::year, "year date published publishtime jahr année año ano год 年份 年 发表时间 出版年 발행연도",
     "publication pub published publish cover issued"},
    {Field::references, "references referencedworks referenceids refs cites", "cited list"},
    {Field::affiliations, "affiliations affiliation institutions", "author authors"},
    {Field::keywords, "keywords keyword 关键词", "author authors"},
});

/// Cuts names into a field's words.
class WordCutter {
 public:
  explicit WordCutter(const FieldWords& field)
      : words_(split(field.heads, " ")), heads_(static_cast<int>(words_.size())) {
    for (const std::string_view more : {field.companions, kAnyCompanions})
      std::ranges::move(split(more, " "), std::back_inserter(words_));
  }

  /// `so_far` has the best head, the count of words and the first companion, of the words before `rest`.
  [[nodiscard]] std::optional<ColumnFit> best_fit(std::string_view rest, ColumnFit so_far) const {
    constexpr int kMostWords = 5;
    const auto [head, count, companion] = so_far;
    if (rest.empty()) return head < heads_ ? std::optional(so_far) : std::nullopt;
    std::optional<ColumnFit> best;
    for (int word = 0; word < std::ssize(words_) && count < kMostWords; ++word) {
      if (!rest.starts_with(words_[word])) continue;
      const bool is_first_companion = word >= heads_ && companion == 0;
      const auto fit = best_fit(rest.substr(words_[word].size()),
                                {std::min(head, word), count + 1, is_first_companion ? word : companion});
      if (fit && (!best || *fit < *best)) best = fit;
    }
    return best;
  }

  [[nodiscard]] int heads() const { return heads_; }

 private:
  std::vector<std::string> words_;  ///< the heads, and then the rest
  int heads_;
};

}  // namespace

std::optional<ColumnFit> column_fit(Field field, std::string_view name) {
  static const std::vector<WordCutter> cutters(kFieldWords.begin(), kFieldWords.end());
  const auto* const words = std::ranges::find(kFieldWords, field, &FieldWords::field);
  if (words == kFieldWords.end()) return {};
  const WordCutter& cutter = cutters[words - kFieldWords.begin()];
  return cutter.best_fit(name, {cutter.heads(), 0, 0});
}

}  // namespace carl
