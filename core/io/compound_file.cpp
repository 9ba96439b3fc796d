#include "core/io/compound_file.h"

#include <algorithm>
#include <cstdint>

#include "core/io/byte_reader.h"

namespace carl {
namespace {

/// Numbers from here on are no sectors, and end a chain.
constexpr std::uint32_t kNoSector = 0xFFFFFFFA;

std::uint32_t number_at(std::string_view bytes, std::size_t offset) {
  return ByteReader(bytes, offset).next<std::uint32_t>();
}

/// Equal sectors, and a table that gives the next sector after each.
struct Sectors {
  /// The last one may be short.
  [[nodiscard]] std::string_view at(std::uint32_t number) const {
    ByteReader rest(bytes, std::size_t{number} * size);
    return rest.take(std::clamp<std::size_t>(rest.left(), 1, size));
  }

  [[nodiscard]] std::string chain(std::uint32_t first) const {
    std::string whole;
    for (std::uint32_t number = first; number < kNoSector;
         number = number_at(table, std::size_t{number} * sizeof(number))) {
      whole += at(number);
      if (whole.size() > bytes.size()) throw damaged_workbook("its sectors form a loop");
    }
    return whole;
  }

  std::string_view bytes;
  std::size_t size = 0;
  std::string table;
};

Sectors main_sectors(std::string_view file) {
  constexpr std::size_t kSizeAt = 0x1E, kMoreListsAt = 0x44, kListAt = 0x4C, kHeaderBytes = 512;
  const auto size_bits = ByteReader(file, kSizeAt).next<std::uint16_t>();
  if (size_bits != 9 && size_bits != 12) throw damaged_workbook("its sectors have an unknown size");
  const std::size_t size = std::size_t{1} << size_bits;
  ByteReader rest(file, size);
  Sectors sectors{rest.take(rest.left()), size};
  // The header lists the table's first sectors. Each further list ends in the number of the next.
  std::string list(file.substr(kListAt, kHeaderBytes - kListAt));
  for (std::uint32_t more = number_at(file, kMoreListsAt); more < kNoSector && list.size() <= file.size();) {
    const std::string_view sector = sectors.at(more);
    more = number_at(sector, size - sizeof(more));
    list += sector.substr(0, size - sizeof(more));
  }
  for (ByteReader numbers(list); numbers.left() > 0 && sectors.table.size() <= file.size();) {
    if (const auto number = numbers.next<std::uint32_t>(); number < kNoSector)
      sectors.table += sectors.at(number);
  }
  return sectors;
}

}  // namespace

std::optional<std::string> compound_stream(std::string_view file, std::u16string_view name) {
  constexpr std::size_t kDirectoryAt = 0x30, kSmallLimitAt = 0x38, kSmallTableAt = 0x3C;  // in the header
  constexpr std::size_t kEntryBytes = 128, kStartAt = 0x74, kLengthAt = 0x78;             // in the directory
  constexpr std::size_t kSmallSectorBytes = 64;
  const Sectors sectors = main_sectors(file);
  const std::string directory = sectors.chain(number_at(file, kDirectoryAt));
  const std::string wanted =
      std::string(reinterpret_cast<const char*>(name.data()), 2 * name.size()) + std::string(2, '\0');
  for (ByteReader entries(directory); entries.left() > 0;) {
    const std::string_view entry = entries.take(kEntryBytes);
    if (!entry.starts_with(wanted)) continue;
    const std::uint32_t start = number_at(entry, kStartAt);
    const std::uint32_t length = number_at(entry, kLengthAt);
    if (length >= number_at(file, kSmallLimitAt))
      return std::string(ByteReader(sectors.chain(start)).take(length));
    // Small streams lie within that of the first entry.
    const std::string within = sectors.chain(number_at(directory, kStartAt));
    const Sectors small{within, kSmallSectorBytes, sectors.chain(number_at(file, kSmallTableAt))};
    return std::string(ByteReader(small.chain(start)).take(length));
  }
  return {};
}

}  // namespace carl
