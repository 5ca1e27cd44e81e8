#pragma once

#include <cerrno>

namespace jsprof {

/// Puts `errno` back on leaving a scope.
class KeepErrno {
public:
  KeepErrno() = default;
  ~KeepErrno() { errno = saved_; }
  KeepErrno(const KeepErrno &) = delete;
  KeepErrno &operator=(const KeepErrno &) = delete;

private:
  int saved_ = errno;
};

} // namespace jsprof
