// A small conference, for the tests of carl_assign. The people and papers are made up.
#pragma once

#include <fmt/format.h>

#include "core/io/table.h"
#include "test/support/catch.h"
#include "test/support/files.h"
#include "test/support/shell.h"
#include "test/support/types.h"

namespace carl::test {

struct Chair : Shell {
  Chair() {
    write("past.csv",
          "title,authors,year\n"
          "Dust in distant galaxies,Ada Möller; Ivy Past,2010\n"
          "The redshift of faint galaxies,Ada Möller; Kim Near,2020\n"
          "Telescopes for galaxies and quasars,Ben Okafor; Lee Side,2019\n"
          "Folding of small proteins,Cai-Lin Tan; Max Other,2018\n"
          "Enzymes and proteins of yeast,Dev A. Rao; Ned Far,2021\n"
          "Parsing sentences with grammars,Eva Novak; John Twin,2017\n"
          "Grammars of rare languages,Flo Weber; Jane Twin,2016\n");
    REQUIRE(run("carl_train --papers past.csv --out model --preset fast --set model.dim=8 --set "
                "train.max_steps=5 --threads 1") == 0);
    write("pc.csv",
          "id,name,email,affiliation\n11,Ada Möller,ada@north.example,North University\n12,Ben "
          "Okafor,ben@south.example,South University\n"
          "13,Cai-Lin Tan,tan@east.example,East Labs\n14,Dev Rao,rao@west.example,West University\n"
          "15,Eva Novak,eva@gmail.com,Hill College\n16,Flo Weber,flo@dale.example,Dale University\n");
    submit("Una New", "Val New", "Wes New");
  }

  void train_again(const std::string& papers) {
    write("past.csv", papers);
    REQUIRE(run("carl_train --papers past.csv --out model --force --preset fast --set train.max_steps=5") ==
            0);
  }

  void submit(std::string_view first, std::string_view second, std::string_view third) const {
    write("new.csv", fmt::format("id,title,authors\n1,Bright galaxies,\"{}\"\n2,Large "
                                 "proteins,\"{}\"\n3,Learning grammars,\"{}\"\n",
                                 first, second, third));
  }

  int assign(const std::string& flags = "--per-paper 2", const std::string& papers = "new.csv") {
    return run(fmt::format("carl_assign model --papers {} --reviewers pc.csv --out round --threads 1 {}",
                           papers, flags));
  }

  /// Of each row, so many cells with bars between them.
  [[nodiscard]] Names rows(const std::string& file, std::size_t columns) const {
    Names all;
    read_lines(*this / "round" / file, [&](std::string_view line, Index number) {
      const Strings cells = split_line(line, ',');
      if (number > 1) all.insert(some_of(std::span(cells).first(columns), "|"));
    });
    return all;
  }
  [[nodiscard]] Names assigned() const { return rows("assignment.csv", 2); }
  [[nodiscard]] Names conflicts() const { return rows("conflicts.csv", 3); }
  [[nodiscard]] std::string result(const std::string& file) const {
    return read_file(*this / "round" / file);
  }

  const Names by_subject{"1|Ada Möller", "1|Ben Okafor", "2|Cai-Lin Tan",
                         "2|Dev Rao",    "3|Eva Novak",  "3|Flo Weber"};
};

}  // namespace carl::test
