// The bytes of a file as they are, read straight into place.
#pragma once

#include <algorithm>
#include <filesystem>
#include <istream>
#include <string>
#include <vector>

namespace carl {

/// Throws InputError if it is not a file that can be read.
std::string read_whole_file(const std::filesystem::path& path);

/// Asks for large pages under memory that is about to be filled.
void advise_large_pages(void* memory, std::size_t bytes);

/// Room for `count` values in all. Taking small pages one by one would cost more than reading into them.
template <class T>
void make_room(std::vector<T>& values, std::size_t count) {
  if (count <= values.capacity()) return;
  values.reserve(count);
  advise_large_pages(values.data(), count * sizeof(T));
}

/// Appends `count` values; false if the file fails or ends first.
template <class T>
bool append_values(std::istream& file, std::size_t count, std::vector<T>& values) {
  // A vector clears what it grows by. A piece at a time, that happens in the cache and costs next to nothing.
  constexpr std::size_t kPiece = (1 << 17) / sizeof(T);
  const std::size_t end = values.size() + count;
  make_room(values, end);
  while (file && values.size() < end) {
    const std::size_t begin = values.size();
    values.resize(std::min(end, begin + kPiece));
    file.read(reinterpret_cast<char*>(values.data() + begin), (values.size() - begin) * sizeof(T));
  }
  return !file.fail();
}

}  // namespace carl
