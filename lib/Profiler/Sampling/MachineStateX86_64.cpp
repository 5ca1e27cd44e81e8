// SIGNAL CONTEXT: no lock, no allocation, no waiting.

#include "Profiler/Sampling/MachineState.h"

#include <cstring>

#include <ucontext.h>

namespace jsprof {
namespace {

constexpr std::array kDwarfNumbers{3, 6, 12, 13, 14, 15};
constexpr std::array kContextSlots{REG_RBX, REG_RBP, REG_R12, REG_R13, REG_R14, REG_R15};

} // namespace

MachineState MachineState::ofSignal(const void *context) noexcept {
  const auto &registers = static_cast<const ucontext_t *>(context)->uc_mcontext.gregs;
  MachineState state{.pc = static_cast<uintptr_t>(registers[REG_RIP]),
                     .sp = static_cast<uintptr_t>(registers[REG_RSP])};
  for (size_t i = 0; i < kContextSlots.size(); ++i)
    state.preserved[i] = static_cast<uintptr_t>(registers[kContextSlots[i]]);
  return state;
}

std::span<const int> MachineState::preservedRegisters() noexcept { return kDwarfNumbers; }

std::span<const uintptr_t> MachineState::saveArea(const uintptr_t *returnAddress) noexcept {
  // A prologue pushes them right after the call has pushed the return address.
  return {returnAddress - kDwarfNumbers.size(), kDwarfNumbers.size()};
}

uintptr_t MachineState::calleeBefore(uintptr_t pc) noexcept {
  constexpr uint8_t kCall = 0xE8;
  int32_t distance = 0;
  const auto *operand = reinterpret_cast<const uint8_t *>(pc) - sizeof distance;
  std::memcpy(&distance, operand, sizeof distance);
  return operand[-1] == kCall ? pc + distance : 0;
}

} // namespace jsprof
