// The sums behind `sdev` and `correlation`. What is worked out from them is in statistics.tcl.
#include <algorithm>

#include "tcl/session.hpp"

namespace redouble::tcl {
namespace {

// A command that keeps running sums, for points of one value, or of two.
class Sums {
 public:
  Sums(SharedSession session, std::size_t width) : s_(std::move(session)), width_(width) {}

  Object* operator()(Words words) {
    const Tcl& tcl = s_->tcl;
    expect(!words.empty(), "subcommand ?argument ...?");
    const std::string_view request = tcl.text(words[0]);
    if (request == "count" && words.size() == 1) return tcl.of_integer(count_);
    if (request == "add") return add(1, words.subspan(1));
    if (request == "addw") {
      expect(words.size() > 1, "addw weight value ?value ...?");
      return add(tcl.real(words[1]), words.subspan(2));
    }
    std::vector<Object*> sums{tcl.of_integer(count_)};
    for (const double sum : {weight_, x_, xx_, y_, yy_, xy_, least_, most_}) {
      sums.push_back(tcl.of_real(sum));
    }
    return s_->delegate(width_ == 1 ? "sdev_request" : "correlation_request", {{tcl.of_list(sums)}},
                        words);
  }

 private:
  Object* add(double weight, Words values) {
    const Tcl& tcl = s_->tcl;
    expect(!values.empty() && values.size() % width_ == 0,
           width_ == 1 ? "add value ?value ...?" : "add x y ?x y ...?");
    if (weight < 0) throw CommandError("a weight cannot be negative");
    for (; !values.empty(); values = values.subspan(width_)) {
      const double x = tcl.real(values[0]), y = tcl.real(values[width_ - 1]);
      least_ = count_ ? std::min(least_, x) : x;
      most_ = count_ ? std::max(most_, x) : x;
      ++count_;
      weight_ += weight;
      x_ += weight * x;
      y_ += weight * y;
      xx_ += weight * x * x;
      yy_ += weight * y * y;
      xy_ += weight * x * y;
    }
    return nullptr;
  }

  SharedSession s_;
  std::size_t width_;
  i64 count_ = 0;
  double weight_ = 0, x_ = 0, xx_ = 0, y_ = 0, yy_ = 0, xy_ = 0, least_ = 0, most_ = 0;
};

}  // namespace

void define_statistics(const SharedSession& s) {
  for (const auto& [name, values] : {std::pair{"sdev", 1u}, {"correlation", 2u}}) {
    s->tcl.define(name, [s, width = values](Words words) {
      expect(!words.empty(), "name");
      s->tcl.define(std::string(s->tcl.text(words[0])), Sums(s, width));
      return nullptr;
    });
  }
}

}  // namespace redouble::tcl
