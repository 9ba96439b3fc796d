// Prints the papers and the authors that are nearest to a text. usage: nearest MODEL TEXT
#include <carl/carl.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: nearest MODEL TEXT\n";
    return 2;
  }
  const carl::Engine engine(argv[1]);
  const std::vector<float> vector = engine.embed_text(argv[2]);
  std::cout << vector.size() << " dimensions\n";

  carl::Engine::Search search;
  search.k = 3;
  for (const char* type : {"paper", "author"}) {
    search.type = type;
    for (const carl::Engine::Hit& hit : engine.search_vector(vector, search).hits)
      std::cout << hit.cosine << '\t' << hit.type << ':' << hit.id << '\t' << hit.name << '\n';
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
