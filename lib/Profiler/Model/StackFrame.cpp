#include "Profiler/Model/StackFrame.h"

#include <array>
#include <utility>

namespace jsprof {
namespace {

constexpr std::array<std::pair<FunctionKind, std::string_view>, 4> kSpecialNames{{
    {FunctionKind::Idle, "(idle)"},
    {FunctionKind::Program, "(program)"},
    {FunctionKind::Collector, "(garbage collector)"},
    {FunctionKind::Truncated, "(truncated)"},
}};

} // namespace

State stateOf(FunctionKind kind) {
  switch (kind) {
  case FunctionKind::JavaScript:
  case FunctionKind::Eval:
  case FunctionKind::Wasm:
  case FunctionKind::Truncated:
    return State::JS;
  case FunctionKind::RegExp:
  case FunctionKind::Builtin:
  case FunctionKind::Host:
    return State::Native;
  case FunctionKind::Collector:
    return State::GC;
  case FunctionKind::Idle:
    return State::Idle;
  case FunctionKind::Pause:
  case FunctionKind::Program:
    break;
  }
  return State::Program;
}

std::string_view nameOf(State state) {
  constexpr std::array<std::string_view, 5> kNames{"js", "native", "gc", "idle", "program"};
  return kNames.at(static_cast<size_t>(state));
}

std::string_view specialName(FunctionKind kind) {
  for (const auto &[special, name] : kSpecialNames)
    if (special == kind)
      return name;
  return {};
}

std::optional<FunctionKind> specialKind(std::string_view name) {
  for (const auto &[kind, special] : kSpecialNames)
    if (special == name)
      return kind;
  return std::nullopt;
}

} // namespace jsprof
