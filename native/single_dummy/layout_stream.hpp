// The layouts that declarer weighs when he chooses a card in a playout.
#pragma once

#include "single_dummy/course.hpp"

namespace redouble::single_dummy {

// What declarer believes as the line starts. A layout's weight is the product of those of West's
// four holdings as dealt, and that of his points.
struct Prior {
  static constexpr u32 most_points = 40;

  // By suit, then holding.
  std::vector<double> by_holding;
  std::vector<double> by_points;
};

// An endless, evenly spread sample of the layouts that fit a course. It depends on the seed alone.
class LayoutStream {
 public:
  // The prior allows for all that happened before `start`.
  LayoutStream(const Prior& prior, const Course& start, const Course& course, u64 seed);

  Layout next();

 private:
  // One of West's holdings in a suit. Each `end` is the sum of the weights up to it.
  struct Holding {
    Cards cards;
    u32 points;
    u64 end;
  };
  struct Shape {
    std::array<u8, 4> lengths;
    u64 end;
  };

  void list_holdings(u32 suit, const Course& start, const Course& course);
  void list_shapes(u32 size);
  u64 fraction(u32 axis, u64 whole) const;
  std::pair<Cards, double> draw();

  const Prior& prior_;
  // By suit and length.
  std::array<std::array<std::vector<Holding>, ranks + 1>, 4> holdings_;
  std::vector<Shape> shapes_;
  u64 seed_, count_ = 0;
  // Hands whose points weigh less than this are thinned out.
  double level_ = 0;
};

}  // namespace redouble::single_dummy
