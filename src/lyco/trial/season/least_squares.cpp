#include "lyco/trial/season/least_squares.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <unsupported/Eigen/SpecialFunctions>

// W holds the indicators of blocks and dates, and Z those of plots. Genotypes are absorbed: values
// and W are taken as deviations from their genotype's means. Only the few effects of blocks and
// dates are then left to solve for, whatever the number of genotypes.

namespace lyco {
namespace {

using Eigen::MatrixXd;
using Eigen::RowVectorXd;
using Eigen::VectorXd;

/// More blocks and dates than this are no design, but a column that numbers the plots.
constexpr int kMostEffects = 1000;
/// Smaller shares are rounding.
constexpr double kRounding = 1e-9;

/// The chance that F with these degrees of freedom exceeds `f`.
double f_tail(double f, double df, double error_df) {
  return Eigen::numext::betainc(error_df / 2, df / 2, error_df / (error_df + df * f));
}

/// Student's t that 5% of values exceed in either direction.
double t_of_95_percent(int df) {
  double low = 1.9;
  double high = 13;
  for (int step = 0; step < 45; ++step) {
    const double t = (low + high) / 2;
    (f_tail(t * t, 1, df) > 0.05 ? low : high) = t;
  }
  return low;
}

/// The observations with their levels numbered from 0, and dates numbered on from the blocks.
struct TrialDesign {
  explicit TrialDesign(std::vector<Observation> observations) : lines(std::move(observations)) {
    genotype_names = renumber(&Observation::genotype);
    plots = static_cast<int>(renumber(&Observation::plot).size());
    blocks = static_cast<int>(renumber(&Observation::block).size());
    effects = blocks + static_cast<int>(renumber(&Observation::date).size());
    genotype_of_plot.resize(plots);
    for (Observation& line : lines) {
      line.date += blocks;
      genotype_of_plot[line.plot] = line.genotype;
    }
  }

  /// Returns the levels as they were.
  std::vector<int> renumber(int Observation::* level) {
    std::map<int, int> numbers;
    std::vector<int> names;
    for (Observation& line : lines) {
      const auto [place, is_new] = numbers.try_emplace(line.*level, names.size());
      if (is_new) names.push_back(line.*level);
      line.*level = place->second;
    }
    return names;
  }

  std::vector<Observation> lines;
  std::vector<int> genotype_names;
  std::vector<int> genotype_of_plot;
  int plots = 0;
  int blocks = 0;
  int effects = 0;
};

/// Least squares on blocks, dates and groups of plots.
struct GroupFit {
  GroupFit(const TrialDesign& trial, std::vector<int> groups)
      : design(&trial), group_of_plot(std::move(groups)) {
    absorb_groups();
    const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(information);
    const VectorXd& values = solver.eigenvalues();
    const double least = kRounding * static_cast<double>(trial.lines.size());
    const VectorXd inverses = (values.array() > least).select(values.cwiseInverse(), 0.0);
    inverse = solver.eigenvectors() * inverses.asDiagonal() * solver.eigenvectors().transpose();
    rank = static_cast<int>(sizes.size() + (values.array() > least).count());

    VectorXd deviations(trial.lines.size());
    for (int i = 0; const Observation& line : trial.lines)
      deviations[i++] = line.value - value_means[group_of_plot[line.plot]];
    effects = inverse * sum_by_plot(deviations).effects.colwise().sum().transpose();
    const VectorXd group_effects = effect_means * effects;
    residuals = deviations;
    for (int i = 0; const Observation& line : trial.lines) {
      residuals[i++] -=
          effects[line.block] + effects[line.date] - group_effects[group_of_plot[line.plot]];
    }
  }

  /// Of some weight for each observation: Z'w, and Z' diag(w) W with W absorbed.
  struct PlotSums {
    VectorXd weights;
    MatrixXd effects;
  };

  PlotSums sum_by_plot(const VectorXd& weights) const {
    PlotSums sums{VectorXd::Zero(design->plots), MatrixXd::Zero(design->plots, design->effects)};
    for (int i = 0; const Observation& line : design->lines) {
      const double weight = weights[i++];
      sums.weights[line.plot] += weight;
      for (const int effect : {line.block, line.date}) sums.effects(line.plot, effect) += weight;
    }
    for (int plot = 0; plot < design->plots; ++plot)
      sums.effects.row(plot) -= sums.weights[plot] * effect_means.row(group_of_plot[plot]);
    return sums;
  }

  PlotSums count_by_plot() const { return sum_by_plot(VectorXd::Ones(residuals.size())); }

  /// How many times the variance between plots is expected in the residual sum of squares.
  double plot_variance_left() const {
    const PlotSums sums = count_by_plot();
    auto left = static_cast<double>(residuals.size());
    for (int plot = 0; plot < design->plots; ++plot)
      left -= sums.weights[plot] * sums.weights[plot] / sizes[group_of_plot[plot]];
    const MatrixXd solved = sums.effects * inverse;
    return left - solved.cwiseProduct(sums.effects).sum();
  }

  /// Whether the data determine each row's combination of the effects.
  bool determines(const MatrixXd& rows) const {
    const MatrixXd projection = inverse * information;
    const MatrixXd projected = rows * projection;
    return (projected - rows).cwiseAbs().maxCoeff() < 1e-6;
  }

  const TrialDesign* design;
  std::vector<int> group_of_plot;
  VectorXd sizes;  ///< These three have a row for each group.
  VectorXd value_means;
  MatrixXd effect_means;
  MatrixXd information;  ///< W'W, with W absorbed.
  MatrixXd inverse;      ///< Its pseudo-inverse.
  int rank = 0;
  VectorXd effects;
  VectorXd residuals;

 private:
  void absorb_groups() {
    const int groups = std::ranges::max(group_of_plot) + 1;
    sizes = value_means = VectorXd::Zero(groups);
    MatrixXd counts = MatrixXd::Zero(groups, design->effects);
    information = MatrixXd::Zero(design->effects, design->effects);
    for (const Observation& line : design->lines) {
      const int group = group_of_plot[line.plot];
      ++sizes[group];
      value_means[group] += line.value;
      for (const int effect : {line.block, line.date}) {
        ++counts(group, effect);
        for (const int other : {line.block, line.date}) ++information(effect, other);
      }
    }
    value_means.array() /= sizes.array();
    effect_means = sizes.cwiseInverse().asDiagonal() * counts;
    information -= counts.transpose() * effect_means;
  }
};

/// A variance, or a factor of one, for each adjusted mean and for the average of them all.
struct MeanVariances {
  VectorXd each;
  double average = 0;
};

/// An adjusted mean is a weighted sum of the observations. This gives the sums of squares of those
/// weights. A row of `levers` says how a mean depends on the sums of W'y.
MeanVariances squared_weights(const GroupFit& fit, const MatrixXd& levers) {
  const MatrixXd weighted = levers * fit.information;
  const auto groups = static_cast<double>(levers.rows());
  return {fit.sizes.cwiseInverse() + weighted.cwiseProduct(levers).rowwise().sum(),
          (fit.sizes.cwiseInverse().sum() + weighted.colwise().sum().dot(levers.colwise().sum())) /
              (groups * groups)};
}

/// The same, but the weights are first multiplied by those of `sums` and added up within plots.
MeanVariances squared_plot_weights(const GroupFit& fit, const MatrixXd& levers,
                                   const GroupFit::PlotSums& sums) {
  VectorXd own = VectorXd::Zero(levers.rows());
  const MatrixXd common = sums.effects.transpose() * sums.effects;
  MatrixXd weighted = levers * common;
  for (int plot = 0; const int group : fit.group_of_plot) {
    const double weight = sums.weights[plot] / fit.sizes[group];
    own[group] += weight * weight;
    weighted.row(group) += 2 * weight * sums.effects.row(plot++);
  }
  const auto groups = static_cast<double>(levers.rows());
  return {own + weighted.cwiseProduct(levers).rowwise().sum(),
          (own.sum() + weighted.colwise().sum().dot(levers.colwise().sum())) / (groups * groups)};
}

/// The variances between plots and between the dates of a plot, by Henderson's third method.
class ErrorStrata {
 public:
  ErrorStrata(const GroupFit& by_genotype, const GroupFit& by_plot)
      : df_(by_plot.rank - by_genotype.rank) {
    const auto within_df = static_cast<double>(by_plot.residuals.size() - by_plot.rank);
    const double within_squares = by_plot.residuals.squaredNorm();
    if (within_df > 0) within_ = within_squares / within_df;
    if (df_ <= 0) return;
    const double mean_square = (by_genotype.residuals.squaredNorm() - within_squares) / df_;
    between_ = (mean_square - within_) * df_ / by_genotype.plot_variance_left();
    least_ = std::clamp(mean_square, 0.0, within_);
  }

  int df() const { return df_; }

  /// Of a sum whose weights have these sums of squares, by observation and by plot. The variance
  /// between plots may be negative, which keeps the intervals of a balanced trial exact.
  double variance(double by_observation, double by_plot) const {
    return std::max(within_ * by_observation + between_ * by_plot, least_ * by_observation);
  }

 private:
  int df_;
  double within_ = 0;
  double between_ = 0;
  double least_ = 0;
};

double genotypes_p_value(const GroupFit& fit, const ErrorStrata& errors) {
  const GroupFit without(*fit.design, std::vector<int>(fit.design->plots));
  const double df = fit.rank - without.rank;
  const double mean_square = (without.residuals.squaredNorm() - fit.residuals.squaredNorm()) / df;
  const double error =
      errors.variance(1, (without.plot_variance_left() - fit.plot_variance_left()) / df);
  const double rounding = kRounding * kRounding * fit.value_means.squaredNorm();
  if (mean_square <= rounding) return 1;
  return error <= rounding ? 0 : f_tail(mean_square / error, df, errors.df());
}

void add_errors(const GroupFit& fit, const MatrixXd& levers, const VectorXd& means,
                TrialFit& result) {
  const TrialDesign& design = *fit.design;
  std::vector<int> plots(design.plots);
  for (int plot = 0; plot < design.plots; ++plot) plots[plot] = plot;
  const ErrorStrata errors(fit, GroupFit(design, plots));
  result.error_df = errors.df();
  if (errors.df() <= 0) return;

  const MeanVariances by_observation = squared_weights(fit, levers);
  const MeanVariances by_plot = squared_plot_weights(fit, levers, fit.count_by_plot());
  const MeanVariances sandwich = squared_plot_weights(fit, levers, fit.sum_by_plot(fit.residuals));
  const auto lines = static_cast<double>(design.lines.size());
  const double correction = design.plots / (design.plots - 1.0) * (lines - 1) / (lines - fit.rank);
  const double t = t_of_95_percent(errors.df());
  for (int i = 0; const int genotype : design.genotype_names) {
    AdjustedMean& mean = result.means[genotype];
    const double se = std::sqrt(errors.variance(by_observation.each[i], by_plot.each[i]));
    mean.pooled_se = se;
    mean.margin = t * se;
    mean.clustered_se = std::sqrt(correction * std::max(sandwich.each[i++], 0.0));
  }

  const auto genotypes = static_cast<double>(means.size());
  if (genotypes < 2) return;
  // The error's share of the variance among the means is half the mean variance of a difference.
  const auto among = [&](const MeanVariances& of) {
    return (of.each.sum() - genotypes * of.average) / (genotypes - 1);
  };
  const double error = errors.variance(among(by_observation), among(by_plot));
  const double spread = (means.array() - means.mean()).square().sum() / (genotypes - 1);
  const double p_value = genotypes_p_value(fit, errors);
  result.lsd = t * std::sqrt(2 * error);
  result.heritability = spread > error && p_value < 1 ? 1 - error / spread : 0;
  result.p_value = p_value;
}

}  // namespace

std::optional<TrialFit> fit_trial(const std::vector<Observation>& observations) {
  const TrialDesign design(observations);
  if (observations.empty() || design.effects > kMostEffects) return std::nullopt;
  const GroupFit fit(design, design.genotype_of_plot);

  RowVectorXd shares =
      RowVectorXd::Constant(design.effects, 1.0 / (design.effects - design.blocks));
  shares.head(design.blocks).fill(1.0 / design.blocks);
  MatrixXd shifts = (-fit.effect_means).rowwise() + shares;
  if (!fit.determines(shifts)) {
    // Where each block has dates of its own, they can only count as often as they were surveyed.
    shares = fit.effect_means.cwiseProduct(fit.sizes.replicate(1, design.effects)).colwise().sum() /
             fit.sizes.sum();
    shifts = (-fit.effect_means).rowwise() + shares;
    if (!fit.determines(shifts)) return std::nullopt;
  }

  const VectorXd means = fit.value_means + shifts * fit.effects;
  TrialFit result;
  for (int i = 0; const int genotype : design.genotype_names)
    result.means[genotype].mean = means[i++];
  for (const int genotype : design.genotype_of_plot)
    ++result.means[design.genotype_names[genotype]].plots;
  add_errors(fit, shifts * fit.inverse, means, result);
  return result;
}

}  // namespace lyco
