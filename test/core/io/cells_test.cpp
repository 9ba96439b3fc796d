// Delimited tables, and the numbers and times in their cells.
#include "core/io/numbers.h"
#include "core/io/table.h"
#include "core/io/times.h"
#include "kernels/random.h"
#include "test/support/catch.h"
#include "test/support/support.h"

using namespace carl;
using namespace carl::test;
using Cells = std::vector<std::string>;

namespace {

bool has_id(const TableHeader& header) {
  return header.find("id").has_value();
}

/// Each row as its line, its cells and, for a misfit, a `!`.
std::string rows_of(std::string_view bytes, bool skip_bad = false) {
  TextFile file("t", bytes);
  BadRecords bad(skip_bad);
  std::string text;
  for (Table table(file, find_header(file, has_id).value(), bad); table.next();) {
    text += std::to_string(table.line());
    for (const std::string& cell : table.cells()) text += '[' + cell + ']';
    text += table.misfit() ? "! " : " ";
  }
  return text;
}

std::string in_quotes(const std::string& cell) {
  std::string text = "\"";
  for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
  return text + '"';
}

}  // namespace

TEST_CASE("a table is read however it was saved") {
  const auto [bytes, rows] = GENERATE(table<std::string, std::string>({
      {"id,text\na,one\nb,two", "2[a][one] 3[b][two] "},
      {"\uFEFF\"ID \";text\r\n a ; one, two\r\n", "2[a][one, two] "},
      {"id|text\ra|one\r", "2[a][one] "},
      {"Films, by year\n\n# saved today\nid\ttext\na\tone; two\n", "5[a][one; two] "},
      {"sep=;\nid;a,b,c\nx;y\n", "3[x][y] "},
      {"id,text\n\n,\n  \na,one\n\uFEFFid,text\nb,two\n,,,\n", "5[a][one] 7[b][two] "},
      {"id\nLee, Ann\n\"Bo\"\n", "2[Lee, Ann] 3[Bo] "},
      {"id,text\na, \"one,\r\n\r\n\"\"two\"\"\"\nb,5\" disk\n", "2[a][one,\n\n\"two\"] 5[b][5\" disk] "},
      {"id,text\na,\"the \"best\" one\"\n", "2[a][the \"best\" one] "},
      {"id\ttext\na\t\"one\ntwo\"\nb\t\"x\ty\"\n", "2[a][one\ntwo] 4[b][x\ty] "},
      {"id\ttext\t\na\t\"one\ntwo\"\t\n", "2[a][one\ntwo][] "},
      {"id,text\na\nb,c,d\ne,f,,\n", "2[a]! 3[b][c][d]! 4[e][f][][] "},
      {"id,text,\na,b,note\nc,d\n", "2[a][b][note] 3[c][d] "},
  }));
  CHECK(rows_of(bytes) == rows);
}

TEST_CASE("a quote that is not closed is reported at its line, and costs no other row") {
  const std::string bytes = "id,text\na,one\nb,\"two\nc,three\n" + std::string(GENERATE("", "d,\"four\"\n"));
  CHECK_THAT(input_error([&] { rows_of(bytes); }), Contains("t:3: a quote that opens a cell here"));
  CHECK_THAT(rows_of(bytes, true), Contains("2[a][one] 4[c][three] "));
}

TEST_CASE("random quoted cells read back as they were written") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(RandomKey{seed});
    const char separator = "\t,;|"[seed % 4];
    std::string bytes = std::string("id") + separator + "b" + separator + "c\n";
    std::string expected;
    for (int row = 0; row < 5; ++row) {
      expected += std::to_string(1 + std::ranges::count(bytes, '\n'));
      for (int column = 0; column < 3; ++column) {
        std::string cell;
        for (std::uint32_t length = random.below(6); length > 0; --length)
          cell += (seed % 8 < 4 ? "a\" ,;\n" : "a\",;|\t")[random.below(6)];
        expected += "[" + std::string(trim(cell += 'z')) + ']';
        bytes += in_quotes(cell) + (column < 2 ? separator : '\n');
      }
      expected += ' ';
    }
    REQUIRE(rows_of(bytes) == expected);
  }
}

TEST_CASE("in a table with tabs and no quoting, quotes never join rows or cells") {
  CHECK(rows_of("id\ttext\na\t\"Gone\" is a film\nb\t\"Open\nc\tshut\"\n\"d\te\"\n") ==
        "2[a][\"Gone\" is a film] 3[b][\"Open] 4[c][shut\"] 5[\"d][e\"] ");
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    Random random(RandomKey{seed});
    std::string bytes = "id\tb\tc\n";
    for (int cell = 0; cell < 12; ++cell) {
      bytes += Cells{"x", "\"x", "x\"", "\"x\"", "\"x\" y", "x\"\""}[random.below(6)];
      bytes += cell % 3 < 2 ? '\t' : '\n';
    }
    std::string rows = rows_of(bytes);
    std::erase_if(rows, [](char c) { return c == '"' || c == 'y' || c == ' '; });
    REQUIRE(rows == "2[x][x][x]3[x][x][x]4[x][x][x]5[x][x][x]");
  }
}

TEST_CASE("looking for a header takes nothing, and columns are found by loose names") {
  TextFile file("t", "Title\nAuthor(s) ID,year,Year,Ünï_code\n");
  CHECK_FALSE(find_header(file, has_id));
  const auto header = find_header(file, [](const TableHeader& row) { return row.find("YEAR").has_value(); });
  CHECK(header.value().find("authors id") == 0U);
  CHECK(header->find("Year") == 2U);
  CHECK(header->find_all("YEAR") == std::vector<std::size_t>{1, 2});
  CHECK(header->find("üNÏ CODE") == 3U);
  CHECK(file.next_line() == "Title");
}

TEST_CASE("too many columns are refused, even when bad records are skipped") {
  const std::string commas(kMaxColumns, ',');
  CHECK(input_error([&] { rows_of("id,b\n" + commas, true); }) ==
        "t:2: a table may have 16384 columns at most");
  CHECK_THAT(input_error([&] { rows_of("id" + commas); }), Contains("t:1: a table may have"));
  CHECK(rows_of("id" + commas.substr(1)).empty());
}

TEST_CASE("invalid bytes are an error or, where allowed, are counted, and a true U+FFFD is neither") {
  TextFile strict("t", "\uFFFD\na\xFF\n");
  CHECK(strict.next_line() == "\uFFFD");
  CHECK_THAT(input_error([&] { strict.next_line(); }),
             Contains("t:2: the line has bytes that are not valid"));
  TextFile file("t", "a\xFF b\xC3 \uFFFD\n");
  file.allow_invalid_bytes();
  CHECK(file.next_line() == "a\uFFFD b\uFFFD \uFFFD");
  Recorder report;
  file.report_losses(report);
  CHECK_THAT(report.warnings, Contains("t: 2 invalid byte sequences"));
}

TEST_CASE("numbers are read in any locale, and never guessed") {
  for (const char* text :
       {"1234.5", "+1,234.5", "1.234,5", "1234,5", "1\u00A0234,5", "1'234.5", "1.2345E3", "１２３４.５"})
    CHECK(NumberColumn().read(text) == 1234.5);
  CHECK(NumberColumn().read("1,234,567") == 1234567);
  CHECK(NumberColumn().read("-0,125") == -0.125);
  CHECK(NumberColumn().read("1.125") == 1.125);
  for (const char* text : {"", "nan", "inf", "1e999", "--1", "1 2", "12,34.5", "1,2,3", "$5", "0x10"})
    CHECK_THAT(input_error([&] { NumberColumn().read(text); }), Contains("is not a number"));
  CHECK_THAT(input_error([] { NumberColumn().read("1,234"); }),
             Contains("'1,234' could have a decimal comma"));

  NumberColumn points;
  CHECK(points.read("0.5") + points.read("1,250") == 1250.5);
  CHECK_THAT(input_error([&] { points.read("2,5"); }), Contains("another decimal mark"));
  NumberColumn commas;
  CHECK(commas.read("0,5") + commas.read("1,250") + commas.read("1.000") == 1001.75);
}

TEST_CASE("a time covers its year, month, day or second in any spelling") {
  const auto [start, end, spellings] = GENERATE(table<std::string, std::string, Cells>({
      {"2001", "2002", {"2001", "2001.0", "２００１"}},
      {"2001-12-01T00:00:00Z", "2002", {"2001-12", "12/2001", "Dec 2001", "2001年12月"}},
      {"2001-06-15T00:00:00Z",
       "2001-06-16T00:00:00Z",
       {"2001/6/15", "20010615", "15/06/2001", "6/15/2001", "15.06.2001", "2001.06.15", "15-JUN-2001",
        "Friday, June 15th, 2001", "2001年6月15日"}},
      {"2001-09-15T00:00:00Z", "2001-09-16T00:00:00Z", {"Sept. 15, 2001", "15sep2001", "Sat 2001-09-15"}},
      {"2001-02-01T00:00:00Z", "2001-02-02T00:00:00Z", {"01.02.2001", "Feb. 1, 2001"}},
      {"2001-06-15T23:30:00Z",
       "2001-06-15T23:30:01Z",
       {"2001-06-15 23:30", "2001-06-15T23:30:00.250Z", "2001-06-16T01:30:00+02:00", "6/15/2001 11:30:00 PM",
        "Fri, 15 Jun 2001 18:30:00 -0500", "2001-06-15 23:30:00 UTC", "2001-06-15T23:30:00.999999999999Z",
        "2001年6月15日T23:30", "992647800", "992647800.5"}},
      {"2001-06-15T00:00:00Z",
       "2001-06-15T00:00:01Z",
       {"2001-06-15T00", "2001-06-15T00Z", "2001-06-15 00", "2001-06-15 12:00 AM"}},
      {"2001-09-09T01:46:40Z", "2001-09-09T01:46:41Z", {"1000000000", "1000000000123"}},
  }));
  for (const std::string& text : spellings) {
    INFO(text);
    const Period period = parse_period(text, DateOrder::unstated);
    CHECK(time_text(period.start) == start);
    CHECK(time_text(period.end) == end);
  }
}

TEST_CASE("a time that is in doubt is an error with its remedy") {
  const auto error = [](const char* text) {
    return input_error([&] { parse_period(text, DateOrder::unstated); });
  };
  CHECK_THAT(error("01/02/2001"), Contains("'01/02/2001'") && Contains("set data.dates"));
  CHECK(parse_period("01/02/2001", DateOrder::day_first).start == parse_time("2001-02-01"));
  CHECK(parse_period("01/02/2001", DateOrder::month_first).start == parse_time("2001-01-02"));
  CHECK_THAT(error("37057"), Contains("spreadsheet"));
  for (const char* text :
       {"", "7", "2001.5", "-2001", "15/06/01", "1999-2001", "2001-02-30", "2001-13", "c. 2001",
        "marble 2001", "200106", "2001-00", "2001-06-15 12:60", "2001-06-15 13:00 PM", "May June 2001",
        "2001 12:30", "2001-06-15 24:00", "2001-06-15 12:30 CET", "12:30"}) {
    CHECK_THAT(error(text), Contains("is not a year, a date or a timestamp"));
  }
}

TEST_CASE("any second reads back as it was written") {
  Random random(RandomKey{1});
  for (int trial = 0; trial < 2000; ++trial) {
    const double time = *parse_time(std::to_string(100'000'000 + random.below(4'000'000'000)));
    REQUIRE(parse_time(time_text(time)) == time);
  }
}
