#pragma once

#include "ObjectReader.h"
#include "Profiler/Model/StackFrame.h"

#include <memory>

/// What the forks of QuickJS do differently, beyond the names of fields, which are in Layout.txt.
/// Each has a file in Forks/ that implements this, and wraps the entry points that it alone has.
namespace jsprof::quickjs::fork {

/// An id that no class of the host's has, in any runtime.
JSClassID newClassId();

/// An ArrayBuffer over memory that `owner` keeps alive.
JSValue newBufferOver(JSContext *context, std::span<uint8_t> bytes, std::shared_ptr<void> owner);

/// A function that calls `callback`, of any kind that the fork has besides C functions and C
/// closures with data. Undefined if there is none.
JSValue newOtherCallable(JSContext *context, JSCFunction *callback);

/// \name Safe in a signal handler
/// @{
/// Where a flat string's characters are, given a copy of its header; null if that cannot be read.
const std::byte *charactersOf(const void *string, const void *header,
                              const ObjectReader &reader) noexcept;

/// False for stripped bytecode, whose script and positions must not be read.
bool hasDebugInfo(const void *bytecode) noexcept;

/// Where a function is defined. Nothing if its table of positions begins by saying so.
std::optional<Position> definitionOf(const void *bytecode) noexcept;
/// @}

} // namespace jsprof::quickjs::fork
