#include "OS.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <string_view>

#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

namespace jsprof::os {
namespace {

thread_local int32_t cachedThreadId = 0;

timespec toTimespec(Nanos time) { return {.tv_sec = time / kSecond, .tv_nsec = time % kSecond}; }

std::optional<Nanos> readClock(clockid_t clock) {
  timespec time{};
  if (clock_gettime(clock, &time) != 0)
    return std::nullopt;
  return time.tv_sec * kSecond + time.tv_nsec;
}

/// A short time slice lets a thread that wakes preempt a busy one at once (Linux 6.12 and later).
void askForPromptWakeUps() {
  prctl(PR_SET_TIMERSLACK, 1);
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t runtime, deadline, period;
  } attributes{};
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) == 0 &&
      attributes.policy == SCHED_OTHER) {
    attributes.runtime = 100 * kMicrosecond;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
  }
}

/// Given as the sender, which no process is, so that a stray signal is never taken for ours.
constexpr pid_t kOurs = -0x6a73;

// SIGNAL CONTEXT: no lock, no allocation, no waiting.
void onSignal(int /*signal*/, siginfo_t *info, void *context) {
  const KeepErrno keepErrno;
  if (info->si_code == SI_QUEUE && info->si_pid == kOurs)
    static_cast<Interruption *>(info->si_value.sival_ptr)->handle(MachineState::ofSignal(context));
}

/// A real-time signal that nobody else handles, so that SIGPROF and its users are left alone.
std::atomic<int> chosenSignal{0};

bool handles(int signal, void (*handler)(int, siginfo_t *, void *)) {
  struct sigaction action {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_sigaction == handler;
}

/// A thread with a stack for signals may have little room on its own. Valgrind, though, will not
/// grow the main stack for a handler that asks for the other, and kills the program instead.
int stackFlag() { return isUnderValgrind("core") ? 0 : SA_ONSTACK; }

/// Checked before every use: had the host reset the handler, the signal would end the process.
int claimSignal() {
  if (const int signal = chosenSignal; signal != 0 && handles(signal, onSignal))
    return signal;
  // Programs count up from SIGRTMIN; valgrind and QEMU keep the last few.
  for (int signal = SIGRTMAX - 4; signal >= SIGRTMIN; --signal) {
    if (!handles(signal, nullptr) && !handles(signal, onSignal))
      continue;
    struct sigaction action {};
    action.sa_sigaction = onSignal;
    action.sa_flags = SA_SIGINFO | SA_RESTART | stackFlag();
    sigfillset(&action.sa_mask);
    if (sigaction(signal, &action, nullptr) == 0)
      return chosenSignal = signal;
  }
  return 0;
}

} // namespace

int32_t processId() { return getpid(); }

int32_t currentThreadId() {
  if (cachedThreadId == 0) {
    [[maybe_unused]] static const int registered =
        pthread_atfork(nullptr, nullptr, [] { cachedThreadId = 0; });
    cachedThreadId = static_cast<int32_t>(syscall(SYS_gettid));
  }
  return cachedThreadId;
}

std::string currentThreadName() {
  std::array<char, 17> name{};
  prctl(PR_GET_NAME, name.data());
  return name.data();
}

Nanos monotonicTime() { return readClock(CLOCK_MONOTONIC).value_or(0); }
Nanos epochTime() { return readClock(CLOCK_REALTIME).value_or(0); }

std::optional<Nanos> threadCpuTime(int32_t thread) {
  // The kernel's encoding of a thread's clock. pthread_getcpuclockid needs the thread to be alive.
  constexpr uint32_t kPerThreadSchedulerClock = 6;
  return readClock(
      static_cast<clockid_t>(~static_cast<uint32_t>(thread) << 3 | kPerThreadSchedulerClock));
}

bool isRunnable(int32_t thread) {
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "/proc/self/task/%d/stat", thread);
  const int file = open(text.data(), O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return false;
  const ssize_t size = read(file, text.data(), text.size());
  close(file);
  // "1234 (name) R 1 ...", where the name may hold anything.
  const std::string_view status(text.data(), size > 0 ? static_cast<size_t>(size) : 0);
  const size_t nameEnd = status.rfind(')');
  return nameEnd != std::string_view::npos && status.substr(nameEnd, 3) == ") R";
}

void waitForWake(std::atomic<uint32_t> &word, Nanos deadline) {
  const timespec until = toTimespec(deadline);
  syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, 0, &until, nullptr, FUTEX_BITSET_MATCH_ANY);
}

void wake(std::atomic<uint32_t> &word) { syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1); }

void backOff(unsigned attempt) {
  // A claim lasts a few microseconds unless the sampler was preempted. Yielding to other programs
  // could cost a whole time slice, so spin first, then sleep.
  constexpr unsigned kSpins = 20'000;
  if (attempt < kSpins)
    return;
  const timespec pause = toTimespec(20 * kMicrosecond);
  nanosleep(&pause, nullptr);
}

Expected<pthread_t> startSamplingThread(void *(*run)(void *), void *argument) {
  struct Start {
    void *(*run)(void *);
    void *argument;
  };
  const auto begin = [](void *pointer) {
    const Start start = *static_cast<Start *>(pointer);
    delete static_cast<Start *>(pointer);
    prctl(PR_SET_NAME, "jsprof-sampler");
    askForPromptWakeUps();
    return start.run(start.argument);
  };
  auto *start = new Start{run, argument};

  // The thread inherits the mask, so the host's signals never land on it.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread{};
  const int error = pthread_create(&thread, nullptr, begin, start);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (error == 0)
    return thread;
  delete start;
  return Error{std::string("cannot start the sampling thread: ") + std::strerror(error)};
}

bool interrupt(int32_t thread, Interruption &interruption) {
  siginfo_t info{};
  info.si_signo = claimSignal();
  info.si_code = SI_QUEUE;
  info.si_pid = kOurs;
  info.si_value.sival_ptr = &interruption;
  return info.si_signo != 0 &&
         syscall(SYS_rt_tgsigqueueinfo, getpid(), thread, info.si_signo, &info) == 0;
}

void deliverInterrupt() {
  // Signals are delivered on the way back from any system call.
  syscall(SYS_gettid);
}

void withdrawInterrupt() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, chosenSignal);
  const timespec now{};
  sigtimedwait(&signals, nullptr, &now);
}

// SIGNAL CONTEXT: no lock, no allocation, no waiting.
bool peek(void *to, const void *from, size_t size) noexcept {
  const iovec local{to, size};
  const iovec remote{const_cast<void *>(from), size};
  const long copied = syscall(SYS_process_vm_readv, getpid(), &local, 1, &remote, 1, 0);
  if (copied >= 0 || errno == EFAULT)
    return copied == static_cast<long>(size);

  // Some sandboxes and emulators lack that call. Ask whether the pages are mapped instead.
  const auto address = reinterpret_cast<uintptr_t>(from);
  const uintptr_t page = address & -static_cast<uintptr_t>(getpagesize());
  if (syscall(SYS_msync, page, address + size - page, MS_ASYNC) != 0)
    return false;
  std::memcpy(to, from, size);
  return true;
}

bool isUnderValgrind(std::string_view tool) {
  const char *preloaded = std::getenv("LD_PRELOAD");
  return preloaded != nullptr &&
         std::strstr(preloaded, std::string("vgpreload_").append(tool).c_str()) != nullptr;
}

void *reserveMemory(size_t size) {
  void *memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    return nullptr;
  madvise(memory, size, MADV_NOHUGEPAGE);
  return memory;
}

void freeMemory(void *memory, size_t size) { munmap(memory, size); }

void onFork(void (*before)(), void (*inParent)(), void (*inChild)()) {
  // Registers the handler that renews the thread's id first, so that `inChild` sees the new one.
  currentThreadId();
  pthread_atfork(before, inParent, inChild);
}

} // namespace jsprof::os
