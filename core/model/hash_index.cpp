#include "core/model/hash_index.h"

#include "sampler/ragged.h"

namespace carl {
namespace {

constexpr Index kEntriesPerBucket = 4;

Index bucket_of(std::uint32_t hash, Index buckets) {
  return static_cast<Index>(std::uint64_t{hash} * buckets >> 32);
}

}  // namespace

// Unlike the standard library's hash, this one is the same in every build.
HashIndex::Entry::Entry(std::string_view text, std::int32_t its_number)
    : hash(checksum(std::as_bytes(std::span(text)))), number(its_number) {}

HashIndex::HashIndex(const std::vector<Entry>& entries) {
  const Index count = 1 + std::ssize(entries) / kEntriesPerBucket;
  Ragged<Entry> buckets = grouped(
      count, entries, [count](const Entry& entry) { return bucket_of(entry.hash, count); }, std::identity());
  buckets_ = std::move(buckets);
}

std::span<const HashIndex::Entry> HashIndex::bucket(std::uint32_t hash) const {
  return buckets_[bucket_of(hash, buckets_.size())];
}

std::vector<std::int32_t> HashIndex::candidates(std::string_view text) const {
  const std::uint32_t hash = Entry(text, 0).hash;
  std::vector<std::int32_t> numbers;
  for (const Entry& entry : bucket(hash)) {
    if (entry.hash == hash) numbers.push_back(entry.number);
  }
  return numbers;
}

}  // namespace carl
