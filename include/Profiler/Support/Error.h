#pragma once

#if __cplusplus < 202002L
#error "jsprof's C++ headers need C++20; Profiler/jsprof.h does not"
#endif

#include <optional>
#include <string>
#include <utility>
#include <variant>

/// Tells jsprof.h that `jsprof` names a namespace here, and so cannot name its handle.
#define JSPROF_IS_A_NAMESPACE

namespace jsprof {

/// A failure in words for the user: the file and the cause, then the way out.
struct Error {
  std::string message;
  std::string hint = {};
};

/// Success, or the Error that prevented it. True on success.
class [[nodiscard]] Status {
public:
  Status() = default;
  Status(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return !error_; }
  const Error &error() const { return error_.value(); }

private:
  std::optional<Error> error_;
};

/// A value, or the Error that prevented it. True when it holds the value.
template <typename T> class [[nodiscard]] Expected {
public:
  Expected(const T &value) : state_(value) {}
  Expected(T &&value) : state_(std::move(value)) {}
  Expected(Error error) : state_(std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  T &operator*() & { return std::get<0>(state_); }
  const T &operator*() const & { return std::get<0>(state_); }
  T &&operator*() && { return std::get<0>(std::move(state_)); }
  T *operator->() { return &**this; }
  const T *operator->() const { return &**this; }
  const Error &error() const { return std::get<1>(state_); }

private:
  std::variant<T, Error> state_;
};

} // namespace jsprof
