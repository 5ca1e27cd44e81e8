#pragma once

#include "Build.h"
#include "ObjectReader.h"
#include "PositionTable.h"
#include "Profiler/Sampling/Engine.h"

#include <map>

namespace jsprof::quickjs {

/// Numbers the functions that samples meet, and keeps a copy of what names and locates each.
///
/// Invariant: a function is copied during the first walk that meets it, while its frame keeps it
/// alive. So nothing is ever read from a function that may have been freed, whoever ends the
/// recording and whatever the runtime's thread is doing then.
///
/// A bytecode function's number is kept in the padding of its own structure. QuickJS zeroes that on
/// allocation and never reads it, so a new function at an old address starts without a number, and
/// making or freeing a closure needs no hook. Native functions have no zeroed padding: they are
/// cached by address, and their finalizers call forget().
class FunctionTable {
public:
  static constexpr uint32_t kUnreadable = 0;

  FunctionTable(const JSRuntime *runtime, const Build &build);
  ~FunctionTable();
  FunctionTable(const FunctionTable &) = delete;
  FunctionTable &operator=(const FunctionTable &) = delete;

  /// \name Safe in a signal handler. These give kUnreadable when the copy cannot be made just now.
  /// @{
  uint32_t numberOfBytecode(const void *function, const void *bytecode) noexcept {
    const uint32_t number = load<uint16_t>(bytecode, kBytecodePadding);
    // A number from before makeRoom(), or from an earlier attachment, has another owner now.
    if (number != 0 && number < count_ && storage_->entries[number].bytecode == bytecode) [[likely]]
      return number;
    return addBytecode(function, bytecode);
  }
  uint32_t numberOfNative(const void *function) noexcept;
  /// @}

  /// Called on the runtime's thread, as a native function is freed.
  void forget(const void *function) {
    std::atomic<const void *> &cached = nativeFunctions_[cacheSlot(function)];
    if (cached.load(std::memory_order_relaxed) == function)
      cached.store(nullptr, std::memory_order_relaxed);
  }

  /// As Engine's.
  FunctionDescription describe(uint32_t number) const;
  Position locate(RawFrame frame);
  bool makeRoom();

private:
  /// Emptied when half full, which leaves room for a stack of nothing but new functions.
  static constexpr size_t kMaxEntries = 1 << 16;
  static constexpr size_t kMaxText = 16 << 20;
  /// A prime, since objects of one size come at regular strides.
  static constexpr size_t kNativeCacheSlots = 2039;

  struct Extent {
    uint32_t start;
    uint32_t size;
  };
  struct Entry {
    const void *bytecode;
    FunctionKind kind;
    Extent name;
    Extent script;
    Extent positions;
    /// As fork::definitionOf().
    std::optional<Position> definition;
    /// Whether `positions` is whole.
    bool locates;
    bool allowsSuper;
  };
  /// Address space, of which only the part in use is ever touched.
  struct Storage {
    std::array<Entry, kMaxEntries> entries;
    std::array<char, kMaxText> text;
  };

  static size_t cacheSlot(const void *function) {
    return reinterpret_cast<uintptr_t>(function) / 16 % kNativeCacheSlots;
  }

  uint32_t addBytecode(const void *function, const void *bytecode) noexcept;
  uint32_t addNative(const void *function) noexcept;
  bool hasRoom() const noexcept;
  ObjectReader::Buffer freeText() noexcept;
  bool keep(ObjectReader::Text text, Extent &extent) noexcept;

  std::string_view textAt(Extent extent) const {
    return {&storage_->text[extent.start], extent.size};
  }
  PositionReader positionsOf(const Entry &entry) const;

  const Build &build_;
  const ObjectReader reader_;
  Storage *storage_;
  uint32_t count_ = 1;
  uint32_t textSize_ = 0;
  std::array<std::atomic<const void *>, kNativeCacheSlots> nativeFunctions_{};
  std::array<uint16_t, kNativeCacheSlots> nativeNumbers_{};
  std::map<uint32_t, PositionIndex> longTables_;
};

} // namespace jsprof::quickjs
