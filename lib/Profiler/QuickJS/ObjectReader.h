#pragma once

#include "Internals.h"

#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace jsprof::quickjs {

/// Reads the strings and properties of live objects without calling the engine. Safe in a signal
/// handler.
///
/// A live object's property arrays, and the table of atoms, move when they grow. A reader that has
/// stopped the runtime's thread at an arbitrary instruction, or runs beside it, may therefore
/// follow a pointer that has just gone stale. Such a reader is `Wary`: it reads through the kernel,
/// which cannot fault, and afterwards checks that what led it there has not changed. A read that
/// fails gives nothing, and succeeds a moment later.
class ObjectReader {
public:
  enum Mode { Owner, Wary };

  /// Longer strings are cut.
  static constexpr size_t kMaxCharacters = 4096;
  /// Room for any string, as WTF-8.
  static constexpr size_t kMaxBytes = 3 * kMaxCharacters;
  using Buffer = std::span<char, kMaxBytes>;
  using Text = std::optional<std::string_view>;

  /// An own property. `value` means something only when isData().
  struct Property {
    JSAtom key;
    uint32_t flags;
    JSValue value;

    bool isData() const { return key != JS_ATOM_NULL && (flags & JS_PROP_TMASK) == JS_PROP_NORMAL; }
  };

  ObjectReader(const JSRuntime *runtime, Mode mode) : runtime_(runtime), mode_(mode) {}

  /// Fills `properties` from the object's `first` on, and gives how many there were.
  std::optional<size_t> properties(const void *object, size_t first,
                                   std::span<Property> properties) const noexcept;
  /// The string in `property`, which properties() found at `index`.
  Text stringIn(const void *object, size_t index, const Property &property,
                Buffer buffer) const noexcept;
  /// Empty for a symbol.
  Text atom(JSAtom atom, Buffer buffer) const noexcept;
  /// The object's own `name`. Empty unless that is a string.
  Text nameOf(const void *object, Buffer buffer) const noexcept;

  /// Copies memory that a live object pointed to a moment ago.
  bool read(void *to, const void *from, size_t size) const noexcept;

  /// The most properties that one call of properties() gives.
  static constexpr size_t kBatch = 8;

private:
  class Encoder;

  bool appendFlat(const void *string, Encoder &encoder) const noexcept;
  bool append(JSValue string, Encoder &encoder) const noexcept;

  const JSRuntime *runtime_;
  Mode mode_;
};

inline bool isString(JSValueConst value) {
  return JS_VALUE_GET_TAG(value) == JS_TAG_STRING || JS_VALUE_GET_TAG(value) == JS_TAG_STRING_ROPE;
}

} // namespace jsprof::quickjs
