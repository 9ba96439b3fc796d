#include "test/support/workbooks.h"

#include <zip.h>

#include <array>

namespace carl::test {

std::string workbook_of(std::string_view parts) {
  static constexpr auto kParts = std::to_array<std::array<std::string_view, 2>>({
      {"xl/one.xml", "<worksheet/>"},
      {"xl/two.xml", "<worksheet/>"},
      {"xl/sharedStrings.xml", "<sst/>"},
      {"xl/styles.xml", "<styleSheet/>"},
      {"xl/workbook.xml",
       R"(<workbook><sheets><sheet name="One" r:id="a"/><sheet name="Two" r:id="b"/></sheets></workbook>)"},
      {"xl/_rels/workbook.xml.rels",
       R"(<Relationships><Relationship Id="a" Target="one.xml"/><Relationship Id="b" Target="/xl/two.xml"/></Relationships>)"},
  });
  zip_source_t* memory = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(memory);
  zip_t* zip = zip_open_from_source(memory, ZIP_TRUNCATE, nullptr);
  for (const auto& [name, otherwise] : kParts) {
    const std::string_view given = parts.substr(0, parts.find('\f'));
    parts.remove_prefix(std::min(given.size() + 1, parts.size()));
    const std::string_view text = given.empty() ? otherwise : given;
    const zip_int64_t entry =
        zip_file_add(zip, std::string(name).c_str(), zip_source_buffer(zip, text.data(), text.size(), 0), 0);
    zip_set_file_compression(zip, entry, ZIP_CM_DEFLATE, 1);
  }
  zip_close(zip);
  zip_stat_t whole{};
  zip_source_stat(memory, &whole);
  std::string bytes(whole.size, '\0');
  zip_source_open(memory);
  zip_source_read(memory, bytes.data(), bytes.size());
  zip_source_free(memory);
  return bytes;
}

}  // namespace carl::test
