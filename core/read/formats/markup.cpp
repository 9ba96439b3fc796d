#include "core/read/formats/markup.h"

#include <unicode/normalizer2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

#include "core/text/strings.h"
#include "sampler/schema.h"

namespace carl {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

/// A character, and what TeX and HTML call it.
struct Symbol {
  std::string_view text, tex, html;
};

/// HTML writes the letter before these names: &eacute;.
constexpr auto kAccents = std::to_array<Symbol>({
    {"\u0300", "`", "grave"},
    {"\u0301", "'", "acute"},
    {"\u0302", "^", "circ"},
    {"\u0303", "~", "tilde"},
    {"\u0304", "=", "macr"},
    {"\u0306", "u", "breve"},
    {"\u0307", ".", "dot"},
    {"\u0308", "\"", "uml"},
    {"\u030A", "r", "ring"},
    {"\u030B", "H", "dblac"},
    {"\u030C", "v", "caron"},
    {"\u0323", "d", ""},
    {"\u0327", "c", "cedil"},
    {"\u0328", "k", "ogon"},
    {"\u0331", "b", ""},
});

constexpr auto kSymbols = std::to_array<Symbol>({
    {"ß", "ss", "szlig"},
    {"ø", "o", "oslash"},
    {"Ø", "O", "Oslash"},
    {"ł", "l", "lstrok"},
    {"Ł", "L", "Lstrok"},
    {"æ", "ae", "aelig"},
    {"Æ", "AE", "AElig"},
    {"œ", "oe", "oelig"},
    {"Œ", "OE", "OElig"},
    {"å", "aa", ""},
    {"Å", "AA", ""},
    {"ı", "i", "imath"},
    {"đ", "dj", "dstrok"},
    {"Đ", "DJ", "Dstrok"},
    {"ð", "dh", "eth"},
    {"þ", "th", "thorn"},
    {"&", "&", "amp"},
    {"<", "textless", "lt"},
    {">", "textgreater", "gt"},
    {"\"", "textquotedbl", "quot"},
    {"'", "textquotesingle", "apos"},
    {"’", "textquoteright", "rsquo"},
    {"‘", "textquoteleft", "lsquo"},
    {"“", "textquotedblleft", "ldquo"},
    {"”", "textquotedblright", "rdquo"},
    {"–", "textendash", "ndash"},
    {"—", "textemdash", "mdash"},
    {"©", "copyright", "copy"},
    {"©", "textcopyright", ""},
    {"_", "textunderscore", ""},
    {" ", "\\", "nbsp"},
    {" ", ",", "thinsp"},
    {"", "-", "shy"},
    {"", "/", ""},
});

const Symbol* symbol_named(std::span<const Symbol> symbols, std::string_view Symbol::* language,
                           std::string_view name) {
  const auto found = std::ranges::find(symbols, name, language);
  return name.empty() || found == symbols.end() ? nullptr : &*found;
}

bool is_latin_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::string accented(char letter, const Symbol& accent) {
  UErrorCode status = U_ZERO_ERROR;
  std::string bytes;
  return icu::Normalizer2::getNFCInstance(status)
      ->normalize(icu::UnicodeString::fromUTF8(letter + std::string(accent.text)), status)
      .toUTF8String(bytes);
}

std::string single_spaced(std::string_view text) {
  std::string line = one_line(text);
  line.erase(std::ranges::unique(line, [](char a, char b) { return a == ' ' && b == ' '; }).begin(),
             line.end());
  return line;
}

/// Moves a tag from the start of the text. Only known tags count, as "<x>" may be mathematics.
bool take_tag(std::string_view& text, std::string& plain) {
  static constexpr auto kInline =
      std::to_array<std::string_view>({"b", "bold", "em", "i", "inf", "italic", "sc", "scp", "strong", "sub",
                                       "sup", "tt", "u", "underline", "span"});
  static constexpr auto kBlocks = std::to_array<std::string_view>(
      {"abstract", "AbstractText", "br", "CopyrightInformation", "div", "h1", "h2", "h3", "h4", "li", "list",
       "list-item", "ol", "p", "sec", "title", "ul"});
  constexpr std::string_view kHeading = "<jats:title>Abstract</jats:title>";
  constexpr std::size_t kLongestTag = 200;
  const std::size_t end = same_name(text.substr(0, kHeading.size()), kHeading)
                              ? kHeading.size() - 1
                              : text.substr(0, kLongestTag).find('>');
  if (end == kNone) return false;
  std::string_view name = text.substr(1, end - 1);
  if (name.starts_with('/')) name.remove_prefix(1);
  if (name.ends_with('/')) name = trim(name.substr(0, name.size() - 1));
  if (const std::size_t space = name.find(' '); space != kNone && name.find("=\"") != kNone)
    name = name.substr(0, space);
  const bool prefixed = name.starts_with("jats:") || name.starts_with("mml:");
  const bool within_line =
      name.starts_with("mml:") || std::ranges::any_of(kInline, [&](std::string_view tag) {
        return same_name(prefixed ? name.substr(name.find(':') + 1) : name, tag);
      });
  const bool is_block =
      std::ranges::any_of(kBlocks, [&](std::string_view tag) { return same_name(name, tag); });
  if (!within_line && !prefixed && !is_block) return false;
  if (!within_line) plain += ' ';
  text.remove_prefix(end + 1);
  return true;
}

bool take_entity(std::string_view& text, std::string& plain) {
  const std::size_t end = text.substr(0, 10).find(';');
  if (end == kNone || end < 3) return false;
  const std::string_view name = text.substr(1, end - 1);
  const bool hexadecimal = name[1] == 'x' || name[1] == 'X';
  if (UChar32 point = 0; name[0] == '#') {
    const auto read =
        std::from_chars(name.begin() + (hexadecimal ? 2 : 1), name.end(), point, hexadecimal ? 16 : 10);
    if (read.ptr != name.end() || point <= 0 || !U_IS_UNICODE_CHAR(point)) return false;
    icu::UnicodeString(point).toUTF8String(plain);
  } else if (const Symbol* symbol = symbol_named(kSymbols, &Symbol::html, name)) {
    plain += symbol->text;
  } else if (const Symbol* accent = symbol_named(kAccents, &Symbol::html, name.substr(1))) {
    plain += accented(name[0], *accent);
  } else {
    return false;
  }
  text.remove_prefix(end + 1);
  return true;
}

/// `text` follows a backslash.
void take_command(std::string_view& text, std::string& plain) {
  static constexpr auto kFonts =
      std::to_array<std::string_view>({"bf", "cal", "em", "emph", "ensuremath", "hbox", "it", "mbox", "relax",
                                       "rm", "sc", "sf", "sl", "tt", "url"});
  const auto skip = [&](std::string_view bytes) {
    text.remove_prefix(std::min(text.find_first_not_of(bytes), text.size()));
  };
  const std::size_t letters = std::ranges::find_if_not(text, is_latin_letter) - text.begin();
  const std::string_view name = text.substr(0, std::max<std::size_t>(letters, 1));
  text.remove_prefix(name.size());
  if (const Symbol* accent = symbol_named(kAccents, &Symbol::tex, name)) {
    skip(" {");
    const bool dotless = text.starts_with("\\i") || text.starts_with("\\j");
    if (dotless) text.remove_prefix(1);
    if (text.empty() || !is_latin_letter(text[0])) return;
    plain += accented(text[0], *accent);
    text.remove_prefix(1);
    if (dotless) skip(" ");
  } else if (const Symbol* symbol = symbol_named(kSymbols, &Symbol::tex, name)) {
    plain += symbol->text;
    if (letters > 0) skip(" ");
  } else if (std::ranges::count(kFonts, name) == 0 && !name.starts_with("text") &&
             !name.starts_with("math")) {
    plain += name;  // \% is %, and \alpha is a word
  }
}

/// Whether a mark of copyright at this place opens a notice, as against "(c) 20 mg" or "Matlab©".
bool opens_notice(std::string_view abstract, std::size_t at, std::string_view mark) {
  const std::string_view before = trim(abstract.substr(0, at));
  const std::string_view after = trim(abstract.substr(at + mark.size()));
  const bool after_sentence =
      std::string_view(".?!)]\"").find(before.back()) != kNone || before.ends_with("Copyright");
  const bool year = after.size() >= 4 && (after.starts_with("19") || after.starts_with("20")) &&
                    is_number(after.substr(0, 4)) && !is_number(after.substr(4, 1));
  if (mark.starts_with("Copyright")) return true;
  if (mark == "©" && after_sentence) return true;
  if (!year) return false;
  const std::string_view owner = trim(after.substr(4));
  const bool in_list = before.find("(b)") != kNone || before.find("(B)") != kNone;
  const bool named = owner.empty() || owner[0] < 'a' || owner[0] > 'z' || owner.starts_with("by ") ||
                     owner.starts_with("the ");
  return named && (after_sentence || !in_list);
}

}  // namespace

std::string without_html(std::string_view text) {
  std::string plain;
  for (std::size_t at = text.find_first_of("<&"); at != kNone; at = text.find_first_of("<&")) {
    plain += text.substr(0, at);
    text.remove_prefix(at);
    if (text[0] == '<' ? take_tag(text, plain) : take_entity(text, plain)) continue;
    plain += text[0];
    text.remove_prefix(1);
  }
  return single_spaced(plain += text);
}

std::string without_tex(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const char c = text[0];
    text.remove_prefix(1);
    if (c == '\\') {
      take_command(text, plain);
    } else if (c != '{' && c != '}' && c != '$') {
      plain += c == '~' ? ' ' : c;
    }
  }
  return single_spaced(plain);
}

std::string_view without_notice(std::string_view abstract) {
  constexpr std::size_t kLongestNotice = 300;
  abstract = trim(abstract);
  const std::size_t tail = std::max(abstract.size(), kLongestNotice + 1) - kLongestNotice;
  std::size_t start = kNone;
  // Databases add these, with notices that may be long.
  for (const std::string_view mark : {"[ABSTRACT FROM ", "[PUBLICATION ABSTRACT]",
                                      "(PsycINFO Database Record", "(PsycInfo Database Record"})
    start = std::min(start, abstract.find(mark));
  if (const std::size_t owner = abstract.rfind(" is the property of "); owner != kNone)
    start = std::min(start, abstract.rfind("Copyright of ", owner));
  for (const std::string_view mark : {"Copyright ©", "Copyright (C)", "©", "(C) ", "(c) "}) {
    std::size_t at = abstract.find(mark, tail);
    while (at != kNone && !opens_notice(abstract, at, mark)) at = abstract.find(mark, at + 1);
    start = std::min(start, at);
  }
  return trim(abstract.substr(0, start));
}

}  // namespace carl
