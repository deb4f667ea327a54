#include "lyco/onnx/fruit.h"

#include "lyco/detect/candidates.h"
#include "lyco/onnx/network.h"

// Not every runtime copes with empty tensors, so each step but the last keeps one fruit at least.
// Points are (x, y) along the last axis.

namespace lyco::exported {
namespace {

/// A logit for where a mask cannot be.
constexpr double kNever = -20;

Value top_left(const Value& boxes) { return boxes.slice(-1, 0, 2); }
Value bottom_right(const Value& boxes) { return boxes.slice(-1, 2, 4); }
Value sides(const Value& boxes) { return bottom_right(boxes) - top_left(boxes); }
Value area(const Value& lengths) {
  return lengths.then("ReduceProd", {}, {{"axes", Integers{-1}}, {"keepdims", 0}});
}
/// The width and height of a tensor whose height is its axis `first`.
Value extent(const Value& tensor, int first) {
  return tensor.then("Shape").rows(tensor.integers({first + 1, first})).as(kFloat);
}

Value reaching(const Value& scores, double least) {
  return (scores >= smaller(scores.max({0}), least)).which();
}
Value by_falling(const Value& scores) {
  return scores.then("TopK", {scores.then("Shape")}).second();
}

/// The area that each of `boxes` shares with each of `others`.
Value shared_areas(const Value& boxes, const Value& others) {
  const Value each = boxes.unsqueeze({1});
  return area(larger(
      smaller(bottom_right(each), bottom_right(others)) - larger(top_left(each), top_left(others)),
      0));
}

/// [box, y, x, point]: the centres of a grid over each box.
Value grid_over(const Value& boxes, int cells) {
  Tensor shares{{cells, cells, 2}};
  for (int i = 0; i < cells * cells; ++i) {
    for (const int cell : {i % cells, i / cells})
      shares.values.push_back(static_cast<float>((cell + 0.5) / cells));
  }
  const Value each = boxes.unsqueeze({1, 2});
  return top_left(each) + sides(each) * boxes.constant(shares);
}

/// `places` run from 0 to 1 across the maps.
Value sample(const Value& maps, const Value& places) {
  return maps.then("GridSample", {places * 2 - 1}, {{"padding_mode", "border"}});
}

Value share_of(const Value& points, const Value& boxes) {
  const Value each = boxes.unsqueeze({1, 2});
  return (points - top_left(each)) / sides(each);
}

/// [box, 1, y, x]: whether each of the places lies from 0 to 1.
Value is_inside(const Value& places) {
  return smaller(places, places * -1 + 1).min({-1}).unsqueeze({1}) > 0;
}

Value pad_maps(const Value& maps, int multiple) {
  const Value step = maps.integer(multiple);
  const Value lacking =
      (step - maps.then("Shape").slice(0, 2, 4).then("Mod", {step})).then("Mod", {step});
  return maps.then("Pad", {maps.integers(Integers(6, 0)).join(lacking, 0)});
}

/// As `decode_candidates`.
FruitValues decode(const Value& box_map, const Value& class_map, int stride) {
  const Value cells = box_map.reshape({kBoxChannels, -1}).transpose({1, 0});
  const Value all_scores = cells.slice(1, 0, 1).reshape({-1}).then("Sigmoid");
  const Value likely = reaching(all_scores, kLeastScore);
  const Value numbers = likely.rows(by_falling(all_scores.rows(likely)));
  const Value columns = box_map.then("Shape").rows(box_map.integer(3));
  const Value place =
      numbers.then("Mod", {columns}).unsqueeze({1}).join((numbers / columns).unsqueeze({1}), 1);
  const Value centre = (place.as(kFloat) + 0.5) * stride;
  const Value reach =
      smaller(cells.rows(numbers).slice(1, 1, kBoxChannels), kMaxLogDistance).then("Exp") * stride;
  return {.boxes = (centre - top_left(reach)).join(centre + bottom_right(reach), 1),
          .scores = all_scores.rows(numbers),
          .classes = class_map.then("ArgMax", {}, {{"axis", 1}}).reshape({-1}).rows(numbers)};
}

/// As `merge_overlaps`.
FruitValues merge(const FruitValues& sorted, const Value& class_numbers, double consensus) {
  const Value& boxes = sorted.boxes;
  constexpr std::int64_t kNoLimit = 1 << 20;
  const Value best =
      boxes.unsqueeze({0})
          .then("NonMaxSuppression", {sorted.scores.unsqueeze({0, 1}), boxes.integers({kNoLimit}),
                                      boxes.constant(kSameFruitIou).reshape({1})})
          .slice(1, 2, 3)
          .reshape({-1});
  FruitValues merged = sorted.rows(best);
  const Value shared = shared_areas(merged.boxes, boxes);
  const Value overlap =
      shared / (area(sides(merged.boxes)).unsqueeze({1}) + area(sides(boxes)) - shared);
  const Value is_first =
      (overlap > kSameFruitIou).as(kFloat).then("CumSum", {boxes.integer(0)}) < 1.5;
  const Value weights =
      choose(is_first & (overlap > kAgreeingIou), sorted.scores * sorted.scores + 1e-20, 0);
  merged.boxes = weights.then("MatMul", {boxes}) / weights.sum({1}).unsqueeze({1});
  const Value joint = smaller(weights.sum({1}) / kCertainVotes, 1);
  merged.scores = merged.scores.then("Pow", {boxes.constant(1 - consensus)}) *
                  joint.then("Pow", {boxes.constant(consensus / 2)});
  const Value ballots = sorted.classes.unsqueeze({1}).then("Equal", {class_numbers}).as(kFloat);
  merged.classes =
      weights.then("MatMul", {ballots}).then("ArgMax", {}, {{"axis", 1}, {"keepdims", 0}});
  return merged;
}

/// As `score_in_picture`.
Value lower_at_edge(const FruitValues& fruit, const Value& size, double edge_power) {
  const Value clearance = smaller(top_left(fruit.boxes), size - bottom_right(fruit.boxes)).min({1});
  return choose(clearance < kEdgePixels, fruit.scores.then("Pow", {size.constant(edge_power)}),
                fruit.scores);
}

/// Turns the boxes into windows with their masks' logits, and scores those as `expected_iou` does.
FruitValues outline(const Model& model, const Value& features, FruitValues fruit) {
  const auto [cells, margin] = model.mask_window;
  const Value rim = sides(fruit.boxes) * margin + 1;
  fruit.boxes = (top_left(fruit.boxes) - rim).join(bottom_right(fruit.boxes) + rim, 1);
  const Value places =
      grid_over(fruit.boxes, cells) / (extent(features, 2) * model.stride_of(kFeatureOutput));
  const Value windows = sample(features, places.reshape({1, -1, cells, 2}))
                            .reshape({model.mask_graph.nodes[0].channels, -1, cells, cells})
                            .transpose({1, 0, 2, 3});
  fruit.masks = apply_graph(model.mask_graph, model.weights, windows).front();
  const Value chance = fruit.masks.then("Sigmoid");
  const Value on = fruit.masks > 0;
  fruit.scores = fruit.scores * choose(on, chance, 0).sum({1, 2, 3}) /
                 larger(choose(on, 1, chance).sum({1, 2, 3}), 1e-6);
  return fruit;
}

/// Shrinks each window to the whole pixels of its mask, as `paste_window` gives them.
FruitValues tighten(FruitValues fruit, const Value& size, int cells) {
  const int fine = 4 * cells;
  const Value points = grid_over(fruit.boxes, fine);
  const Value on =
      (sample(fruit.masks, share_of(points, fruit.boxes)) > 0) & is_inside(points / size);
  const Value on_points = on.transpose({0, 2, 3, 1});
  const Value half_step = sides(fruit.boxes) / (2 * fine);
  const Value first =
      larger(choose(on_points, points, size).min({1, 2}) - half_step, 0).then("Round");
  const Value last =
      smaller(choose(on_points, points, 0).max({1, 2}) + half_step, size).then("Round");
  const Value boxes = first.join(larger(last, first + 1), 1);
  fruit.masks = sample(fruit.masks, share_of(grid_over(boxes, cells), fruit.boxes));
  fruit.boxes = boxes;
  fruit.scores = choose((last - first).min({1}) > 0, fruit.scores, 0);
  return fruit;
}

/// As `drop_repeats`: zero for a fruit whose mask mostly lies in that of a better one.
Value score_once(const FruitValues& sorted, int cells) {
  const Value numbers = sorted.scores.count_along(0);
  const Value touch = shared_areas(sorted.boxes, sorted.boxes) > 0;
  const Value pairs = (touch & (numbers.unsqueeze({1}) >= numbers)).then("NonZero");
  const Value later = pairs.rows(pairs.integer(0));
  const FruitValues one = sorted.rows(later);
  const FruitValues better = sorted.rows(pairs.rows(pairs.integer(1)));
  const Value places = share_of(grid_over(one.boxes, cells), better.boxes);
  const Value on = (one.masks > 0).as(kFloat);
  const Value in_both =
      on * (choose(is_inside(places), sample(better.masks, places), kNever) > 0).as(kFloat);
  const Value repeated = (in_both.sum({1, 2, 3}) * 2 > on.sum({1, 2, 3})).as(kFloat);
  const Value repeats =
      (touch.as(kFloat) * 0).then("ScatterND", {pairs.transpose({1, 0}), repeated}) *
      (numbers.unsqueeze({1}) > numbers).as(kFloat);
  // A fruit that is dropped itself drops no other.
  const Value stays = (repeats.max({1}) < 0.5).as(kFloat);
  return choose((repeats * stays).max({1}) < 0.5, sorted.scores, 0);
}

struct Look {
  FruitValues candidates;
  Value features;

  Value long_sides() const { return sides(candidates.boxes).max({1}); }
};

/// As `DenseSegmenter::look_at`.
Look look_at(const Model& model, const Value& input, const Value& size) {
  const std::vector<Value> maps = apply_graph(model.image_graph, model.weights, input / 255);
  FruitValues fruit =
      merge(decode(maps[kBoxOutput], maps[kClassOutput], model.stride_of(kBoxOutput)),
            maps[kClassOutput].count_along(1), model.rules.consensus);
  fruit.scores = lower_at_edge(fruit, size, model.rules.edge_power);
  return {fruit, maps[kFeatureOutput]};
}

FruitValues fruit_in(const Model& model, const Look& look) {
  return outline(model, look.features,
                 look.candidates.rows(reaching(look.candidates.scores, model.min_score)));
}

/// Where `first` does not call for it, it looks at one corner, and all scores are zero.
FruitValues look_wider(const Model& model, const Value& input, const Value& size,
                       const Look& first) {
  const int multiple = coarsest_stride(model.image_graph);
  const Value wanted =
      choose(first.candidates.scores >= kWiderLookScore, first.long_sides(), 0).max({0}) >
      model.rules.largest_familiar_fruit;
  const Value ends =
      choose(wanted, extent(input, 2).max({0}), multiple).as(kInteger) * input.integers({1, 1});
  const Value halved =
      input.then("AveragePool", {}, {{"kernel_shape", Integers{2, 2}}, {"strides", Integers{2, 2}}})
          .then("Slice", {input.integers({0, 0}), ends, input.integers({2, 3})});
  Look wider = look_at(model, pad_maps((halved + 0.5).then("Floor"), multiple), size / 2);
  wider.candidates.scores =
      choose(wanted & (wider.long_sides() >= kLeastWideFruit), wider.candidates.scores, 0);
  FruitValues fruit = fruit_in(model, wider);
  fruit.boxes = fruit.boxes * 2;
  return fruit;
}

FruitValues join(const FruitValues& a, const FruitValues& b) {
  return {a.boxes.join(b.boxes, 0), a.scores.join(b.scores, 0), a.classes.join(b.classes, 0),
          a.masks.join(b.masks, 0)};
}

}  // namespace

FruitValues FruitValues::rows(const Value& numbers) const {
  return {boxes.rows(numbers), scores.rows(numbers), classes.rows(numbers),
          masks.name.empty() ? masks : masks.rows(numbers)};
}

FruitValues find_fruit(const Model& model, const Value& image) {
  const int cells = model.mask_window.cells;
  const Value size = extent(image, 0);
  const Value input = pad_maps(image.as(kFloat).transpose({2, 0, 1}).unsqueeze({0}),
                               coarsest_stride(model.image_graph));
  const Look first = look_at(model, input, size);
  FruitValues fruit =
      tighten(join(fruit_in(model, first), look_wider(model, input, size, first)), size, cells);
  fruit = fruit.rows(by_falling(fruit.scores));
  fruit.scores = score_once(fruit, cells);
  fruit.masks = fruit.masks.then("Sigmoid").reshape({-1, cells, cells});
  return fruit.rows((fruit.scores >= std::max(model.min_score, 1e-6)).which());
}

}  // namespace lyco::exported
