#pragma once

#include "Profiler/Support/Error.h"

struct JSContext;

/// What scripts can see of the profiler. For the runtime's thread, while no JavaScript is running.
/// Each attaches a profiler to the runtime if it has none.
namespace jsprof::quickjs {

/// Lets the modules of `context` import "jsprof", which jsprof.d.ts describes.
Status registerModule(JSContext *context);

/// Gives the global `performance` of `context` the methods `mark` and `measure`, whose entries go
/// into recordings. If there is no such object yet, this happens when one is assigned.
Status addUserTiming(JSContext *context);

} // namespace jsprof::quickjs
