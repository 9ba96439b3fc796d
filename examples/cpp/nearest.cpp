// Prints the papers and the authors that best answer a text, and reviewers for it.
// usage: nearest MODEL TEXT
#include <carl/carl.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: nearest MODEL TEXT\n";
    return 2;
  }
  const carl::Engine engine(argv[1]);
  const std::vector<float> vector = engine.embed_text(argv[2]).values;
  std::cout << vector.size() << " dimensions\n";

  carl::Engine::Search search;
  search.k = 3;
  for (const char* type : {"paper", "author"}) {
    search.type = type;
    for (const carl::Engine::Hit& hit : engine.search_text(argv[2], search).hits)
      std::cout << hit.score << '\t' << hit.type << ':' << hit.id << '\t' << hit.name << '\n';
  }

  // A new node of any type may come with its edges. This one is a paper by the best of those authors.
  const carl::Engine::NewNode draft{
      "paper", "", "", argv[2], {}, {{"writes", {engine.search_text(argv[2], search).hits.at(0).id}}}};
  search.exclude_linked = true;
  carl::Engine::Records records;
  records.nodes = {draft};
  engine.search_records(records, search, [](const carl::Engine::Results& results) {
    for (const carl::Engine::Hit& hit : results.hits) {
      std::cout << "reviewer: " << hit.name;
      for (const carl::Engine::Named& paper : hit.reason.closest) std::cout << '\t' << paper.name;
      std::cout << '\n';
    }
  });
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
