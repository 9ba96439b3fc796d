#include "core/assign/institutions.h"

#include "test/support/catch.h"

namespace carl::test {
namespace {

bool are_colleagues(const std::string& a, const std::string& b) {
  Institutions first, second;
  first.add(a, 7);
  second.add(b, 7);
  REQUIRE(first.at(b) == second.at(a));
  return !first.at(b).empty();
}

TEST_CASE("an institution is known under its usual spellings, and is no other") {
  const auto [a, b, same] = GENERATE(table<std::string, std::string, bool>(
      {{"University of Konstanz", "Dept. of Physics, Univ. Konstanz, Germany", true},
       {"Universität Konstanz", "Konstanz University", true},
       {"University of Konstanz", "[Roe, Jane] Univ Konstanz, Dept Phys, Konstanz, Germany.", true},
       {"MIT", "Massachusetts Institute of Technology, Cambridge, USA", true},
       {"Google Research", "Google Inc., Mountain View", true},
       {"Inria / University of Rennes", "INRIA", true},
       {"University of California, Davis", "Univ Calif Davis", true},
       {"University of California, Davis", "UC Davis", true},
       {"University of California, Davis", "University of California, Berkeley", false},
       {"Department of Physics, University of Bonn, Germany",
        "Department of Physics, University of Kiel, Germany", false},
       {"Institute of Information Technology, University of Bonn",
        "Institute of Information Technology, University of Kiel", false},
       {"University of Michigan", "Michigan State University", false},
       {"Independent researcher", "Independent Researcher", false},
       {"None", "None", false},
       {"Computer Science, ETH Zurich", "ETH Zürich", true},
       {"Dept. of Computer Science University of Utah", "University of Utah - USA", true},
       {"Stanford", "Stanford University", true},
       {"MIT CSAIL", "MIT", true},
       {"Harvard University, MIT", "MIT", true},
       {"TU Wien", "Technische Universitaet Wien", true},
       {"TU Delft", "Delft University of Technology", true},
       {"Georgia Tech", "Georgia Institute of Technology", true},
       {"KTH Royal Institute of Technology", "KTH", true},
       {"Inria, Université Paris-Saclay", "Inria", true},
       {"University of Texas, Austin", "University of Texas at Austin", true},
       {"University of Texas, Austin", "University of Texas, Dallas", false},
       {"Computer Science, ETH Zurich", "Computer Science, KAIST", false},
       {"PhD student, KAIST", "PhD student, EPFL", false},
       {"Google, Seattle, USA", "Amazon, Seattle, USA", false},
       {"Self-employed", "Self-employed", false},
       {"University of Alder-Northfield", "University of Alder, Northfield", true},
       {"Birch University", "Birch University School of Law", true},
       {"Birch University", "Birch Medical School", true},
       {"University of Alder", "University of Alder & Cedar Institute", true},
       {"Ann Birch University", "Ann Birch", true},
       {"Cedar Mind", "Alder Cedar Mind", true},
       {"School of Fine Pottery", "School of Fine Pottery", true},
       {"MIT Media Lab", "Massachusetts Institute of Technology", true},
       {"Alder Institute of Geology (AIG)", "AIG", true},
       {"云杉大学", "云杉大学地质学院", true},
       {"国立大学法人白樺大学", "白樺大学大学院理学研究科", true},
       {"소나무대학교", "소나무대학교 물리학과", true},
       {"云杉", "云杉技术有限公司", true},
       {"云杉大学", "云杉师范大学", false},
       {"云杉大学地质学院", "白桦大学地质学院", false},
       {"地质学院，云杉研究所", "地质学院，白桦研究所", false},
       {"Кафедра химии, Ольховый институт", "Кафедра химии, Кедровый институт", false},
       {"Lehrstuhl für Geologie, Alder GmbH", "Lehrstuhl für Geologie, Birch GmbH", false},
       {"Geology Department, Alder", "Geology Department, Birch", false},
       {"School of Computer Science", "School of Computer Science", false},
       {"University of Zurich", "ETH Zurich", false},
       {"Columbia University", "University of British Columbia", false},
       {"IIT Delhi", "IIT Bombay", false},
       {"Germany", "University of Bonn, Germany", false},
       {"Independent Researcher, Bonn", "Independent Researcher, Bonn", false},
       {"N/A", "N/A", false},
       {"Not applicable", "Not applicable", false},
       {"No affiliation", "no affiliation", false},
       {"无", "无", false},
       {"Technion", "Technion", true},
       {"AT&T Labs", "AT&T", true},
       {"Software Engineering Institute", "Software Engineering Institute", true},
       {"National Institute of Informatics", "National Institute of Informatics, Tokyo", true},
       {"Software Engineering Institute", "Data Science Institute", false},
       {"Department of Computer Science ETH Zurich", "ETH Zurich", true},
       {"ETH Zurich, Google", "EPFL, Google", true},
       {"Google Brain", "Google DeepMind", true},
       {"University of Alder & Birch", "University of Alder & Cedar Institute", true},
       {"PhD student (Alder University)", "Alder University", true},
       {"UT Austin", "University of Texas at Austin", true},
       {"Robotics Group, Alder", "Robotics Group, Birch", false},
       {"", "", false}}));
  CAPTURE(a, b);
  CHECK(are_colleagues(a, b) == same);
}

TEST_CASE("an address tells an institution, unless anyone can have one there") {
  CHECK(institution_domain("Roe@Inf.Uni-Konstanz.de") == "uni-konstanz.de");
  CHECK(institution_domain("roe@cs.ox.ac.uk*") == "ox.ac.uk");
  CHECK(institution_domain("mit.edu") == "mit.edu");
  for (const char* address : {"roe@gmail.com", "roe@yahoo.co.uk", "~Jane_A._Roe1", ""})
    CHECK(institution_domain(address).empty());
}

}  // namespace
}  // namespace carl::test
