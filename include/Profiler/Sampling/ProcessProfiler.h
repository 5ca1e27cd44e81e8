#pragma once

#include "Profiler/Model/Profile.h"
#include "Profiler/Sampling/Options.h"

#include <string>

/// Recording every runtime of the process at once. All of it may be called from any thread, and
/// none of it waits for JavaScript.
namespace jsprof::process {

/// Starts recording every attached runtime, and each that is attached before stop(). Fails when a
/// process-wide recording is running already, or when a runtime is recording on its own.
Status start(const SamplingOptions &options = {});

/// Ends the recording. The profile has a thread for each runtime, in order of attachment, including
/// those detached meanwhile. Fails when no process-wide recording is running.
Expected<Profile> stop();

/// The same as stop(), but the recording goes on.
Expected<Profile> snapshot();

/// Whether a process-wide recording is running.
bool isRecording();

/// The number of attached runtimes.
size_t runtimeCount();

} // namespace jsprof::process
