#pragma once

#include "Profiler/Model/Profile.h"
#include "Profiler/Sampling/Options.h"

#include <string_view>

/// Recording every runtime of the process at once. All of it may be called from any thread, and
/// none of it waits for JavaScript.
namespace jsprof::process {

inline constexpr std::string_view kProgram = "the program";

/// Starts recording every attached runtime, and each that is attached before stop(). Fails when a
/// process-wide recording is running already, or when a runtime is recording on its own.
/// `owner` names the caller in messages, and only that name can stop the recording.
Status start(const SamplingOptions &options = {}, std::string_view owner = kProgram);

/// Ends the recording. The profile has a thread for each runtime, in order of attachment, including
/// those detached meanwhile. Fails when no process-wide recording is running.
Expected<Profile> stop(std::string_view owner = kProgram);

/// The same as stop(), but for anyone, and the recording goes on.
Expected<Profile> snapshot();

/// Whether a process-wide recording is running.
bool isRecording();

/// The number of attached runtimes.
size_t runtimeCount();

} // namespace jsprof::process
