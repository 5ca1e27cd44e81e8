#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

namespace jsprof {

enum class StringId : uint32_t { Empty };
enum class FunctionId : uint32_t {};
enum class FrameId : uint32_t {};
/// `Root` is the empty stack. A stack's id is greater than its parent's, so one pass over the ids
/// visits parents first and nothing needs to recurse.
enum class StackId : uint32_t { Root };

/// A place in a script. Lines and columns count from 1, and 0 means unknown.
struct Position {
  static constexpr uint32_t kNoAddress = UINT32_MAX;

  uint32_t line = 0;
  uint32_t column = 0;
  /// The virtual address in Hermes bytecode, for frames that have no line.
  uint32_t address = kNoAddress;

  constexpr bool isAddress() const { return line == 0 && address != kNoAddress; }
  auto operator<=>(const Position &) const = default;
};

enum class FunctionKind : uint32_t {
  JavaScript,
  Eval,
  RegExp,
  Wasm,
  /// Native code that is part of the engine.
  Builtin,
  /// Native code that the embedder supplied.
  Host,
  Collector,
  /// A pause that the host named, such as a debugger's.
  Pause,
  Idle,
  /// The thread was busy, with no JavaScript frame.
  Program,
  /// Stands at the root for the frames beyond the profiler's depth limit.
  Truncated,
};

/// What a thread was doing, as told by the leaf of its stack.
enum class State : uint8_t { JS, Native, GC, Idle, Program };

/// What a function is called and where it starts. An anonymous function has an empty name.
struct Definition {
  StringId name = StringId::Empty;
  StringId script = StringId::Empty;
  Position position = {};

  bool operator==(const Definition &) const = default;
};

/// What a source map has said about a function.
enum class Mapping : uint32_t {
  None,
  Mapped,
  /// Mapped to a source on the map's ignore list, which marks third-party code.
  Ignored,
};

struct Function {
  Definition definition = {};
  FunctionKind kind = FunctionKind::JavaScript;
  Mapping mapping = Mapping::None;
  /// The definition before mapping, so that a second map starts from the same place as the first.
  Definition generated = {};

  bool operator==(const Function &) const = default;
};

/// A function, and the position executing in it: for a caller, its call site.
struct StackFrame {
  FunctionId function = {};
  Position position = {};
  /// The position before mapping. Set only when the function is mapped.
  Position generated = {};

  bool operator==(const StackFrame &) const = default;
};

/// A stack is its leaf frame and the stack of its callers.
struct StackNode {
  StackId parent = StackId::Root;
  FrameId frame = {};

  bool operator==(const StackNode &) const = default;
};

inline constexpr std::string_view kRootName = "(root)";

State stateOf(FunctionKind kind);
/// `js`, `native`, `gc`, `idle` or `program`.
std::string_view nameOf(State state);

/// `(idle)`, `(program)`, `(garbage collector)` or `(truncated)`; empty for other kinds.
std::string_view specialName(FunctionKind kind);
/// The kind that specialName() calls `name`, if any.
std::optional<FunctionKind> specialKind(std::string_view name);

} // namespace jsprof
