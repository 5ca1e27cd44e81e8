#include "PositionTable.h"

#include <algorithm>

namespace jsprof::quickjs {
namespace {

// A row is a byte that packs small steps of offset and line, or 0 and then both as numbers; the
// step of the column follows. These are macros in quickjs.c, so the DWARF does not have them;
// calibration checks the result.
constexpr uint32_t kLineSteps = 5;
constexpr uint32_t kLineStepBias = 1;

} // namespace

PositionReader::PositionReader(std::span<const uint8_t> table, Position definition)
    : rest_(table), row_{.line = definition.line, .column = definition.column} {
  if (row_.line != 0 || rest_.empty())
    return;
  row_.line = takeUnsigned() + 1;
  row_.column = takeUnsigned() + 1;
}

uint32_t PositionReader::takeUnsigned() {
  uint32_t number = 0;
  for (int shift = 0; shift < 32 && !rest_.empty(); shift += 7) {
    const uint8_t byte = rest_.front();
    rest_ = rest_.subspan(1);
    number |= static_cast<uint32_t>(byte & 0x7f) << shift;
    if (byte < 0x80)
      break;
  }
  return number;
}

uint32_t PositionReader::takeSigned() {
  const uint32_t zigzag = takeUnsigned();
  return zigzag >> 1 ^ -(zigzag & 1);
}

bool PositionReader::next() {
  if (rest_.empty())
    return false;
  const uint32_t packed = rest_.front();
  rest_ = rest_.subspan(1);
  row_.offset += packed == 0 ? takeUnsigned() : (packed - 1) / kLineSteps;
  row_.line += packed == 0 ? takeSigned() : (packed - 1) % kLineSteps - kLineStepBias;
  row_.column += takeSigned();
  return true;
}

Position findPosition(PositionReader reader, uint32_t offset) {
  Position position = reader.row().position();
  while (reader.next() && reader.row().offset <= offset)
    position = reader.row().position();
  return position;
}

PositionIndex::PositionIndex(PositionReader reader) {
  constexpr size_t kRowsPerCheckpoint = 128;
  size_t row = 0;
  do {
    if (row++ % kRowsPerCheckpoint == 0)
      checkpoints_.push_back(reader);
  } while (reader.next());
}

Position PositionIndex::find(uint32_t offset) const {
  const auto after = std::partition_point(
      checkpoints_.begin(), checkpoints_.end(),
      [&](const PositionReader &reader) { return reader.row().offset <= offset; });
  return findPosition(*(after - 1), offset);
}

} // namespace jsprof::quickjs
