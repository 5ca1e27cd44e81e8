#pragma once

#include "Profiler/Support/Error.h"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace jsprof {

/// The largest input, before or after decompression. simdjson's offsets have 32 bits.
inline constexpr size_t kMaxInputBytes = 4'000'000'000;

/// Told now and then what is being done, and how many of that stage's bytes are behind it. `total`
/// is 0 when unknown.
using Progress = std::function<void(std::string_view stage, uint64_t done, uint64_t total)>;

/// The bytes of one input, followed by zeros that a vectorised parser may read.
class InputBuffer {
public:
  static constexpr size_t kPadding = 64;

  explicit InputBuffer(std::string_view bytes = {});

  char *data() { return bytes_.get(); }
  size_t size() const { return size_; }
  std::string_view view() const { return {bytes_.get(), size_}; }

  /// Makes room for `count` more bytes, and gives the place for them. resize() then takes them in.
  char *prepare(size_t count);
  /// Drops bytes from the end, or takes in prepared ones.
  void resize(size_t size);
  void append(std::string_view bytes);

private:
  /// From realloc(), which grows a large block without copying or touching it.
  std::unique_ptr<char, decltype(&std::free)> bytes_{nullptr, &std::free};
  size_t size_ = 0;
  size_t capacity_ = 0;
};

/// What messages call `path`: itself, or "standard input" for "-".
std::string inputName(std::string_view path);

/// The content of a file, or of standard input for "-", after decodeInput().
Expected<InputBuffer> readInput(const std::string &path, const Progress &progress = nullptr);

/// Undoes the ways in which files are saved: gunzips, drops a byte order mark, and turns UTF-16
/// that has one into UTF-8. Errors start with `name`.
Expected<InputBuffer> decodeInput(InputBuffer bytes, std::string_view name,
                                  const Progress &progress = nullptr);

/// Rewrites each escape of an unpaired surrogate in JSON text as that of U+FFFD. JavaScript strings
/// may hold them, and simdjson refuses them.
void replaceLoneSurrogates(InputBuffer &json);

} // namespace jsprof
