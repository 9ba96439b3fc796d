#pragma once

#include <unicode/normalizer2.h>

#include "encoder/icu_status.h"

namespace carl {

/// ICU sorts a run of combining marks in quadratic time. No language has a long one, so that is cut in
/// pieces.
inline icu::UnicodeString normalised(const icu::Normalizer2& form, const icu::UnicodeString& text) {
  constexpr int kLongestRun = 32;
  constexpr char16_t kFirstMark = 0xAD;  // the soft hyphen, which folding removes
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString result;
  int begin = 0;
  for (int at = 0, run = 0; at < text.length(); at += U16_IS_LEAD(text[at]) ? 2 : 1) {
    run = text[at] < kFirstMark || form.hasBoundaryBefore(text.char32At(at)) != 0 ? 0 : run + 1;
    if (run < kLongestRun) continue;
    result += form.normalize(text.tempSubStringBetween(begin, at), status);
    begin = at;
    run = 0;
  }
  result += form.normalize(text.tempSubString(begin), status);
  require_icu(status);
  return result;
}

}  // namespace carl
