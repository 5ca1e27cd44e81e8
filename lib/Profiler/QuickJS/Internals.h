#pragma once

#include <quickjs.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

/// Access to QuickJS's private structures, through the layout that the build reads from its DWARF.
/// Everything here is safe in a signal handler.
namespace jsprof::quickjs {

static_assert(std::endian::native == std::endian::little);

/// A member of a structure: `width` bits, starting `shift` bits into the byte at `offset`.
struct Field {
  size_t offset;
  unsigned shift;
  unsigned width;

  constexpr bool exists() const { return offset != 0 || width != 0; }
};

#include "Layout.inc"

inline const std::byte *addressOf(const void *structure, Field field) {
  return static_cast<const std::byte *>(structure) + field.offset;
}

template <typename T = const void *> T load(const void *structure, Field field) {
  T value;
  std::memcpy(&value, addressOf(structure, field), sizeof(T)); // NOLINT(bugprone-sizeof-expression)
  return value;
}

template <typename T> void store(const void *structure, Field field, T value) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression)
  std::memcpy(const_cast<std::byte *>(addressOf(structure, field)), &value, sizeof(T));
}

/// An unsigned member of up to 32 bits, whether a bit field or not.
[[gnu::always_inline]] inline uint32_t number(const void *structure, Field field) {
  uint64_t bits = 0;
  std::memcpy(&bits, addressOf(structure, field), (field.shift + field.width + 7) / 8);
  return static_cast<uint32_t>(bits >> field.shift & ((uint64_t{1} << field.width) - 1));
}

/// Sets a member of one bit, and gives what it was.
inline bool exchangeFlag(const void *structure, Field field, bool flag) {
  const auto byte = load<uint8_t>(structure, field);
  const unsigned bit = 1U << field.shift;
  store(structure, field, static_cast<uint8_t>(flag ? byte | bit : byte & ~bit));
  return (byte & bit) != 0;
}

inline const void *objectOf(JSValueConst value) { return JS_VALUE_GET_PTR(value); }
inline const void *objectOrNull(JSValueConst value) {
  return JS_IsObject(value) ? objectOf(value) : nullptr;
}
inline JSValue valueOf(const void *object) {
  return JS_MKPTR(JS_TAG_OBJECT, const_cast<void *>(object));
}
inline JSRuntime *runtimeOf(JSContext *context) {
  return load<JSRuntime *>(context, kContextRuntime);
}

inline uint32_t classOf(const void *object) { return number(object, kObjectClass); }
inline bool hasClass(JSValueConst value, uint32_t classId) {
  return JS_IsObject(value) && classOf(objectOf(value)) == classId;
}
inline bool hasBytecode(const void *function) {
  const uint32_t id = classOf(function);
  return id == kBytecodeFunctionClass || id == kGeneratorFunctionClass ||
         id == kAsyncFunctionClass || id == kAsyncGeneratorFunctionClass;
}

/// A runtime's entry for a class. It moves when a class is added.
inline const void *classEntry(const JSRuntime *runtime, uint32_t classId) {
  return load<const std::byte *>(runtime, kRuntimeClasses) + classId * kClassSize;
}

inline const void *topFrame(const JSRuntime *runtime) { return load(runtime, kRuntimeFrame); }
inline const void *functionIn(const void *frame) {
  return objectOf(load<JSValue>(frame, kFrameFunction));
}

/// Whether a frame is that of the top level of a module or a script.
inline bool runsTopLevel(const void *frame) {
  const void *function = functionIn(frame);
  return hasBytecode(function) &&
         load<JSAtom>(load(function, kObjectBytecode), kBytecodeName) == kTopLevelAtom;
}

/// The structure at one end of a list whose members are linked through `link`; null if it is empty.
inline const void *endOfList(const void *list, Field end, Field link) {
  const auto *node = load<const std::byte *>(list, end);
  return node == list || node == nullptr ? nullptr : node - link.offset;
}

} // namespace jsprof::quickjs
