#include "core/read/affiliations/affiliation_terms.h"

#include <array>

#include "core/io/plain_words.h"
#include "core/io/word_list.h"
#include "core/read/formats/author_notes.h"
#include "core/read/formats/lists.h"
#include "core/read/names/cjk.h"
#include "core/text/characters.h"
#include "core/text/strings.h"

namespace carl {
namespace {

/// The form to use, and a list of what stands for it.
using TermForms = std::pair<std::string_view, std::string_view>;

constexpr std::string_view kSubjects =
    " natl group team center centre ctr school dept graduate grad computer comp computing science sciences "
    "sci cs information informatics engineering engn electrical mathematics physics biology chemistry "
    "medicine medical med statistics data software machine learning artificial intelligence business "
    "management economics law psychology education public health life applied social phd student "
    "professor postdoc researcher scholar scientist engineer consultant usa po pob box ";
constexpr std::string_view kLargeEmployers =
    " adobe alibaba amazon apple autodesk baidu bosch bytedance deepmind facebook google huawei ibm inria "
    "intel microsoft nvidia openai oracle qualcomm salesforce samsung siemens sony tencent ";
constexpr std::string_view kWordsForNone =
    " none no not na nil null unknown anonymous self employed unemployed individual personal private other "
    "tbd tba applicable available affiliation affiliated specified provided keine aucune ninguna нет ";
/// Those that most often end an affiliation. A hyphen stands for a space.
constexpr std::string_view kCountries =
    " argentina australia austria belgium brazil canada chile china czech-republic denmark england finland "
    "france germany greece hong-kong india iran ireland israel italy japan korea mexico netherlands "
    "new-zealand norway peoples-r-china poland portugal russia scotland singapore south-africa "
    "south-korea spain sweden switzerland taiwan turkey uk united-kingdom united-states us ";

/// Words that start so.
constexpr auto kStems = std::to_array<TermForms>(
    {{"univ",
      " univers uniwers универс універс πανεπιστ yliopisto egyetem hochschule جامع دانشگاه אוניברסיט "},
     {"inst", " institu istitut instytut институт інститут "},
     {"tech", " technol technis techniq technica tecnolog "},
     {"acad", " academ akadem академ "},
     {"coll", " college "},
     {"lab", " laborator "},
     {"dept",
      " departm departem departam dipartiment facult faculdade facolt fakult fachbereich lehrstuhl "
      "abteilung wydzial katedr кафедр факультет отдел τμημα "}});
constexpr auto kWholeWords = std::to_array<TermForms>({{"univ", " u uni "},
                                                       {"tech univ", " tu "},
                                                       {"univ calif", " uc "},
                                                       {"indian tech", " iit "},
                                                       {"calif", " california "},
                                                       {"calif tech", " caltech "},
                                                       {"univ texas", " ut "},
                                                       {"katholieke univ", " ku "},
                                                       {"pennsylvania", " penn "},
                                                       {"univ massachusetts", " umass "},
                                                       {"natl", " national "},
                                                       {"lab", " labs "},
                                                       {"school", " sch "},
                                                       {"dept", " fac division div chair قسم "}});
/// In scripts with no spaces, the kind of an institution ends its name, and a department may follow at once.
constexpr auto kUnspaced =
    std::to_array<TermForms>({{" univ,", " 大学 大學 대학교 "},
                              {" acad,", " 科学院 科學院 "},
                              {" inst,", " 研究所 연구소 연구원 "},
                              {" inc,", " 股份有限公司 有限公司 公司 株式会社 주식회사 "},
                              {" dept,", " 学部 学科 研究科 研究室 学系 學系 系, 학과 학부 대학원 "},
                              {" school,", " 学院 學院 "},
                              {" none,", " 无, 無, なし, 없음, 無所属 无单位 个人 個人 "},
                              {" science ", " 计算机 計算機 软件 信息 "},
                              {",", " ， 、 ； – — "}});

template <class Test>
std::string form_among(std::span<const TermForms> forms, const std::string& word, const Test& stands_for) {
  for (const auto& [form, list] : forms) {
    for (std::size_t begin = 1, end = 0; begin < list.size(); begin = end + 1) {
      end = list.find(' ', begin);
      if (stands_for(word, list.substr(begin, end - begin))) return std::string(form);
    }
  }
  return word;
}

std::string usual_form(const std::string& word) {
  const auto starts_with = [](const std::string& whole, std::string_view stem) {
    return whole.starts_with(stem);
  };
  return form_among(kWholeWords, form_among(kStems, word, starts_with), std::equal_to{});
}

}  // namespace

std::string with_commas_between_parts(std::string_view affiliation) {
  std::string text = replaced(affiliation, " - ", ",") + ',';
  if (is_ascii(text)) return text;
  for (const auto& [form, list] : kUnspaced) {
    for (const std::string& word : split(trim(list), " ")) text = replaced(text, word, form);
  }
  return text;
}

Terms terms_of(std::string_view part) {
  const std::string joined = replaced(replaced(part, " & ", " "), "&", "");  // AT&T
  std::string spaced;
  for_each_character(plain_words(with_short_vowels(joined)), [&](UChar32, std::string_view bytes) {
    spaced += bytes.size() > 2 && is_cjk(bytes) ? ' ' + std::string(bytes) + ' ' : bytes;
  });
  Terms terms;
  for (const std::string& word : split(spaced, " ")) {
    if (word.empty() ||
        is_listed(word, " the of at and for in de di du der des del della la le et und fur zu "))
      continue;
    std::ranges::move(split(usual_form(word), " "), std::back_inserter(terms));
  }
  return terms;
}

bool is_kind(const std::string& term) {
  return is_listed(term, " univ inst tech coll acad ");
}

bool is_company_word(const std::string& term) {
  return is_listed(term, " inc ltd llc gmbh corp corporation co research res lab ai ");
}

bool is_large_employer(const std::string& term) {
  return is_listed(term, kLargeEmployers);
}

bool is_distinctive(const std::string& term) {
  return term.size() > 1 && !is_number(term) && !is_kind(term) && !is_company_word(term) &&
         !is_listed(term, kSubjects);
}

bool stands_for_none(const std::string& term) {
  return is_listed(term, kWordsForNone);
}

bool is_country(std::span<const std::string> terms) {
  return is_listed(some_of(terms, "-"), kCountries);
}

bool names_kind_of_institution(std::string_view text) {
  const Terms terms = terms_of(with_commas_between_parts(text));
  return std::ranges::any_of(terms, is_kind) || std::ranges::any_of(terms, is_large_employer) ||
         any_is_listed(terms,
                       " school dept center centre hospital lab research inc ltd llc gmbh corp corporation ");
}

}  // namespace carl
