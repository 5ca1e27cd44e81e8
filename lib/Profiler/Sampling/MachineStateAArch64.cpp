// SIGNAL CONTEXT: no lock, no allocation, no waiting.

#include "Profiler/Sampling/MachineState.h"

#include <ucontext.h>

namespace jsprof {
namespace {

/// x19 to x28. A register's DWARF number is its own.
constexpr std::array kDwarfNumbers{19, 20, 21, 22, 23, 24, 25, 26, 27, 28};

} // namespace

MachineState MachineState::ofSignal(const void *context) noexcept {
  const mcontext_t &registers = static_cast<const ucontext_t *>(context)->uc_mcontext;
  MachineState state{.pc = registers.pc, .sp = registers.sp};
  for (size_t i = 0; i < kDwarfNumbers.size(); ++i)
    state.preserved[i] = registers.regs[kDwarfNumbers[i]];
  return state;
}

std::span<const int> MachineState::preservedRegisters() noexcept { return kDwarfNumbers; }

std::span<const uintptr_t> MachineState::saveArea(const uintptr_t *returnAddress) noexcept {
  // A prologue stores them above the pair of the frame pointer and the link register.
  return {returnAddress + 1, kDwarfNumbers.size()};
}

uintptr_t MachineState::calleeBefore(uintptr_t pc) noexcept {
  // `bl` is six bits of opcode, and a signed distance in instructions.
  constexpr uint32_t kBranchWithLink = 0b100101;
  const uint32_t *call = reinterpret_cast<const uint32_t *>(pc) - 1;
  const int32_t distance = static_cast<int32_t>(*call << 6) >> 6;
  return *call >> 26 == kBranchWithLink ? reinterpret_cast<uintptr_t>(call + distance) : 0;
}

} // namespace jsprof
