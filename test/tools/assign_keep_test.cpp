// carl_assign --keep, and the folder of results.
#include "core/assign/result_folder.h"
#include "test/tools/chair.h"

namespace carl::test {
namespace {

struct SecondStep : Chair {
  SecondStep() { REQUIRE(assign("--per-paper 2 --format hotcrp") == 0); }

  int go_on(const std::string& flags = "", const std::string& kept = "round/assignment.csv") {
    return assign(fmt::format("--per-paper 2 --format hotcrp --keep {} {}", kept, flags));
  }

  void delete_line(const std::string& file, const std::string& start) const {
    std::string text = read_file(*this / file);
    const std::size_t at = text.find('\n' + start);
    REQUIRE(at != std::string::npos);
    write(file, text.erase(at, text.find('\n', at + 1) - at));
  }
  void append(const std::string& file, const std::string& lines) const {
    write(file, read_file(*this / file) + lines);
  }

  [[nodiscard]] Names uploaded() const { return rows("upload-hotcrp.csv", 3); }
  /// Of the first step's pairs.
  [[nodiscard]] Names lost() const {
    Names pairs = by_subject;
    for (const std::string& pair : assigned()) pairs.erase(pair);
    return pairs;
  }
};

TEST_CASE_METHOD(SecondStep, "with nothing new, nothing changes") {
  REQUIRE(go_on() == 0);
  CHECK(assigned() == by_subject);
  CHECK(uploaded().empty());
  CHECK_THAT(out, Contains("6 pairs kept, 0 added and 0 removed"));
}

TEST_CASE_METHOD(SecondStep, "a new conflict moves only its own pair, and the upload removes it") {
  write("copy.csv", result("assignment.csv"));
  write("declined.csv", "1,Ada Möller\n");
  REQUIRE(go_on("--conflicts declined.csv", GENERATE("round/assignment.csv", "copy.csv")) == 0);
  CHECK(lost() == Names{"1|Ada Möller"});
  CHECK(uploaded().size() == 2);
  CHECK(uploaded().contains("1|clearreview|ada@north.example"));
  CHECK_THAT(out, Contains("Dropped Ada Möller from 1 (conflict (declared): declined.csv:1"));
  CHECK_THAT(result("report.html"), Contains("<h2 id=s1>Changes</h2>") && Contains("<mark>new</mark>"));
}

TEST_CASE_METHOD(SecondStep, "a deleted row is a refusal, which later steps remember") {
  delete_line("round/assignment.csv", "1,Ada");
  REQUIRE(go_on() == 0);
  CHECK(lost() == Names{"1|Ada Möller"});
  CHECK(uploaded().contains("1|clearreview|ada@north.example"));
  delete_line("round/assignment.csv", "1,Ben");
  REQUIRE(go_on("--max-load 3") == 0);
  CHECK(lost() == Names{"1|Ada Möller", "1|Ben Okafor"});
  CHECK(uploaded().size() == 2);
  append("round/assignment.csv", "1,Ada Möller\n");
  REQUIRE(go_on() == 0);
  CHECK(uploaded() == Names{"1|primary|ada@north.example"});
}

TEST_CASE_METHOD(SecondStep, "a late submission moves no pair, though the loads become uneven") {
  append("new.csv", "4,Faint galaxies,Xia New\n");
  REQUIRE(go_on() == 0);
  CHECK(lost().empty());
  CHECK(uploaded() == Names{"4|primary|ada@north.example", "4|primary|ben@south.example"});
}

TEST_CASE_METHOD(SecondStep, "where the limits leave no other way, the fewest pairs move") {
  append("new.csv", "4,Faint galaxies,Xia New\n");
  append("pc.csv", "17,Kim Near,kim@far.example,Far\n18,Lee Side,lee@near.example,Near\n");
  write("declined.csv", "4,Kim Near\n");
  REQUIRE(go_on("--max-load 1 --conflicts declined.csv") == 0);
  CHECK(lost().size() == 1);
  CHECK_THAT(out, Contains("no assignment within the limits"));
}

TEST_CASE_METHOD(SecondStep, "a row that is added by hand pins its pair, unless that is a conflict") {
  write("declined.csv", "2,Ada Möller\n");
  append("round/assignment.csv", "1,\"Weber, F.\"\n2,ada@north.example\n");
  REQUIRE(go_on("--conflicts declined.csv") == 0);
  CHECK(lost().empty());
  CHECK(uploaded() == Names{"1|primary|flo@dale.example"});
  CHECK_THAT(out, Contains("Dropped Ada Möller from 2"));
  append("round/assignment.csv", "3,Flo Webber\n");
  CHECK(go_on() == 2);
  CHECK_THAT(err, Contains("assignment.csv:9: no member of the committee is 'Flo Webber'"));
  write("pins.csv", "paper,reviewer\n1,Flo Weber\n");
  REQUIRE(go_on("", "pins.csv") == 0);
  CHECK((uploaded().size() == 6 && uploaded().contains("1|primary|flo@dale.example")));
}

TEST_CASE_METHOD(SecondStep, "the pairs of a member or a submission that has left are dropped") {
  delete_line("pc.csv", "12,Ben");
  write("new.csv",
        "id,title,authors,decision\n1,Bright galaxies,Una New,\n3,Learning grammars,Wes New,reject\n");
  write("bids.csv", "paper,email,bid\n1,ben@south.example,yes\n2,ada@north.example,yes\n");
  REQUIRE(go_on("--bids bids.csv") == 0);
  CHECK(assigned().size() == 2);
  CHECK(assigned().contains("1|Ada Möller"));
  CHECK(uploaded().size() == 4);
  for (const char* row : {"1|clearreview|ben@south.example", "2|clearreview|tan@east.example",
                          "2|clearreview|rao@west.example"})
    CHECK(uploaded().contains(row));
  CHECK_THAT(result("changes.csv"),
             Contains("removed,the member has left") && Contains("left out,the submission needs no more"));

  // A later step remembers who has left, and the reviewers of a submission that is opened again.
  write("new.csv", "id,title,authors\n1,Bright galaxies,Una New\n3,Bright galaxies,Wes New\n");
  REQUIRE(go_on("--bids bids.csv") == 0);
  CHECK(uploaded().empty());
  CHECK((assigned().contains("3|Eva Novak") && assigned().contains("3|Flo Weber")));
}

TEST_CASE_METHOD(SecondStep, "of HotCRP's assignments, only members' reviews are kept") {
  write("kept.csv",
        "paper,action,email\n1,clearreview,#pc\n1,primary,flo@dale.example\n1,conflict,ada@north.example\n"
        "1,external,guest@else.example\n1,lead,eva@gmail.com\n");
  REQUIRE(go_on("", "kept.csv") == 0);
  CHECK((assigned().contains("1|Flo Weber") && assigned().contains("1|Ben Okafor")));
  CHECK(conflicts() == Names{"1|Ada Möller|declared"});
  CHECK_THAT(result("upload-hotcrp.csv"), !Contains("clear"));
  CHECK(rows("unmatched.csv", 2) == Names{"kept.csv|5", "kept.csv|6"});
}

TEST_CASE_METHOD(SecondStep, "a role chooses who gets new submissions, and takes none away") {
  write("pc.csv", replaced(read_file(*this / "pc.csv"), "affiliation", "affiliation,role") +
                      "17,Kim Near,kim@far.example,Far,SeniorPC\n");
  REQUIRE(assign("--per-paper 3 --keep round/assignment.csv --role seniorpc --format hotcrp") == 0);
  CHECK(uploaded() ==
        Names{"1|primary|kim@far.example", "2|primary|kim@far.example", "3|primary|kim@far.example"});
}

TEST_CASE_METHOD(SecondStep, "a name that is overwritten does not lose to the address beside it") {
  write("round/assignment.csv",
        replaced(result("assignment.csv"), "Ada Möller", GENERATE("Ned Other", "Flo Weber")));
  CHECK(go_on() == 2);
  CHECK_THAT(err, Contains("assignment.csv:"));
}

TEST_CASE_METHOD(SecondStep, "an upload that cannot remove a pair says so") {
  write("declined.csv", "1,Ada Möller\n");
  REQUIRE(assign("--per-paper 2 --format cmt --keep round/assignment.csv --conflicts declined.csv") == 0);
  CHECK_THAT(out, Contains("cannot remove 1 pair"));
  CHECK_THAT(result("upload-cmt.xml"), Contains("submissionId=\"1\"") && !Contains("submissionId=\"2\""));
}

TEST_CASE_METHOD(SecondStep, "the folder of results is replaced whole, by one run at a time") {
  write("round/notes.txt", "mine");
  {
    const ResultFolder other_run(*this / "round", {});
    CHECK(assign() == 2);
    CHECK_THAT(err, Contains("another run is writing"));
  }
  REQUIRE(assign() == 0);
  CHECK(result("notes.txt") == "mine");
  CHECK_FALSE(names_in(*this / "round").contains("upload-hotcrp.csv"));
  for (const std::string& name : names_in(*this / "")) CHECK_FALSE(name.starts_with('.'));
  CHECK(run("carl_assign model --papers new.csv --reviewers pc.csv --out model") == 2);
  CHECK_THAT(err, Contains("model exists and is not a CARL round"));
}

}  // namespace
}  // namespace carl::test
