#pragma once

#include <string>
#include <string_view>

namespace lyco {

/// What points and commas mean in one column of numbers. By itself 1,234 may be a little over one
/// or over a thousand; 0,5 or 1,234.5 in the same column settles it.
class NumberStyle {
 public:
  /// Where commas separate a table's cells, a point is decimal unless the column shows otherwise.
  explicit NumberStyle(bool expect_decimal_point) : expect_decimal_point_(expect_decimal_point) {}

  void learn_from(std::string_view cell);
  /// Refuses what is no number, or may be two. Errors give the cause alone.
  double read(std::string_view cell) const;

 private:
  bool expect_decimal_point_;
  std::string decimal_marks_;  ///< Those that some cell proves to be one.
  std::string thousands_marks_;
};

}  // namespace lyco
