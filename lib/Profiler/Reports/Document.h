#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace jsprof::reports {

enum class Style : uint8_t {
  Plain,
  Faint,
  Strong,
  App,
  Dependency,
  Runtime,
  Native,
  Collector,
  Worse,
  Better
};

/// Holds text as the profile has it. Each format escapes it in its own way.
struct Cell {
  std::string text;
  Style style = Style::Plain;
};

struct Column {
  enum class Kind : uint8_t {
    /// Aligned right, and never cut.
    Number,
    /// Words of jsprof's own, never cut.
    Word,
    /// From the profile. It loses its end if there is no room.
    Code,
    /// From the profile. It loses its start if there is no room.
    Path
  };

  std::string title;
  Kind kind = Kind::Number;
};

using Row = std::vector<Cell>;

/// A heading, a table and sentences, in that order. Each may be empty.
struct Section {
  std::string heading;
  /// Follows the heading, more quietly.
  std::string detail = {};
  std::vector<Column> columns = {};
  std::vector<Row> rows = {};
  std::vector<Cell> notes = {};
};

/// A report for people, before it becomes text or Markdown. The first heading is its title.
using Document = std::vector<Section>;

/// `width` is that of the terminal, or 0 for no limit.
std::string toText(const Document &document, bool colour, size_t width);
std::string toMarkdown(const Document &document);

} // namespace jsprof::reports
