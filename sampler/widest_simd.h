// Outside the back ends, code is built for the oldest processors of its kind.
#pragma once

/// Marks a function whose loops gain from wide registers. It is built for each width, with all that it calls
/// in its own file, and the program picks one as it starts. Clang cannot do both, and builds it once.
#if defined(__x86_64__) && !defined(__clang__)
#define CARL_WIDEST_SIMD [[gnu::flatten, gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define CARL_WIDEST_SIMD
#endif
