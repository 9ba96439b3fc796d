#pragma once

#include "core/io/text_file.h"

namespace carl {

/// Throws InputError for a file in a format that people have and that no reader takes. The message names the
/// format, and says what to do. Takes nothing from the file.
void refuse_other_formats(TextFile& file);

}  // namespace carl
