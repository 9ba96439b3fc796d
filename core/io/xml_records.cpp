#include "core/io/xml_records.h"

#include <expat.h>
#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <memory>

namespace carl {
namespace {

using OpensRecord = std::function<bool(std::string_view, std::string_view)>;
using VisitRecord = std::function<void(const XmlElement&, Index)>;

class XmlStream {
 public:
  XmlStream(TextFile& file, const OpensRecord& opens_record, const VisitRecord& visit)
      : file_(file),
        opens_record_(opens_record),
        visit_(visit),
        parser_(XML_ParserCreate("UTF-8"), XML_ParserFree) {
    XML_Parser parser = parser_.get();
    XML_SetUserData(parser, this);
    XML_UseForeignDTD(parser, XML_TRUE);  // an unknown entity is then no error
    XML_SetElementHandler(
        parser,
        [](void* self, const char* name, const char** pairs) {
          guarded(self, &XmlStream::open, name, pairs);
        },
        [](void* self, const char*) { guarded(self, &XmlStream::close); });
    XML_SetCharacterDataHandler(parser, [](void* self, const char* text, int bytes) {
      guarded(self, &XmlStream::add_text, std::string_view(text, bytes));
    });
    XML_SetSkippedEntityHandler(
        parser, [](void* self, const char* name, int) { guarded(self, &XmlStream::add_entity, name); });
    XML_SetEntityDeclHandler(parser, [](void* self, auto...) { guarded(self, &XmlStream::refuse_entities); });
  }

  void read() {
    constexpr std::size_t kPieceBytes = std::size_t{1} << 20;
    // Web pages and editors put blank lines before the declaration, which XML forbids.
    const std::string_view head = file_.peek(kPieceBytes);
    file_.skip(std::min(head.find('<'), head.size()));
    lines_above_ = file_.line();
    for (bool is_last = false; !is_last;) {
      const std::string_view piece = file_.peek(kPieceBytes).substr(0, kPieceBytes);
      is_last = piece.empty();
      file_.skip(piece.size());
      unparsed_ += piece.size();
      const XML_Status status =
          XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), is_last ? 1 : 0);
      if (failure_) std::rethrow_exception(failure_);
      if (status != XML_STATUS_OK) {
        throw fault(fmt::format("{} ({})", is_last ? "the file is cut short" : "this is not valid XML",
                                XML_ErrorString(XML_GetErrorCode(parser_.get()))));
      }
      if (unparsed_ > kMaxLineBytes)
        throw fault(fmt::format("the record is longer than the limit of {} MB", kMaxLineBytes >> 20));
    }
  }

 private:
  /// No exception may pass through the library.
  template <class Method, class... Arguments>
  static void guarded(void* stream, Method method, Arguments... arguments) {
    XmlStream& self = *static_cast<XmlStream*>(stream);
    if (self.failure_) return;
    try {
      (self.*method)(arguments...);
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  [[nodiscard]] Index line() const {
    return lines_above_ + static_cast<Index>(XML_GetCurrentLineNumber(parser_.get()));
  }
  [[nodiscard]] InputError fault(std::string_view cause) const {
    return error_at(file_.path(), line(), cause);
  }

  void refuse_entities() const {
    throw fault("the XML declares entities of its own, and the limit on those is 0");
  }

  void open(const char* name, const char** pairs) {
    if (std::ssize(outside_) + std::ssize(open_) == kMaxXmlDepth)
      throw fault(fmt::format("the XML is nested deeper than the limit of {}", kMaxXmlDepth));
    if (open_.empty()) {
      unparsed_ = 0;
      if (!opens_record_(name, outside_.empty() ? "" : outside_.back())) {
        outside_.emplace_back(name);
        return;
      }
      first_line_ = line();
    }
    XmlElement& element = open_.emplace_back(XmlElement{name});
    for (; *pairs != nullptr; pairs += 2) element.attributes.emplace(pairs[0], pairs[1]);
    starts_.push_back(text_.size());
  }

  void close() {
    if (open_.empty()) return outside_.pop_back();
    XmlElement element = std::move(open_.back());
    open_.pop_back();
    spans_.emplace_back(starts_.back(), text_.size());
    starts_.pop_back();
    if (!open_.empty()) return open_.back().children.push_back(std::move(element));
    std::size_t closed = 0;
    give_texts(element, closed);
    visit_(element, first_line_);
    text_.clear();
    spans_.clear();
  }

  /// In the order in which the elements were closed, once the record's text can no longer move.
  void give_texts(XmlElement& element, std::size_t& closed) const {
    for (XmlElement& child : element.children) give_texts(child, closed);
    const auto [begin, end] = spans_[closed++];
    element.text = trim(std::string_view(text_).substr(begin, end - begin));
  }

  void add_text(std::string_view text) {
    if (!open_.empty()) text_ += text;
  }
  void add_entity(const char* name) { add_text(fmt::format("&{};", name)); }

  TextFile& file_;
  const OpensRecord& opens_record_;
  const VisitRecord& visit_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::exception_ptr failure_;
  Index lines_above_ = 0;
  std::size_t unparsed_ = 0;  ///< the bytes since the last element outside a record
  std::vector<std::string> outside_;

  // Of the record that is being read.
  Index first_line_ = 0;
  std::vector<XmlElement> open_;
  std::vector<std::size_t> starts_;  ///< in text_, of the open elements
  std::vector<std::pair<std::size_t, std::size_t>> spans_;
  std::string text_;
};

}  // namespace

std::vector<const XmlElement*> XmlElement::all(std::string_view path) const {
  const std::size_t slash = path.find('/');
  std::vector<const XmlElement*> found;
  for (const XmlElement& child : children) {
    if (child.name != path.substr(0, slash)) continue;
    if (slash == std::string_view::npos) {
      found.push_back(&child);
    } else {
      std::ranges::copy(child.all(path.substr(slash + 1)), std::back_inserter(found));
    }
  }
  return found;
}

std::string_view XmlElement::text_of(std::string_view path) const {
  const std::vector<const XmlElement*> found = all(path);
  return found.empty() ? "" : found.front()->text;
}

std::string_view XmlElement::attribute(std::string_view key) const {
  const auto found = attributes.find(key);
  return found == attributes.end() ? std::string_view() : found->second;
}

void read_xml_records(TextFile& file, const OpensRecord& opens_record, const VisitRecord& visit) {
  XmlStream(file, opens_record, visit).read();
}

}  // namespace carl
