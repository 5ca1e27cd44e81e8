#pragma once

#include "Profiler/Sampling/SamplingProfiler.h"

#include <functional>

/// Work that must be done once before the process ends, however it ends: by sayLastWords(), by
/// `exit` on any thread, or by a signal that would have killed it, a crash's included.
namespace jsprof::tool {

/// `work` gives 0 or a failing status, and may run on any thread. After a signal it runs on a
/// thread of its own while that of `script` is held, and the process then dies of the signal all
/// the same. Call it on that thread.
void setLastWords(std::function<int()> work, SamplingProfiler &script);

/// Does the work unless it is done. Gives `status`, or the work's if that alone has failed.
int sayLastWords(int status);

} // namespace jsprof::tool
