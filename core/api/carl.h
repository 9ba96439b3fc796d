// CARL as a library: load a model from carl_train, embed new text and papers, and search.
//
//   find_package(carl REQUIRED)
//   target_link_libraries(app PRIVATE carl::carl)
//
// It runs on the CPU, and needs C++17. Every function throws std::runtime_error, with a message for the user,
// on bad input. Threads may share an Engine; their calls take turns.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace carl {

class [[gnu::visibility("default")]] Engine {
 public:
  struct Node {
    std::string type;
    std::string id;
    std::vector<float> vector;  ///< zero if the model knows nothing of it
  };

  /// A node of any type that the model lacks, such as a film with its cast.
  struct NewNode {
    std::string type;
    std::string id;  ///< may be empty
    std::string name;
    std::string text;
    std::optional<double> time;                             ///< a year
    std::map<std::string, std::vector<std::string>> edges;  ///< by relation, the ids at the other end
  };

  struct Named {
    std::string node;  ///< TYPE:ID
    std::string name;
  };

  struct Reason {
    std::vector<std::string> words;  ///< of the query, which the result has, or its closest nodes have
    std::vector<Named> closest;      ///< its neighbours that are most like the query: an author's papers
    std::vector<Named> shared;       ///< what both it and the query are linked to: co-authors, references
  };

  struct Hit {
    std::string type;
    std::string id;
    std::string name;
    float cosine = 0;
    std::int64_t links = 0;  ///< for an author, papers
    std::optional<int> last_year;
    float score = 0;  ///< by which the results are ordered
    Reason reason{};
    // The rest describes a document, such as a paper.
    std::map<std::string, std::vector<std::string>>
        linked{};  ///< names, under "authors", "venue" and the like
    std::optional<int> year{};
    std::string doi{};
    std::optional<std::int64_t> citations{};
  };

  /// As the flags of carl_search.
  struct Search {
    std::string type;  ///< of the results; if empty, that of the query
    std::int64_t k = 10;
    std::optional<std::vector<std::string>> among;  ///< ids or names
    std::int64_t min_links = 0;
    std::optional<double> since;  ///< a year
    bool exclude_linked = false;
    std::optional<double> before{};     ///< a year
    std::vector<std::string> unlike{};  ///< nodes that results are to be unlike
    std::string rank{};                 ///< "learned" or "cosine"; if empty, the model's own
  };

  struct Results {
    std::vector<Hit> hits;           ///< best first
    std::vector<std::string> notes;  ///< of what a name was taken for, and what was left out
  };

  /// Loads a model folder. With `threads` at 0, it uses every core.
  explicit Engine(const std::string& folder, int threads = 0);
  Engine(Engine&& other) noexcept;
  Engine& operator=(Engine&& other) noexcept;
  ~Engine();

  [[nodiscard]] std::int64_t dimensions() const;
  [[nodiscard]] std::vector<std::string> types() const;
  /// The vector of TYPE:ID or TYPE:NAME.
  [[nodiscard]] std::vector<float> vector_of(const std::string& node) const;

  /// The vector of a new node with this text.
  [[nodiscard]] std::vector<float> embed_text(const std::string& text) const;
  /// The new papers, authors and venues of these records, which are in any format that carl_train reads.
  [[nodiscard]] std::vector<Node> embed_papers(const std::string& records) const;
  /// These nodes, and any other new ones that their edges name.
  [[nodiscard]] std::vector<Node> embed_new(const std::vector<NewNode>& nodes) const;

  [[nodiscard]] Results search_node(const std::string& node, const Search& search) const;
  /// For what is like all of these nodes.
  [[nodiscard]] Results search_nodes(const std::vector<std::string>& nodes, const Search& search) const;
  [[nodiscard]] Results search_text(const std::string& text, const Search& search) const;
  /// For the record of one new paper, such as a JSON object.
  [[nodiscard]] Results search_paper(const std::string& record, const Search& search) const;
  [[nodiscard]] Results search_new(const NewNode& node, const Search& search) const;
  /// The nearest by cosine, as a vector has no words or edges. Needs search.type.
  [[nodiscard]] Results search_vector(const std::vector<float>& vector, const Search& search) const;
  /// For each pair, its second node as a result for the first.
  [[nodiscard]] Results score_pairs(const std::vector<std::pair<std::string, std::string>>& pairs,
                                    const std::string& rank = "") const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace carl
