// `stringbox`: a grid of characters, in which users' output formats lay out every deal.
#include <algorithm>

#include "tcl/session.hpp"

namespace redouble::tcl {
namespace {

constexpr i64 longest_side = 10'000;

// A character's bytes in UTF-8, the first lowest.
using Cell = u32;
using Grid = std::vector<std::vector<Cell>>;

bool is_continuation(char utf8_byte) { return (utf8_byte & 0xc0) == 0x80; }

// A rectangle of a grid that it shares with its subboxes.
class Box {
 public:
  Box(SharedSession session, std::shared_ptr<Grid> grid, i64 top, i64 left, i64 rows, i64 columns)
      : s_(std::move(session)),
        grid_(std::move(grid)),
        top_(top),
        left_(left),
        rows_(rows),
        columns_(columns) {
    clear();
  }

  Object* operator()(Words words) const {
    const Tcl& tcl = s_->tcl;
    if (words.empty()) return text(false);
    const std::string_view request = tcl.text(words[0]);
    if (request == "compact") return text(true);
    if (request == "rows") return tcl.of_integer(rows_);
    if (request == "columns") return tcl.of_integer(columns_);
    if (request == "write") {
      expect(words.size() == 4, "write row column text");
      const i64 row = tcl.integer(words[1]), column = tcl.integer(words[2]);
      write(row, column, tcl.text(words[3]));
    } else if (request == "clear") {
      clear();
    } else if (request == "subbox") {
      define_subbox(words.subspan(1));
    } else {
      throw CommandError("unknown subcommand " + tcl.quoted(words[0]) +
                         ": must be clear, columns, compact, rows, subbox or write");
    }
    return nullptr;
  }

 private:
  std::span<Cell> cells(i64 row) const {
    const auto whole = std::span((*grid_)[static_cast<std::size_t>(top_ + row)]);
    return whole.subspan(static_cast<std::size_t>(left_), static_cast<std::size_t>(columns_));
  }

  void clear() const {
    for (i64 row = 0; row < rows_; ++row) std::ranges::fill(cells(row), ' ');
  }

  CommandError outside(const char* what) const {
    return CommandError(std::string(what) + " is outside the box, which has " +
                        std::to_string(rows_) + " rows and " + std::to_string(columns_) +
                        " columns");
  }

  // What does not fit is cut off.
  void write(i64 row, i64 first_column, std::string_view text) const {
    if (row < 0 || row >= rows_ || first_column < 0 || first_column >= columns_) {
      throw outside("the place to write");
    }
    i64 column = first_column;
    for (std::size_t at = 0; at < text.size() && row < rows_;) {
      Cell cell = static_cast<u8>(text[at++]);
      for (u32 shift = 8; shift < 32 && at < text.size() && is_continuation(text[at]); shift += 8) {
        cell |= Cell{static_cast<u8>(text[at++])} << shift;
      }
      if (cell == '\n') {
        ++row;
        column = first_column;
      } else if (column < columns_) {
        cells(row)[static_cast<std::size_t>(column++)] = cell;
      }
    }
  }

  Object* text(bool trims_rows) const {
    std::string all;
    for (i64 row = 0; row < rows_; ++row) {
      std::span<Cell> line = cells(row);
      while (trims_rows && !line.empty() && line.back() == ' ') line = line.first(line.size() - 1);
      if (row) all += '\n';
      for (Cell cell : line) {
        for (; cell; cell >>= 8) all += static_cast<char>(cell & 0xff);
      }
    }
    return s_->tcl.of_text(all);
  }

  // A negative place counts from the far edge. So does a size of 0 or less.
  void define_subbox(Words words) const {
    const Tcl& tcl = s_->tcl;
    expect(words.size() == 3 || words.size() == 5, "subbox name row column ?rows columns?");
    const auto number = [&](std::size_t at) {
      return at < words.size()
                 ? std::clamp(tcl.integer(words[at]), -2 * longest_side, 2 * longest_side)
                 : 0;
    };
    const auto span = [&](std::size_t at, i64 whole) {
      const i64 start = number(at) + (number(at) < 0 ? whole : 0), asked = number(at + 2);
      const i64 size = asked > 0 ? asked : whole - start + asked;
      if (start < 0 || start >= whole || size <= 0) throw outside("the subbox");
      return std::pair(start, std::min(size, whole - start));
    };
    const auto [top, rows] = span(1, rows_);
    const auto [left, columns] = span(2, columns_);
    tcl.define(std::string(tcl.text(words[0])),
               Box(s_, grid_, top_ + top, left_ + left, rows, columns));
  }

  SharedSession s_;
  std::shared_ptr<Grid> grid_;
  i64 top_, left_, rows_, columns_;
};

}  // namespace

void define_string_boxes(const SharedSession& s) {
  s->tcl.define("stringbox", [s](Words words) {
    expect(words.size() == 3, "name rows columns");
    const i64 rows = s->tcl.integer(words[1]), columns = s->tcl.integer(words[2]);
    if (std::min(rows, columns) < 1 || std::max(rows, columns) > longest_side) {
      throw CommandError("a stringbox has 1 to 10000 rows, and as many columns");
    }
    const auto grid =
        std::make_shared<Grid>(rows, std::vector<Cell>(static_cast<std::size_t>(columns)));
    s->tcl.define(std::string(s->tcl.text(words[0])), Box(s, grid, 0, 0, rows, columns));
    return nullptr;
  });
}

}  // namespace redouble::tcl
