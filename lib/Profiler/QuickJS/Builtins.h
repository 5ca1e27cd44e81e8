#pragma once

#include "Build.h"

namespace jsprof::quickjs {

/// Finds every C function of a fresh context, and sorts them into `plainBuiltins` and `build`.
/// Addresses alone could not tell them from the host's, which link-time optimisation mixes in.
void findBuiltins(JSContext *context, Build &build);

} // namespace jsprof::quickjs
