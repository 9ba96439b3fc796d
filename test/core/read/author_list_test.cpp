// Lists of authors. All of the names are invented.
#include "core/read/names/author_list.h"

#include <fmt/ranges.h>

#include "core/read/names/spelling.h"
#include "test/core/read/papers.h"

using namespace carl;
using namespace carl::test;

namespace {

struct Person {
  std::string given, surname;
};

const std::vector<Person> kPeople{
    {"Jane", "Roe"},         {"Bo", "Wu"},      {"José", "Ruiz-García"}, {"Ann M.", "O'Hara"},
    {"Jan", "van der Berg"}, {"Émile", "Zola"}, {"Иван", "Петров"},      {"Kwan-Liu", "Ma"},
    {"Ana", "De Luca"}};

std::string initial_of(const std::string& given) {
  return given.substr(0, static_cast<unsigned char>(given[0]) < 0x80 ? 1 : 2);
}

std::string in_order(const Person& person, int order) {
  const auto& [given, surname] = person;
  const std::string initial = initial_of(given);
  return Strings{given + ' ' + surname,          initial + ". " + surname, surname + ", " + given,
                 surname + ", " + initial + '.', surname + ", " + initial, surname + ' ' + initial,
                 surname + ' ' + initial + '.'}[order];
}

/// The authors of each row of a column.
std::vector<Strings> column(const Strings& cells) {
  std::string text = "id,authors\n";
  for (const std::string& cell : cells) text += "p," + csv_cell(cell) + '\n';
  TextFile file("papers", text);
  Reporter quiet;
  std::vector<Strings> rows;
  for (const Paper& paper : papers_in(file, quiet, false, {}))
    std::ranges::transform(paper.authors, std::back_inserter(rows.emplace_back()), &Mention::name);
  return rows;
}

}  // namespace

TEST_CASE("generated lists give their names, in any order, with any separator and any decoration") {
  const int order = GENERATE(range(0, 7));
  const auto [separator, last_separator] = GENERATE(table<std::string, std::string>({
      {"; ", "; "},
      {";", ";"},
      {"|", "|"},
      {"\n", "\n"},
      {"；", "；"},
      {"、", "、"},
      {" and ", " and "},
      {", ", ", "},
      {", ", " and "},
      {", ", ", & "},
      {"; ", " und "},
      {" / ", " / "},
  }));
  const std::string decoration =
      GENERATE("", "*", " (Alder Univ., Dept. of A and B; Oslo)", " <a@example.org>", "¹,²", "† (Birch)*");
  const std::string ending = GENERATE("", " et al.", "; и др.", ", u. a.", " and others");
  Random random(RandomKey{static_cast<std::uint64_t>(order)});
  Strings cells;
  std::vector<Strings> expected;
  for (int row = 0; row < 12; ++row) {
    const std::uint32_t first = random.below(kPeople.size());
    const std::uint32_t count = 1 + random.below(4);
    Strings& names = expected.emplace_back();
    std::string& cell = cells.emplace_back();
    for (std::uint32_t place = 0; place < count; ++place) {
      if (place > 0) cell += place + 1 == count ? last_separator : separator;
      cell += names.emplace_back(in_order(kPeople[(first + place) % kPeople.size()], order));
      if (random.below(2) == 0) cell += decoration;
    }
    if (count > 2) cell += ending;
  }
  const std::vector<Strings> found = column(cells);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    CAPTURE(cells[row]);
    REQUIRE(found[row] == expected[row]);
  }
}

TEST_CASE("a list gives people and groups, and nothing else") {
  const auto [cell, names] = GENERATE(table<std::string, Strings>({
      {"林晓岚，周启明，何雨桐等", {"林晓岚", "周启明", "何雨桐"}},
      {"王伟,李娜", {"王伟", "李娜"}},
      {"林晓岚 周启明", {"林晓岚", "周启明"}},
      {"김민준, 이서연 외 3인", {"김민준", "이서연"}},
      {"林, 晓岚", {"林, 晓岚"}},
      {"山田, 太郎", {"山田, 太郎"}},
      {"高橋 康夫", {"高橋 康夫"}},
      {"山田太郎・鈴木花子 ほか", {"山田太郎", "鈴木花子"}},
      {"アン・リー", {"アン・リー"}},
      {"Roe, Jane, Bo Wu, and Cy Day", {"Roe, Jane", "Bo Wu", "Cy Day"}},
      {"Ann Lee1,2, Bo Wu2", {"Ann Lee", "Bo Wu"}},
      {"Test User1; Test User2", {"Test User1", "Test User2"}},
      {"Dr. Ann Lee, Bo Wu, PhD", {"Ann Lee", "Bo Wu"}},
      {"Ann Lee (MIT) Bo Wu (ETH)", {"Ann Lee", "Bo Wu"}},
      {"Ann (Annie) Lee; alee@example.org; cy@example.org", {"Ann (Annie) Lee", "cy@example.org"}},
      {"Ann (Annie) Lee, Xiao (Sam) van Dam and Bo Wu (Alder)",
       {"Ann (Annie) Lee", "Xiao (Sam) van Dam", "Bo Wu"}},
      {"Lee, (Alder) Ann; Bo (MIT) Wu", {"Lee, Ann", "Bo Wu"}},
      {"Roe, Jane; Centers for Health, Safety and Tides; NA; #REF!",
       {"Roe, Jane", "Centers for Health, Safety and Tides"}},
      {"Ann Lee and the Tides Collaboration", {"Ann Lee", "the Tides Collaboration"}},
      {"van Roe,Jane,A.;Wu,Bo", {"van Roe,Jane,A.", "Wu,Bo"}},
      {"Computing in Maps and Trees; Bo Wu", {"Computing in Maps and Trees", "Bo Wu"}},
      {"Meier, U. A.", {"Meier, U. A."}},
      {"Roe, Jane, A.; Ortega y Gasset, J.", {"Roe, Jane, A.", "Ortega y Gasset, J."}},
  }));
  CHECK(column({cell}).front() == names);
}

TEST_CASE("every format takes notes off its names") {
  const std::string text = GENERATE(
      as<std::string>(),
      R"json({"id": "p", "authors": ["Lee, Ann (Alder)*", "Wu, Bo <bo@example.org>", "et al."]})json",
      "@article{p, author = {Lee, Ann (Alder) and family=Wu, given=Bo and others}}",
      "TY  - JOUR\nID  - p\nAU  - Lee, Ann (Alder); Wu, Bo\nAU  - 等\nER  -\n");
  CHECK(records(text) == "p|||Lee, Ann/Wu, Bo/||||\n");
}

TEST_CASE("spaces do not part a Chinese name, while voicing and vowel signs do part names") {
  const auto likeness = [](const char* a, const char* b) {
    return Spelling::of_person(a).compare(Spelling::of_person(b));
  };
  CHECK(likeness("林, 晓岚", "林晓岚") == Likeness::same);
  CHECK(likeness("김 민준", "김민준") == Likeness::same);
  CHECK(likeness("ｶﾄｳ ｼﾞｭﾝ", "カトウ ジュン") == Likeness::same);
  CHECK(likeness("カトウ シュン", "カトウ ジュン") == Likeness::differs);
  CHECK(likeness("राम सुरी", "राम सूरी") == Likeness::differs);
}
