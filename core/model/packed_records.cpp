#include "core/model/packed_records.h"

#include <bit>
#include <cmath>

#include "kernels/error.h"

namespace carl {
namespace {

// A number is written seven bits to a byte, the lowest first, and a set top bit means that more follow. A
// text or a list is its size and then its contents. `transfer` gives the order of all fields.

void require_fit(bool fits) {
  if (!fits) throw InputError("the model is damaged: its records do not match its nodes");
}

class Packer {
 public:
  /// From -1 up.
  template <class Number>
  void number(Number& value) {
    auto rest = static_cast<std::uint64_t>(static_cast<Index>(value) + 1);
    for (; rest >= 0x80; rest >>= 7) bytes.push_back(static_cast<char>(rest | 0x80));
    bytes.push_back(static_cast<char>(rest));
  }
  void text(const std::string& value) {
    count(value.size());
    bytes.insert(bytes.end(), value.begin(), value.end());
  }
  template <class List, class Each>
  void list(List& values, const Each& each) {
    count(values.size());
    for (auto& value : values) each(value);
  }
  template <class Value, class Hash, class Each>
  void dictionary(Dictionary<Value, Hash>& values, const Each& each) {
    list(values.values(), each);
  }

  std::vector<char> bytes;

 private:
  void count(std::size_t size) { number(size); }
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  template <class Number>
  void number(Number& value) {
    std::uint64_t whole = 0;
    for (int shift = 0;; shift += 7) {
      require_fit(!rest_.empty() && shift < 56);
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      whole |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) break;
    }
    value = static_cast<Number>(static_cast<Index>(whole) - 1);
  }
  void text(std::string& value) {
    const std::size_t size = count();
    value = rest_.substr(0, size);
    rest_.remove_prefix(size);
  }
  template <class List, class Each>
  void list(List& values, const Each& each) {
    values.resize(count());
    for (auto& value : values) each(value);
  }
  template <class Value, class Hash, class Each>
  void dictionary(Dictionary<Value, Hash>& values, const Each& each) {
    std::deque<Value> read;
    list(read, each);
    values = Dictionary<Value, Hash>(std::move(read));
  }

 private:
  /// Every item takes a byte at least.
  std::size_t count() {
    std::size_t size = 0;
    number(size);
    require_fit(size <= rest_.size());
    return size;
  }

  std::string_view rest_;
};

template <class Bytes>
void transfer(Bytes& bytes, Records& records) {
  const auto number = [&](auto&... values) { (bytes.number(values), ...); };
  const auto text = [&](auto&... values) { (bytes.text(values), ...); };
  const auto real = [&](float& value) {
    auto bits = std::bit_cast<std::uint32_t>(value);
    number(bits);
    value = std::bit_cast<float>(bits);
  };
  const auto mention = [&](auto& one) { text(one.id, one.name, one.source, one.orcid); };
  const auto listing = [&](Listing& one) { number(one.mention, one.node); };

  bytes.list(records.papers, [&](Record& record) {
    text(record.id, record.source, record.doi, record.title, record.abstract, record.place);
    float year = record.year.value_or(kNoTime);
    real(year);
    if (!std::isnan(year)) record.year = year;
    bytes.list(record.authors, listing);
    bytes.list(record.venue, listing);
    bytes.list(record.references, number);
    bytes.list(record.keywords, number);
    bytes.list(record.affiliations, [&](Affiliation& one) { number(one.author, one.text); });
    bytes.list(record.other_ids, mention);
    number(record.min_venue_papers, record.cites_in_words, record.settled, record.abstract_is_text,
           record.lends_text, record.paper);
  });
  for (MentionTable* table : {&records.authors, &records.venues}) {
    bytes.dictionary(table->mentions, mention);
    bytes.list(table->groups, number);
  }
  bytes.dictionary(records.references, text);
  bytes.list(records.cited, [&](CitedNode& one) { number(one.paper, one.work, one.settled); });
  bytes.dictionary(records.phrases, text);
  bytes.list(records.table_edges, [&](std::vector<Edge>& edges) {
    bytes.list(edges, [&](Edge& edge) {
      number(edge.from, edge.to);
      real(edge.weight);
      real(edge.time);
    });
  });
  bytes.list(records.waiting_edges, [&](WaitingEdge& edge) {
    number(edge.relation);
    text(edge.from, edge.to);
    real(edge.weight);
    real(edge.time);
  });
}

void require_below(Index number, Index count, Index least = 0) {
  require_fit(number >= least && number < count);
}

void check_papers(const Records& records, const Topology& network) {
  const auto count_of = [&](std::string_view type) {
    const std::optional<TypeId> found = network.type_named(type);
    return found ? network.types.count(*found) : 0;
  };
  const Index papers = count_of(kPaperType);
  const Index works = count_of(kWorkType);
  const auto check_lists = [&](const auto list, const MentionTable& table, Index nodes) {
    require_fit(std::ssize(table.groups) <= table.mentions.size());
    for (const Record& record : records.papers) {
      for (const auto [mention, node] : record.*list) {
        require_below(mention, table.mentions.size());
        require_below(node, nodes, kNoRow);
      }
    }
  };
  check_lists(&Record::authors, records.authors, count_of(kAuthorType));
  check_lists(&Record::venue, records.venues, count_of(kVenueType));
  for (const Record& record : records.papers) {
    require_below(record.paper, papers, record.lends_text ? kFirstRow : kNoRow);
    for (const int reference : record.references) require_below(reference, records.references.size());
    for (const int keyword : record.keywords) require_below(keyword, records.phrases.size());
    for (const auto [author, text] : record.affiliations) {
      require_below(author, std::ssize(record.authors), -1);
      require_below(text, records.phrases.size());
    }
  }
  require_fit(std::ssize(records.cited) == records.references.size());
  for (const CitedNode& cited : records.cited) {
    require_below(cited.paper, papers, kNoRow);
    require_below(cited.work, works, kNoRow);
  }
}

void check_edges(const Records& records, const Topology& network) {
  require_fit(records.table_edges.size() <= network.relations.size());
  for (std::size_t r = 0; r < records.table_edges.size(); ++r) {
    for (const Edge& edge : records.table_edges[r]) {
      require_below(edge.from, network.types.count(network.relations[r].from));
      require_below(edge.to, network.types.count(network.relations[r].to));
    }
  }
  for (const WaitingEdge& edge : records.waiting_edges)
    require_below(edge.relation, std::ssize(network.relations));
}

void take_back_text(const NodeSet& papers, Record& record) {
  const std::string_view text = entry_of(papers.texts, record.paper);
  record.title = papers.names[record.paper];
  require_fit(text.size() > record.title.size());
  record.abstract = text.substr(record.title.size() + 1);
  record.lends_text = false;
}

}  // namespace

Checked<char> pack(Records records) {
  records.drop_unused();
  Packer packer;
  transfer(packer, records);
  packer.bytes.shrink_to_fit();
  return std::move(packer.bytes);
}

Records unpack_records(const Topology& network) {
  Records records;
  const std::span<const char> bytes = network.records.value().all();
  Unpacker unpacker({bytes.data(), bytes.size()});
  transfer(unpacker, records);
  check_papers(records, network);
  check_edges(records, network);
  const std::optional<TypeId> papers = network.type_named(kPaperType);
  for (Record& record : records.papers) {
    if (papers && record.lends_text) take_back_text(network.nodes[*papers], record);
  }
  return records;
}

}  // namespace carl
