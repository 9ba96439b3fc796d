// carl_assign, as a chair runs it.
#include <map>
#include <set>

#include "test/support/workbooks.h"
#include "test/tools/chair.h"

namespace carl::test {
namespace {

TEST_CASE_METHOD(Chair, "each submission gets the members who know its subject, with reasons") {
  REQUIRE(assign() == 0);
  CHECK(assigned() == by_subject);
  CHECK(rows("scores.csv", 2).size() == 18);
  CHECK(names_in(*this / "round") == Names{"assignment.csv", "changes.csv", "conflicts.csv", "report.html",
                                           "scores.csv", "unmatched.csv"});
  CHECK_THAT(result("assignment.csv"), Contains("wrote 'Folding of small proteins' (2018)"));
  CHECK_THAT(err, Contains("taking 'Dev Rao' for Dev A. Rao"));
  CHECK_THAT(out, Contains("run from 1 to 1"));
  REQUIRE(
      run("carl_assign model --papers new.csv --reviewers pc.csv --out again --per-paper 2 --threads 3") ==
      0);
  check_same_files(*this / "round", *this / "again");
}

TEST_CASE_METHOD(Chair, "every kind of conflict is found, listed and kept") {
  submit("Dr. Ada Moeller (North), Una New", "Past I, Una New",
         "Wes New (Univ. West, Nowhere), Xia New <xia@cs.dale.example>, Yun New <yun@gmail.com>");
  write("declared.csv", "Conflicts\n\nReviewer;Paper ID\nBEN@south.example;3\n");
  REQUIRE(assign("--per-paper 2 --conflicts declared.csv") == 0);
  const Names expected{"1|Ada Möller|author", "2|Ada Möller|co-author; co-author in this round",
                       "3|Ben Okafor|declared", "3|Dev Rao|institution", "3|Flo Weber|institution"};
  CHECK(conflicts() == expected);
  for (const std::string& pair : rows("conflicts.csv", 2))
    CHECK(rows("scores.csv", 2).count(pair) + assigned().count(pair) == 0);
  CHECK(rows("scores.csv", 2).size() == 18 - expected.size());

  REQUIRE(assign("--per-paper 2 --coauthors-since 2011") == 0);
  CHECK(conflicts().contains("2|Ada Möller|co-author in this round"));
  submit("J. Twin", "Dev Atkins", "Wes New");
  REQUIRE(assign() == 0);
  CHECK(conflicts() == Names{"1|Eva Novak|co-author", "1|Flo Weber|co-author"});
}

TEST_CASE_METHOD(Chair, "conflicts are found in further columns, and through a member's address") {
  write("new.csv",
        "Submission ID,title,author,co-authors,emails,conflicts,withdrawn\n"
        "1,Galaxies,B. Renamed (Elsewhere),,ben@south.example,,no\n2,Galaxies,Una New,Val New; Ned "
        "Far,,\"flo@dale.example, eva@gmail.com\",\n"
        "3,Gone,Una New,,,,true\n4,Grammars,Wes New (Yale University),,,,\n");
  write("pc.csv",
        "name,email,Current affiliation,Conflicts,Max. papers,Shoe size\nBen "
        "Okafor,ben@south.example,South,,,\nLee Side,l@gmail.com,,4,,\n"
        "Ada Möller,a@gmail.com,South,Yale University,,\nDev Rao,r@gmail.com,,,,\nFlo "
        "Weber,flo@dale.example,,,0,\nEva Novak,eva@gmail.com,,,,\n");
  REQUIRE(assign("--per-paper 1") == 0);
  CHECK(conflicts() == Names{"1|Ada Möller|institution", "1|Ben Okafor|author", "1|Lee Side|co-author",
                             "2|Dev Rao|co-author", "2|Eva Novak|declared", "2|Flo Weber|declared",
                             "4|Ada Möller|declared", "4|Lee Side|declared"});
  CHECK(rows("assignment.csv", 1) == Names{"1", "2", "4"});
  CHECK_THAT(err, Contains("'Max. papers' as quota") && Contains("not used: Shoe size"));
}

TEST_CASE_METHOD(Chair, "the authors of a JSON list may have notes, or be objects") {
  write(
      "new.json",
      R"json({"id": "1", "title": "Galaxies", "authors": ["Una New (Hill College)"], "co-authors": [{"name": "Ben Okafor"}]})json");
  REQUIRE(assign("", "new.json") == 0);
  CHECK(conflicts() == Names{"1|Ben Okafor|author", "1|Eva Novak|institution"});
}

TEST_CASE_METHOD(Chair, "no declared conflict is lost") {
  for (const char* file :
       {"1,ada@north.example,ben@south.example\n", "paper,reviewer\n1,Ada Möller; Ben Okafur\n",
        "paper,reviewer,second\n1,Ada Möller,Ben Okafor\n",
        "paper,name,email\n1,Ada Möller,ben@south.example\n",
        "paper,reviewer,reviewer\n1,Ada Möller,Ben Okafor\n",
        "paper,name,email\n1,A. Möller,other@else.example\n"}) {
    CAPTURE(file);
    write("declared.csv", file);
    CHECK(assign("--conflicts declared.csv") == 2);
    CHECK_THAT(err, Contains("declared.csv:"));
  }
  write("declared.csv", "paper,reviewer,label\n1,Ada Möller,\n2,Ada Möller,0\n");
  REQUIRE(assign("--conflicts declared.csv") == 0);
  CHECK(conflicts() == Names{"1|Ada Möller|declared"});
  submit("Blinded", "Anonymous Author(s)", "[redacted]");
  CHECK(assign() == 2);
  CHECK_THAT(err, Contains("no author was read for 3 of the 3"));
}

TEST_CASE_METHOD(Chair, "submissions with no authors need --anonymous") {
  write("new.csv", "id,title,writers\n1,The redshift of faint galaxies,Ada Möller\n");
  const std::string search = "carl_search model --papers new.csv --type author --exclude-linked";
  CHECK(assign() == 2);
  CHECK_THAT(err, Contains("no author was read for 1 of the 1") && Contains("--anonymous"));
  CHECK(run(search) == 2);
  CHECK_THAT(err, Contains("--anonymous"));
  CHECK(run(search + " --anonymous") == 0);
  write("request.json",
        R"({"paper": {"title": "Bright galaxies"}, "type": "author", "exclude_linked": true})");
  REQUIRE(run("carl_search model --serve <request.json") == 0);
  CHECK_THAT(out, Contains("error") && Contains("no author was read"));
  write(
      "request.json",
      R"({"paper": {"title": "Bright galaxies"}, "type": "author", "exclude_linked": true, "anonymous": true})");
  REQUIRE(run("carl_search model --serve <request.json") == 0);
  CHECK_THAT(out, Contains("nobody was left out"));
  REQUIRE(assign("--anonymous") == 0);
  CHECK(conflicts() == Names{"1|Ada Möller|author"});  // of the same title
}

TEST_CASE_METHOD(Chair, "a search leaves out every candidate for an author, however the list is written") {
  write(
      "new.csv",
      "id,title,authors\n1,Grammars,\"Dr. J. Twin (Hill College, Bonn)*, Cailin Tan <tan@east.example>\"\n");
  REQUIRE(run("carl_search model --papers new.csv --type author --exclude-linked -k 99") == 0);
  for (const char* name : {"Twin", "Novak", "Weber", "Tan", "Max Other"}) CHECK_THAT(out, !Contains(name));
  CHECK_THAT(out, Contains("Dev A. Rao"));
}

TEST_CASE_METHOD(Chair, "the rows that an unclear committee prints can be given back") {
  train_again(
      "title,authors\nFaint galaxies,\"King, Ruth; Roe, Ann\"\nBright galaxies,\"King, Ruth; Wu, Bo\"\n"
      "Small proteins,\"King, R.; Lee, Cy\"\nRare grammars,\"Borch, David L.; Tan, Di\"\n"
      "Parasitic crabs,\"David, B.; Fox, Ed\"\n");
  write("pc.csv", "Ruth King\nDavid Borch\n");
  REQUIRE(assign("--per-paper 1") == 2);
  CHECK_THAT(err, Contains("1 of the committee's 2") && !Contains("keywords"));
  write("pc.csv", err.substr(err.find("name,author")));
  REQUIRE(assign("--per-paper 1") == 0);
  CHECK_THAT(read_file(*this / "pc.csv"), Contains("Ruth King,\"King, Ruth\""));
  write("pc.csv", "author:King, Ruth\nDavid Borch\n");
  CHECK(assign("--per-paper 1") == 0);
}

TEST_CASE_METHOD(Chair, "a committee may be a list, and unclear members are named together") {
  write(
      "pc.csv",
      "Möller, Ada\n\"Okafor, Ben\"\n\nDr. Cai-Lin Tan (East Labs) <tan@east.example>\nauthor:Dev A. Rao\n");
  REQUIRE(assign("--per-paper 4") == 0);
  CHECK(assigned().contains("3|Okafor, Ben"));
  write("pc.csv", "J. Twin\nEva Novack\nFlo Weber\nWeber F\n");
  CHECK(assign() == 2);
  CHECK_THAT(err, Contains("pc.csv:1: 'J. Twin' may be 2 authors") && Contains("Jane Twin") &&
                      Contains("John Twin") && Contains("pc.csv:2: 'Eva Novack' has no papers") &&
                      Contains("Eva Novak (1 paper") && Contains("pc.csv:4:"));
  write("pc.csv", "name,author,keywords\nJ. Twin,Jane Twin,\nZoe Fresh,,galaxies; stars\nYan Fresh,new,\n");
  write("bids.csv", "2,Yan Fresh,yes\n");
  REQUIRE(assign("--per-paper 1 --bids bids.csv") == 0);
  CHECK(assigned() == Names{"1|Zoe Fresh", "2|Yan Fresh", "3|J. Twin"});
}

TEST_CASE_METHOD(Chair, "a member is ambiguous even where one spelling is exact") {
  train_again(
      "title,authors,year\nOld stars,Ada Roe,2002\nGalaxies,Ada B. Roe,2015\nQuasars,Ada B. Roe,2020\n"
      "Proteins,Ada C. Roe,2019\n");
  write("pc.csv", "Ada Roe\n");
  CHECK(assign("--per-paper 1") == 2);
  CHECK_THAT(err, Contains("Ada Roe (1 paper, 2002; last 'Old stars')") &&
                      Contains("Ada B. Roe (2 papers, 2015 to 2020"));
  write("pc.csv", "name,author\nAda Roe,Ada B. Roe\n");
  REQUIRE(assign("--per-paper 1") == 0);
  CHECK_THAT(result("assignment.csv"), Contains("wrote 'Galaxies'") && !Contains("Old stars"));
}

TEST_CASE_METHOD(Chair, "a submission may have its own number of reviewers, a track and a decision") {
  write("new.csv",
        "id,title,authors,Reviewers needed,Track,decision\n1,Bright galaxies,Una New,3,,\n"
        "2,Large proteins,Val New,1.0,Short Papers,\n3,Learning grammars,Wes New,,Main,accept?\n"
        "4,Stars,Xia New,,,Reject\n5,Moons,Yun New,,,ACCEPT (poster)\n6,Suns,Zoe New,0,,\n");
  write("pc.csv",
        "name,tracks\nAda Möller,Main; short papers\nBen Okafor,Main\nCai-Lin Tan,Main\nDev Rao,Main\nEva "
        "Novak,\n");
  REQUIRE(assign("--per-paper 2 --max-load 3") == 0);
  std::map<char, int> counts;
  for (const std::string& pair : assigned()) ++counts[pair[0]];
  CHECK(counts == std::map<char, int>{{'1', 3}, {'2', 1}, {'3', 2}});
  CHECK((assigned().contains("2|Ada Möller") || assigned().contains("2|Eva Novak")));
  CHECK_THAT(err, Contains("(decided, or needing none): 4, 5, 6"));
  write("new.csv", "id,title,authors,per_paper\n1,Bright galaxies,Una New,many\n");
  CHECK(assign() == 2);
  CHECK_THAT(err, Contains("new.csv:2: a submission needs from 0 to 999 reviewers"));
}

TEST_CASE_METHOD(Chair, "only the members whose roles say so review") {
  write("pc.csv",
        "name,roles,quota\nAda Möller,chair pc,\nBen Okafor,pc sysadmin,\nNo Body,sysadmin,\nCai-Lin Tan,,\n"
        "Dev Rao,Senior PC member,\nEva Novak,pc,\nFlo Weber,chair,3\n");
  REQUIRE(assign("--per-paper 3") == 0);
  for (const char* name : {"1|Ben Okafor", "1|Eva Novak", "1|Flo Weber"}) CHECK(assigned().contains(name));
  REQUIRE(assign("--per-paper 1 --role senior") == 0);
  CHECK(assigned() == Names{"1|Dev Rao", "2|Dev Rao", "3|Dev Rao"});
  CHECK(assign("--role judge") == 2);
}

TEST_CASE_METHOD(Chair, "boilerplate is neither expertise nor a reason") {
  const std::string notice = "All supplemental materials are available at https://osf.io/abc.";
  train_again(fmt::format(
      "title,abstract,authors\nFolding,Proteins fold. {},Ada Möller\nQuasars,Galaxies shine.,Ben Okafor\n"
      "Grammars,Words parse.,Eva Novak\nRocks,Stones roll.,Flo Weber\nSeas,Waves break.,Dev Rao\n",
      notice));
  write("pc.csv", "Ada Möller\nBen Okafor\nEva Novak\nFlo Weber\nDev Rao\n");
  write("new.csv", fmt::format("id,title,abstract,authors\n1,Dust,Galaxies darken. {},Una New\n", notice));
  REQUIRE(assign("--per-paper 1") == 0);
  CHECK(assigned() == Names{"1|Ben Okafor"});
  REQUIRE(assign("--per-paper 5") == 0);
  CHECK_THAT(result("assignment.csv"), !Contains("osf") && !Contains("supplemental"));
}

TEST_CASE_METHOD(Chair, "bids move an assignment, in words or in numbers") {
  write("bids.csv", GENERATE("member #,member name,submission #,bid\n11,Ada Möller,2,yes\n13,Cai-Lin "
                             "Tan,2,no\n15,Eva Novak,3,conflict\n",
                             "paper,first,last,email,conflict,preference\n2,Ada,Möller,ada@north.example,,"
                             "20\n2,Cai-Lin,Tan,tan@east.example,,-3\n3,Eva,Novak,eva@gmail.com,,-100\n",
                             "11\t2\tVery High\n13\t2\tVery Low\n15\t3\tconflict\n"));
  REQUIRE(assign("--per-paper 2 --max-load 3 --bids bids.csv") == 0);
  CHECK((assigned().contains("2|Ada Möller") && !assigned().contains("2|Cai-Lin Tan")));
  CHECK(conflicts() == Names{"3|Eva Novak|declared"});
  write("bids.csv", "paper,reviewer,bid\n1,Ada Möller,yes\n9,Ada Möller,yes\n");
  CHECK(assign("--bids bids.csv") == 2);
  CHECK_THAT(err, Contains("bids.csv:3: no submission has the id '9'"));
}

TEST_CASE_METHOD(Chair, "a bid of yes costs its submission one reviewer") {
  REQUIRE(assign("--per-paper 3") == 0);
  const Names before = assigned();
  for (const std::string& pair : rows("scores.csv", 2)) {
    if (before.contains(pair)) continue;
    CAPTURE(pair);
    write("bids.csv", replaced(pair, "|", ",") + ",yes\n");
    REQUIRE(assign("--per-paper 3 --bids bids.csv") == 0);
    const Names after = assigned();
    CHECK(after.contains(pair));
    CHECK(std::ranges::count_if(
              before, [&](const std::string& old) { return old[0] == pair[0] && after.contains(old); }) == 2);
  }
}

TEST_CASE_METHOD(Chair, "where there is no assignment, the cause is named and nothing is written") {
  CHECK(assign("--max-load 1") == 2);
  CHECK_THAT(err, Contains("need 9 reviews") && Contains("can give 6 under --max-load 1"));
  submit("J. Twin; Ada Möller; Lee Side; Ned Far", "Val New", "Wes New");
  CHECK(assign() == 2);
  CHECK_THAT(err, Contains("1 ('Bright galaxies') has 1"));
  submit("J. Twin; Ivy Past", "J. Twin; Kim Near", "Wes New");
  CHECK(assign("--per-paper 2 --max-load 1") == 2);
  CHECK_THAT(err,
             Contains("2 submissions") && Contains("can give them 3") && Contains("Ben Okafor (at most 1)"));
  CHECK_FALSE(std::filesystem::exists(*this / "round"));
}

TEST_CASE_METHOD(Chair, "quotas hold, and the others share the rest evenly") {
  write("pc.csv", "Name\tQuota\nAda Möller\t0\nBen Okafor\t1\nEva Novak\t\nFlo Weber\t9\nDev Rao\t\n");
  REQUIRE(assign() == 0);
  std::map<std::string, int> loads;
  for (const std::string& pair : assigned()) ++loads[pair.substr(2, 3)];
  CHECK((loads["Ada"] == 0 && loads["Ben"] == 1));
  CHECK(std::multiset{loads["Eva"], loads["Flo"], loads["Dev"]} == std::multiset{1, 2, 2});
}

TEST_CASE_METHOD(Chair, "HotCRP's export gives HotCRP's upload") {
  write("papers.json", R"([
    {"pid": 1, "title": "Bright galaxies", "status": "submitted", "topics": ["Stars"], "pc_conflicts": {"ben@south.example": "advisor"},
     "authors": [{"first": "Una", "last": "New"}, {"given_name": "Val", "family_name": "New", "affiliation": "Hill College"}]},
    {"pid": 2, "title": "Large proteins", "status": "withdrawn", "authors": []}])");
  REQUIRE(assign("--per-paper 1", "papers.json") == 0);
  CHECK(result("upload-hotcrp.csv") == "paper,action,email\n1,primary,ada@north.example\n");
  CHECK(conflicts() == Names{"1|Ben Okafor|declared", "1|Eva Novak|institution"});
  write("authors.csv",
        "paper,title,first,last,email,affiliation\n1,Bright galaxies,Una,New,,\n1,Bright "
        "galaxies,B.,Renamed,ben@south.example,\n");
  REQUIRE(assign("--per-paper 1 --format CMT", "authors.csv") == 0);
  CHECK(conflicts() == Names{"1|Ben Okafor|author"});
  CHECK_FALSE(names_in(*this / "round").contains("upload-hotcrp.csv"));
}

TEST_CASE_METHOD(Chair, "EasyChair's files give EasyChair's upload") {
  write("submission.csv",
        "#,title,authors,keywords,decision,abstract,deleted?\n"
        "12,Bright things,\"Una New, Val New and Lee Side\",\"galaxies\nstars\",,,no\n13,Gone,Una "
        "New,,,,yes\n");
  write("author.csv",
        "submission #,first name,last name,email,country,affiliation\n12,Una,New,una@else.example,Peru,Dale "
        "University\n");
  write("pc.csv",
        "11,Ada Möller,ada@north.example,PC member\n12,Ben Okafor,ben@south.example,senior\n13,Eva "
        "Novak,eva@gmail.com,PC member\n16,Flo Weber,flo@dale.example,pc\n");
  write("conflict.csv", "13,12\n");
  REQUIRE(assign("--per-paper 1 --conflicts conflict.csv", "submission.csv author.csv") == 0);
  CHECK(result("upload-easychair.csv") == "11,12\n");
  CHECK(conflicts() == Names{"12|Ben Okafor|co-author", "12|Eva Novak|declared"});
}

TEST_CASE_METHOD(Chair, "CMT's workbook, with a sheet for each track, gives CMT's upload") {
  const auto row = [](const Strings& cells) {
    return fmt::format("<Row><Cell><Data><![CDATA[{}]]></Data></Cell></Row>",
                       some_of(cells, "]]></Data></Cell><Cell><Data><![CDATA["));
  };
  write("Papers.xls",
        fmt::format(R"(<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">
      <Worksheet ss:Name="A"><Table>{}{}{}</Table></Worksheet><Worksheet ss:Name="B"><Table>{}{}{}</Table></Worksheet></Workbook>)",
                    row({"Track A"}), row({"Paper ID", "Paper Title", "Authors", "Author Emails"}),
                    row({"4", "Bright galaxies", "Una New (South University)*; Val New (X)", "u@x.example*"}),
                    row({"Track B"}), row({"Paper ID", "Q1", "Paper Title", "Authors", "Author Emails"}),
                    row({"5", "yes", "Large proteins", "Wes New (Y)*", "w@east.example*"})));
  write("conflicts.txt", "# Paper ID\tReviewer Email\n4\tflo@dale.example\n");
  REQUIRE(assign("--per-paper 1 --conflicts conflicts.txt", "Papers.xls") == 0);
  CHECK(conflicts() ==
        Names{"4|Ben Okafor|institution", "4|Flo Weber|declared", "5|Cai-Lin Tan|institution"});
  CHECK_THAT(result("upload-cmt.xml"),
             Contains("<submission submissionId=\"5\">\n    <user email=\"rao@west.example\" />"));
}

TEST_CASE_METHOD(Chair, "every track of CMT's workbook is read after it is saved as .xlsx") {
  const auto sheet = [](const std::vector<Strings>& rows) {
    std::string xml = "<worksheet><sheetData>";
    for (const Strings& cells : rows)
      xml +=
          fmt::format(R"(<row><c t="str"><v>{}</v></c></row>)", some_of(cells, R"(</v></c><c t="str"><v>)"));
    return xml + "</sheetData></worksheet>\f";
  };
  write("Papers.xlsx", workbook_of(sheet({{"Track A"},
                                          {"Paper ID", "Paper Title", "Authors", "Author Emails"},
                                          {"4", "Bright galaxies", "Una New", "u@x.example"}}) +
                                   sheet({{"Track B"},
                                          {"Paper ID", "Q1", "Paper Title", "Authors", "Author Emails"},
                                          {"5", "yes", "Large proteins", "Wes New", "w@east.example"}})));
  REQUIRE(assign("--per-paper 1", "Papers.xlsx") == 0);
  CHECK(rows("assignment.csv", 1) == Names{"4", "5"});
  CHECK(conflicts() == Names{"5|Cai-Lin Tan|institution"});
}

TEST_CASE_METHOD(Chair, "OpenReview's notes give its matcher's form") {
  write("notes.json", R"({"notes": [
    {"id": "aB3", "content": {"title": {"value": "Bright galaxies"}, "authors": {"value": ["B. Renamed"]}, "authorids": {"value": ["~Ben_Okafor2"]}}},
    {"id": "cD4", "content": {"title": {"value": "Gone"}, "venueid": {"value": "V/Desk_Rejected_Submission"}}}]})");
  write("pc.csv", "~Ada_Moeller1\n~Ben_Okafor2\n~Eva_Novak1\n");
  REQUIRE(assign("--per-paper 1", "notes.json") == 0);
  CHECK(conflicts() == Names{"aB3|~Ben_Okafor2|author"});
  CHECK_THAT(result("upload-openreview.json"),
             Contains(R"({"aB3":[{"aggregate_score":)") && Contains(R"("user":"~Ada_Moeller1"}]})"));
  CHECK_THAT(result("upload-openreview-scores.csv"), Catch::StartsWith("aB3,~Ada_Moeller1,0.") &&
                                                         Contains("\naB3,~Eva_Novak1,0.") &&
                                                         !Contains("Okafor"));
  CHECK(assign("--per-paper 1 --format hotcrp", "notes.json") == 2);
}

TEST_CASE_METHOD(Chair, "users' text stays text, and no input is overwritten") {
  write("new.csv", "id,title,authors\n1,=galaxies <script>alert(1)</script>,Una New\n");
  REQUIRE(assign() == 0);
  CHECK_THAT(result("report.html"), Contains("&#60;script") && !Contains("<script"));
  CHECK_THAT(result("assignment.csv"), Contains(",'=galaxies"));
  CHECK(assign("--conflicts round/conflicts.csv") == 2);
  CHECK_THAT(err, Contains("is an input"));
}

}  // namespace
}  // namespace carl::test
