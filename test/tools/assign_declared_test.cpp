// Every entry that states a conflict gives one, is listed, or is an error.
#include "test/tools/chair.h"

namespace carl::test {
namespace {

TEST_CASE_METHOD(Chair, "a submission may declare names with notes, addresses, domains and institutions") {
  const Names ada{"1|Ada Möller|declared"};
  const Names both{"1|Ada Möller|declared", "1|Ben Okafor|declared"};
  for (const auto& [entry, expected] : std::vector<std::pair<std::string, Names>>{
           {"Ada Möller: PhD Advisor", ada},
           {"Advisor: Moeller, A.", ada},
           {"Ada Möller (North; once my boss) - since 2019", ada},
           {"north.example", ada},
           {"@cs.north.example", ada},
           {"Dept. of Physics, North University, Peru", ada},
           {"11", ada},
           {"Okafor, Möller", both},
           {"Ada Möller, Okafor", both},
           {"ada@north.example, Ben Okafor", both},
           {"Ada Möller and Ben Okafor", both},
           {"All (North University; South University) - our employers", both},
           {"All (North University), All (South University)", both},
           {"All (North University): ask Ben Okafor", both},
           {"Ada Möller (and Ben Okafor)", both},
           {"Ada Möller, my advisor", ada},
           {"ETH Zurich", {}},
           {"No conflicts of interest", {}},
           {"None", {}}}) {
    CAPTURE(entry);
    write("new.csv", fmt::format("id,title,authors,conflicts\n1,Bright galaxies,Una New,\"{}\"\n", entry));
    REQUIRE(assign() == 0);
    CHECK(conflicts() == expected);
  }
}

TEST_CASE_METHOD(Chair, "an entry that was meant for a member and matches none is an error") {
  for (const char* entry :
       {"Ada Mölner", "Ada Möller, Ben Okafur", "Okafor, Jon", "ada@else.example", "99"}) {
    CAPTURE(entry);
    write("new.csv", fmt::format("id,title,authors,conflicts\n1,Bright galaxies,Una New,\"{}\"\n", entry));
    CHECK(assign() == 2);
    CHECK_THAT(err, Contains("new.csv:2: no member of the committee is"));
  }
  REQUIRE(assign("--set data.skip_bad=true") == 0);
  CHECK(rows("unmatched.csv", 3) == Names{"new.csv|2|99"});
}

TEST_CASE_METHOD(Chair, "other entries and columns that match nothing are listed with their places") {
  write("new.csv",
        "id,title,authors,conflicts,collaborators\n1,Bright galaxies,Una New,Far University; far.example,Jo "
        "Far (Far)\n");
  write("pc.csv", "name,collaborators\nAda Möller,\nBen Okafor,Al Gone; 77\n");
  write("bids.csv", "paper,title,reviewer,bid,mood\n1,Bright galaxies,Ada Möller,yes,calm\n");
  REQUIRE(assign("--per-paper 1 --bids bids.csv") == 0);
  CHECK(rows("unmatched.csv", 3) == Names{"bids.csv|1|mood", "new.csv|2|Far University",
                                          "new.csv|2|far.example", "new.csv|2|Jo Far (Far)", "pc.csv|3|77",
                                          "pc.csv|3|Al Gone"});
  CHECK_THAT(result("report.html"), Contains("Al Gone") && Contains("pc.csv:3"));
  CHECK_THAT(out, Contains("had no effect: 'mood' at bids.csv:1"));
}

TEST_CASE_METHOD(Chair, "a member may declare submissions, addresses and domains") {
  write("new.csv",
        "id,title,authors,emails\n1,Galaxies,Una New,una@one.example\n2,Proteins,Val New,\"x@y.example, "
        "val@two.example\"\n"
        "3,Grammars,Wes New (Far University),\n");
  write("pc.csv",
        "id,name,collaborators\n1,Ada Möller,\"Paper 3, #2\"\n2,Ben Okafor,UNA@one.example\n3,Dev "
        "Rao,y.example\n"
        "4,Eva Novak,All (Near; Far University) - sabbatical\n5,Flo Weber,\n");
  REQUIRE(assign("--per-paper 1") == 0);
  CHECK(conflicts() == Names{"1|Ben Okafor|declared", "2|Ada Möller|declared", "2|Dev Rao|declared",
                             "3|Ada Möller|declared", "3|Eva Novak|declared"});
}

TEST_CASE_METHOD(Chair, "columns and brackets are known by what they hold") {
  write("new.csv",
        "id,title,Author 1,Author 2,Affiliation 2,Contact e-mail,Conflicts (names),Reviewer Emails\n"
        "1,Galaxies,Una New,Ben Okafor,Dale University,u@west.example,Eva Novak,ada@north.example\n"
        "2,Proteins,Val New (谭彩琳),,,,,\n3,Grammars,Ada Birch,\"Wes New - Hill College\",,,,\n");
  write("pc.csv",
        "name,Institutional email,affiliation,Organizer,Conflicted papers,keywords\n"
        "Ada Möller (née Birch),ada@north.example,,yes,,\nBen Okafor,,,yes,2,\n谭彩琳,,,,,proteins\n"
        "Dev Rao,rao@west.example,,,,\nEva Novak,,Hill College,,,\nFlo Weber,,Dale University,,,\n");
  REQUIRE(assign("--per-paper 1") == 0);
  CHECK(conflicts() == Names{"1|Ben Okafor|author", "1|Dev Rao|institution", "1|Eva Novak|declared",
                             "1|Flo Weber|institution", "2|Ben Okafor|declared", "2|谭彩琳|author",
                             "3|Ada Möller (née Birch)|author", "3|Eva Novak|institution"});
}

TEST_CASE_METHOD(Chair, "the collaborators of an author who is on the committee count") {
  submit("Ada Möller", "Val New", "Wes New");
  write("pc.csv",
        "name,affiliation,collaborators\nAda Möller,,\"Ben Okafor (South)\nAll (West University)\"\nBen "
        "Okafor,,\n"
        "Dev Rao,West University,\nEva Novak,,\n");
  REQUIRE(assign("--per-paper 1") == 0);
  CHECK(conflicts() == Names{"1|Ada Möller|author", "1|Ben Okafor|declared", "1|Dev Rao|declared"});
}

TEST_CASE_METHOD(Chair, "a key that could mean two members, or columns that fit either way, are an error") {
  write("pc.csv", "id,name,keywords\n1,Jane Twin,\n2,John Twin,\n3,Flo Weber,\n");
  for (const auto& [file, cause] : std::map<std::string, std::string>{
           {"paper,reviewer\n1,J. Twin\n", "could mean 2 members"},
           {"paper,reviewer id,name\n1,2,Flo Weber\n", "could mean 2 members"},
           {"1,2\n3,1\n", "add a header"},
           {"paper,title,preference,notes\n1,Bright galaxies,0,conflict\n", "no column says whose rows"}}) {
    write("declared.csv", file);
    CHECK(assign("--per-paper 1 --conflicts declared.csv") == 2);
    CHECK_THAT(err, Contains("declared.csv:") && Contains(cause));
  }
}

TEST_CASE_METHOD(Chair, "a note in HotCRP's preferences marks a conflict, and a bid on one is reported") {
  submit("Una New", "Ned Far", "Wes New");
  write("bids.csv",
        "paper,title,email,preference,notes\n1,Conflict,ada@north.example,0,conflict\n"
        "1,Conflict,ben@south.example,5,\n2,Large proteins,rao@west.example,20,\n");
  REQUIRE(assign("--per-paper 1 --bids bids.csv") == 0);
  CHECK(conflicts() == Names{"1|Ada Möller|declared", "2|Dev Rao|co-author"});
  CHECK(rows("unmatched.csv", 1).empty());
  CHECK_THAT(out, Contains("Ignored 1 bid on a conflict: Dev Rao for 2."));
}

TEST_CASE_METHOD(Chair, "an author's id never overrules a name that contradicts it") {
  train_again(
      "title,authors,author_ids\nGalaxies,Ada Möller; Ivy Past,1; 2\nProteins,Dev Rao; Ned Far,3; "
      "4\nGrammars,Eva Novak,5\n");
  write("pc.csv", "Ada Möller\nDev Rao\nEva Novak\n");
  write("new.csv", "id,title,authors,author_ids\n9,Bright galaxies,Ivy Past,4\n");
  REQUIRE(assign("--per-paper 1") == 0);
  CHECK(conflicts().contains("9|Ada Möller|co-author"));
  REQUIRE(run("carl_search model --papers new.csv --type author --exclude-linked") == 0);
  CHECK_THAT(out, !Contains("Möller") && !Contains("Past") && Contains("Novak"));
}

}  // namespace
}  // namespace carl::test
