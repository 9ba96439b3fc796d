// Times searches through the library, for python_query.py and serving.py.
// usage: carl_bench_query MODEL THREADS < QUERIES
//
// Each line has `text` or `node`, the type of the results and the query, between tabs. After a pass that
// warms the indexes, it prints the seconds of each.
#include <chrono>
#include <iostream>

#include "core/api/carl.h"

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: carl_bench_query MODEL THREADS < QUERIES");
  const carl::Engine engine(argv[1], {"cpu", std::stoi(argv[2])});
  struct Query {
    std::string kind, type, query;
  };
  std::vector<Query> queries;
  for (Query next; std::getline(std::cin, next.kind, '\t') && std::getline(std::cin, next.type, '\t') &&
                   std::getline(std::cin, next.query);)
    queries.push_back(next);

  std::vector<double> seconds;
  for (int pass = 0; pass < 2; ++pass) {
    seconds.clear();
    for (const auto& [kind, type, query] : queries) {
      const auto start = std::chrono::steady_clock::now();
      const std::size_t hits =
          (kind == "text" ? engine.search_text(query, {type}) : engine.search_nodes({query}, {type}))
              .hits.size();
      seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
      if (hits == 0) throw std::runtime_error("no result for " + query);
    }
  }
  for (const double each : seconds) std::cout << each << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
