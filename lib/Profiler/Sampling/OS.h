#pragma once

#include "Profiler/Sampling/MachineState.h"
#include "Profiler/Support/Error.h"
#include "Profiler/Support/KeepErrno.h"
#include "Profiler/Support/Time.h"

#include <atomic>
#include <cstddef>
#include <optional>
#include <string>

#include <pthread.h>

/// All that the sampler needs from the operating system. A port implements this in one file.
namespace jsprof::os {

int32_t processId();
int32_t currentThreadId();
std::string currentThreadName();

Nanos monotonicTime();
Nanos epochTime();
/// Absent once the thread has exited.
std::optional<Nanos> threadCpuTime(int32_t thread);
/// Whether the thread is on a CPU or queued for one, rather than waiting for an event.
bool isRunnable(int32_t thread);

/// Waits while `word` is 0, until `deadline` on the monotonic clock at the latest.
void waitForWake(std::atomic<uint32_t> &word, Nanos deadline);
void wake(std::atomic<uint32_t> &word);
/// Lets other threads run, for longer as `attempt` grows.
void backOff(unsigned attempt);

/// Starts a thread that takes no signal and wakes on time.
Expected<pthread_t> startSamplingThread(void *(*run)(void *), void *argument);

class Interruption {
public:
  /// Runs in a signal handler on the interrupted thread.
  virtual void handle(const MachineState &state) noexcept = 0;

protected:
  ~Interruption() = default;
};

/// Makes `thread` run `interruption`, without waiting for it. False if no signal could be sent.
bool interrupt(int32_t thread, Interruption &interruption);
/// Lets an interruption that is pending on this thread run now, unless the thread blocks it.
void deliverInterrupt();
/// Discards an interruption that is pending on this thread.
void withdrawInterrupt();

/// Copies memory that may have been unmapped; false if it was. Safe in a signal handler.
bool peek(void *to, const void *from, size_t size) noexcept;

/// Whether the process runs under that tool of Valgrind's; `core` stands for any.
bool isUnderValgrind(std::string_view tool);

/// Zeroed memory that costs nothing until it is written. Null on failure.
void *reserveMemory(size_t size);
void freeMemory(void *memory, size_t size);

/// Has the three functions called around each fork, as pthread_atfork does.
void onFork(void (*before)(), void (*inParent)(), void (*inChild)());

} // namespace jsprof::os
