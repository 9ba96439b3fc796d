// Streams the records of an XML file, each as a small tree.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "core/io/text_file.h"

namespace carl {

inline constexpr int kMaxXmlDepth = 64;

struct XmlElement {
  /// The elements that a path of names such as "Journal/Title" leads to.
  [[nodiscard]] std::vector<const XmlElement*> all(std::string_view path) const;
  /// That of the first of those, or an empty text.
  [[nodiscard]] std::string_view text_of(std::string_view path) const;
  [[nodiscard]] std::string_view attribute(std::string_view key) const;

  std::string name;
  std::map<std::string, std::string, std::less<>> attributes;
  std::string_view text;  ///< with that of its children
  std::vector<XmlElement> children;
};

/// `opens_record` is asked about each element outside a record, with the name of its parent. `visit` gets a
/// record and its first line. No DTD is read, so an entity such as &uuml; stays in the text as it is written.
/// Throws InputError for XML that is broken or cut short, is nested too deeply, or declares entities.
void read_xml_records(TextFile& file,
                      const std::function<bool(std::string_view name, std::string_view parent)>& opens_record,
                      const std::function<void(const XmlElement&, Index line)>& visit);

}  // namespace carl
