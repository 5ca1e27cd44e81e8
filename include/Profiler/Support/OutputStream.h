#pragma once

#include "Profiler/Support/Sink.h"

#include <charconv>
#include <concepts>
#include <memory>
#include <string>
#include <string_view>

namespace jsprof {

/// A sink that appends to `text`, which must outlive it.
Sink appendTo(std::string &text);

/// Gathers small writes into blocks for a sink. The first failure is kept and later output is
/// dropped, so a writer checks once, with flush(). The destructor does not flush.
class OutputStream {
public:
  explicit OutputStream(Sink sink);

  OutputStream &operator<<(char byte) {
    makeRoom(1);
    *next_++ = byte;
    return *this;
  }

  OutputStream &operator<<(std::string_view bytes) {
    if (bytes.size() > room())
      writeLarge(bytes);
    else
      next_ += bytes.copy(next_, bytes.size());
    return *this;
  }

  /// In decimal.
  template <std::integral Integer> OutputStream &operator<<(Integer number) {
    makeRoom(kLongestInteger);
    next_ = std::to_chars(next_, end_, number).ptr;
    return *this;
  }

  /// The bytes written so far, flushed or not.
  size_t size() const { return drained_ + (next_ - block_.get()); }
  bool failed() const { return !status_; }

  /// Hands the sink what is buffered, and gives its first failure, if any.
  Status flush();

private:
  static constexpr size_t kBlockSize = 64 << 10;
  static constexpr size_t kLongestInteger = 20;

  size_t room() const { return end_ - next_; }
  void makeRoom(size_t bytes) {
    if (room() < bytes)
      drain();
  }
  void drain();
  void send(std::string_view bytes);
  void writeLarge(std::string_view bytes);

  Sink sink_;
  Status status_;
  std::unique_ptr<char[]> block_;
  char *next_;
  char *end_;
  size_t drained_ = 0;
};

} // namespace jsprof
