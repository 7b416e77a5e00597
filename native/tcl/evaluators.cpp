// Commands that remember what a procedure gave for each holding, or for each shape.
#include <algorithm>

#include "tcl/session.hpp"

namespace redouble::tcl {
namespace {

// How the results for several suits are put together.
enum class ResultType { integer, real, boolean, text };

ResultType result_type_named(std::string_view name) {
  if (name == "-double") return ResultType::real;
  if (name == "-boolean") return ResultType::boolean;
  return name == "-string" ? ResultType::text : ResultType::integer;
}

// As in bridge/parameters.py. Anything below these is a rank.
constexpr i64 length_parameter = 13, text_parameter = 14;

// Gives an evaluator's procedure, and then what it has worked out so far.
constexpr std::string_view state_request = "redouble::state";

// A command that calls its procedure once for all holdings that look alike to it.
class HoldingEvaluator {
 public:
  // The words are its name, kind, procedure, parameters' meanings, and the ranks that matter.
  HoldingEvaluator(SharedSession session, Words words)
      : s_(std::move(session)),
        name_(s_->tcl, words[0]),
        procedure_(s_->tcl, words[2]),
        result_type_(result_type_named(s_->tcl.text(words[1]))),
        ranks_(static_cast<u32>(s_->tcl.integer(words[4])) % holdings) {
    for (Object* parameter : s_->tcl.elements(words[3]))
      parameters_.push_back(s_->tcl.integer(parameter));
    counts_spots_ = std::ranges::any_of(
        parameters_, [](i64 parameter) { return parameter >= length_parameter; });
  }

  Object* operator()(Words words) {
    Session& s = *s_;
    if (const auto hand = s.take_hand(words)) return of_hand(*hand, words);
    const std::string_view request = words.empty() ? "" : s.tcl.text(words[0]);
    if (request == "holding") {
      if (words.size() == 2) return of_holding(s.notation.holding(words[1]).cards);
      std::vector<Object*> results;
      for (Object* word : words.subspan(1))
        results.push_back(of_holding(s.notation.holding(word).cards));
      return together(results);
    }
    if (request == state_request) return state();
    if (request == "dump") {
      return s.delegate("dump_holdings",
                        {{name_, s.tcl.of_integer(ranks_), s.tcl.of_integer(counts_spots_)}});
    }
    expect(!words.empty() && request != "hand", "seat ?suit ...?");
    throw CommandError(s.tcl.quoted(words[0]) + " is not a seat: " + s.tcl.quoted(name_) +
                       " takes north, east, south, west, hand {...} or holding ...");
  }

 private:
  Object* of_hand(const Holdings& hand, Words named) {
    expect(named.size() <= 4, "seat ?suit ...?");
    const auto [suits, count] = s_->notation.suit_order(named);
    std::array<Object*, 4> results;
    for (std::size_t at = 0; at < count; ++at) results[at] = of_holding(hand[suits[at]].cards);
    if (count == 1) return results[0];
    if (result_type_ != ResultType::boolean) return together({results.data(), count});
    std::size_t true_count = 0;
    for (std::size_t at = 0; at < count; ++at) {
      if (s_->tcl.truth(results[at])) results[true_count++] = s_->notation.of_suit(suits[at]);
    }
    return s_->tcl.of_list({results.data(), true_count});
  }

  Object* together(Words results) const {
    const Tcl& tcl = s_->tcl;
    if (result_type_ == ResultType::real) {
      double sum = 0;
      for (Object* result : results) sum += tcl.real(result);
      return tcl.of_real(sum);
    }
    if (result_type_ != ResultType::integer) return tcl.of_list(results);
    i64 sum = 0;
    for (Object* result : results) {
      const auto number = tcl.integer_if_any(result);
      if (!number || *number > largest_part || *number < -largest_part) {
        throw CommandError(tcl.quoted(name_) + " gave " + tcl.quoted(result) +
                           " for a suit, which it cannot add up as an integer. For other results, "
                           "declare it -double, -boolean or -string");
      }
      sum += *number;
    }
    return s_->notation.of_integer(sum);
  }

  Object* of_holding(u32 cards) {
    if (!numbers_[cards]) {
      const Holding alike = lowest_alike(cards);
      if (!numbers_[alike.cards]) {
        ObjectRef result = evaluated(alike);
        // The procedure may have asked for this very holding.
        if (!numbers_[alike.cards]) {
          cases_.emplace_back(alike.cards, std::move(result));
          numbers_[alike.cards] = static_cast<u16>(cases_.size());
        }
      }
      numbers_[cards] = numbers_[alike.cards];
    }
    return cases_[numbers_[cards] - 1u].second;
  }

  Object* state() const {
    std::vector<Object*> words{procedure_};
    for (const auto& known : cases_) words.push_back(s_->notation.of_integer(known.first));
    return s_->tcl.of_list(words);
  }

  // The lowest holding that looks the same to the procedure, as in bridge/functions.py.
  Holding lowest_alike(u32 cards) const {
    const u32 spots = counts_spots_ ? Holding{cards & ~ranks_}.length() : 0;
    const u32 fillers = PortableBits::deposit_in_suit((1u << spots) - 1, ~ranks_ % holdings);
    return {(cards & ranks_) | fillers, spots};
  }

  ObjectRef evaluated(Holding holding) const {
    Session& s = *s_;
    std::vector<Object*> arguments;
    for (const i64 parameter : parameters_) {
      if (parameter == text_parameter) {
        arguments.push_back(s.notation.of_holding(holding));
      } else {
        const u32 value = parameter == length_parameter
                              ? holding.length()
                              : holding.cards >> (parameter & (suit_bits - 1)) & 1;
        arguments.push_back(s.notation.of_integer(value));
      }
    }
    return {s.tcl, s.tcl.invoke({procedure_}, arguments)};
  }

  static constexpr i64 largest_part = i64{1} << 52;
  SharedSession s_;
  ObjectRef name_, procedure_;
  ResultType result_type_;
  u32 ranks_;
  bool counts_spots_;
  std::vector<i64> parameters_;
  std::vector<std::pair<u32, ObjectRef>> cases_;
  // For each holding its case, counting from 1, or 0 if it has not come up.
  std::vector<u16> numbers_ = std::vector<u16>(holdings);
};

// A command that calls its procedure once for each shape.
class ShapeEvaluator {
 public:
  // The words are its name, kind and procedure.
  ShapeEvaluator(SharedSession session, Words words)
      : s_(std::move(session)),
        name_(s_->tcl, words[0]),
        kind_(s_->tcl, words[1]),
        procedure_(s_->tcl, words[2]) {}

  Object* operator()(Words words) {
    Session& s = *s_;
    if (const auto hand = s.take_hand(words)) {
      // Deal lets a class be asked of a seat's suit, and ignores the suit.
      expect(words.empty() || s.tcl.text(kind_) == "class", "seat");
      return results()[shape_code<PortableBits>(hand_of(*hand))];
    }
    expect(!words.empty(), "seat");
    const std::string_view request = s.tcl.text(words[0]);
    if (request == state_request) {
      return s.tcl.of_list({{procedure_, s.notation.of_integer(!by_code_.empty())}});
    }
    if (request == "eval") return of_lengths(words.subspan(1));
    if (request == "shape" && words.size() == 2) return of_lengths(s.tcl.elements(words[1]));
    return s.delegate("shape_request", {{name_, kind_, in_order()}}, words);
  }

 private:
  Object* of_lengths(Words lengths) {
    const Tcl& tcl = s_->tcl;
    i64 code = 0, size = 0;
    bool is_shape = lengths.size() == 4;
    for (std::size_t suit = 0; is_shape && suit < 4; ++suit) {
      const i64 length = tcl.integer(lengths[suit]);
      if (!(is_shape = length >= 0 && length <= ranks)) break;
      size += length;
      if (suit < 3) code = code * shape_base + length;
    }
    if (!is_shape || size != ranks) {
      throw CommandError(tcl.quoted(ObjectRef(tcl, tcl.of_list(lengths))) +
                         " is not a shape: that is four lengths that add up to 13");
    }
    return results()[static_cast<std::size_t>(code)];
  }

  Object* in_order() {
    std::vector<Object*> all;
    for (const ObjectRef& result : results()) {
      if (result) all.push_back(result);
    }
    return s_->tcl.of_list(all);
  }

  // All at the first use, so that they see the script's variables at one moment.
  const std::vector<ObjectRef>& results() {
    if (!by_code_.empty()) return by_code_;
    const Session& s = *s_;
    std::vector<ObjectRef> by_code(shape_codes);
    for (u32 code = 0; code < shape_codes; ++code) {
      const auto [spades, hearts, diamonds] = lengths_in_code(code);
      const i64 clubs = i64{ranks} - spades - hearts - diamonds;
      if (clubs < 0) continue;
      const auto number = [&](i64 length) { return s.notation.of_integer(length); };
      by_code[code] = {s.tcl, s.tcl.invoke({procedure_, number(spades), number(hearts),
                                            number(diamonds), number(clubs)})};
    }
    return by_code_ = std::move(by_code);
  }

  SharedSession s_;
  ObjectRef name_, kind_, procedure_;
  std::vector<ObjectRef> by_code_;
};

}  // namespace

// The last word of each is the new command's role.
void define_evaluators(const SharedSession& s) {
  s->tcl.define("::redouble::holding_evaluator", [s](Words words) {
    expect(words.size() == 6, "name kind procedure sights ranks role");
    s->tcl.define(std::string(s->tcl.text(words[0])), HoldingEvaluator(s, words),
                  std::string(s->tcl.text(words[5])));
    return nullptr;
  });
  s->tcl.define("::redouble::shape_evaluator", [s](Words words) {
    expect(words.size() == 4, "name kind procedure role");
    s->tcl.define(std::string(s->tcl.text(words[0])), ShapeEvaluator(s, words),
                  std::string(s->tcl.text(words[3])));
    return nullptr;
  });
}

}  // namespace redouble::tcl
