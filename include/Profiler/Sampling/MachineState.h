#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace jsprof {

/// The registers of an interrupted thread. One file for each CPU implements this.
struct MachineState {
  uintptr_t pc = 0;
  uintptr_t sp = 0;
  /// The registers that calls preserve, in the order of preservedRegisters().
  std::array<uintptr_t, 12> preserved = {};

  /// Reads the `ucontext_t` that a signal handler is given. Safe in a signal handler.
  static MachineState ofSignal(const void *context) noexcept;

  /// The DWARF numbers of the registers that calls preserve.
  static std::span<const int> preservedRegisters() noexcept;

  /// The words among which a function has saved those registers, if it saved any, given where it
  /// keeps its return address. Safe in a signal handler.
  static std::span<const uintptr_t> saveArea(const uintptr_t *returnAddress) noexcept;

  /// The target of the direct call that returns to `pc`. After any other call, 0 or nonsense.
  static uintptr_t calleeBefore(uintptr_t pc) noexcept;
};

} // namespace jsprof
