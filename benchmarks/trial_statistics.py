"""`lyco summarize` on simulated variety trials: its figures beside those of statsmodels, and how
often its 95% intervals hold the true mean."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import patsy
import statsmodels.formula.api as smf
from harness import Bench, bench, run
from scipy import stats

GENOTYPES, BLOCKS, DATES = 15, 4, 6
# Each column holds a trial of its own, so one run analyses five.
TRAITS = ["count", "ripe", "unripe", "weight_kg", "ripe_weight_kg"]
TRIALS = 1000
COMPARED_RUNS = 10


def simulate(random: np.random.Generator, balanced: bool) -> tuple[Any, dict[str, Any]]:
    """The plots' values, and for each trait the true means by genotype and date. A plot's weeks
    are correlated, and later ones scatter more. Unbalanced trials lack a tenth of the plots, and
    15% of the other plots' weeks."""
    cells = product(range(GENOTYPES), range(BLOCKS), range(DATES))
    table = pd.DataFrame(cells, columns=["genotype", "block", "week"])
    table["plot"] = table.genotype * BLOCKS + table.block
    table["date"] = [f"2026-06-{1 + 5 * week:02}" for week in table.week]
    table["coverage"] = 1
    plots = GENOTYPES * BLOCKS
    truths = {}
    for trait in TRAITS:
        truth = random.normal(60, 6, (GENOTYPES, 1)) + 4 * np.arange(DATES)
        blocks = random.normal(0, 5, BLOCKS)
        noise = random.normal(0, 3, (plots, DATES))
        for week in range(1, DATES):
            noise[:, week] = 0.6 * noise[:, week - 1] + 0.8 * noise[:, week]
        noise = noise * np.linspace(0.8, 1.2, DATES) + random.normal(0, 4, (plots, 1))
        table[trait] = truth[table.genotype, table.week] + blocks[table.block] + noise.ravel()
        truths[trait] = truth + blocks.mean()
    if not balanced:
        lost = random.choice(plots, plots // 10, replace=False)
        table = table[~table["plot"].isin(lost) & (random.random(len(table)) > 0.15)]
    return table, truths


def summarize(at: Bench, table: Any) -> tuple[Any, Any]:
    table.to_csv(at.scratch / "trial.csv", index=False)
    out = at.scratch / "season"
    run(at.lyco, "summarize", at.scratch / "trial.csv", "--out", out)
    return pd.read_csv(out / "means.csv"), pd.read_csv(out / "statistics.csv")


def largest_difference(table: Any, means: Any) -> float:
    """Of a mean or a standard error, on any date or in the season."""
    largest = 0.0
    for date, lines in means[means.trait == "count"].groupby("date"):
        data = table if date == "all" else table[table.date == date]
        model = smf.ols("count ~ C(genotype) + C(block) + C(date)", data)
        clustered = {"cov_type": "cluster", "cov_kwds": {"groups": data["plot"]}}
        fit = model.fit(**clustered) if date == "all" else model.fit()
        for line in lines.itertuples():
            cells = product([line.genotype], set(data.block), set(data.date))
            grid = pd.DataFrame(cells, columns=["genotype", "block", "date"])
            terms = patsy.dmatrix("C(genotype) + C(block) + C(date)", data).design_info
            test = fit.t_test(np.asarray(patsy.dmatrix(terms, grid)).mean(axis=0))
            differences = [test.effect.item() - line.mean, test.sd.item() - line.se]
            largest = max(largest, *map(abs, differences))
    return largest


def anova_difference(table: Any, statistics: Any) -> float:
    """Of the season's p, LSD and heritability, from the textbook's analysis of the plots' means."""
    plots = table.groupby(["genotype", "block"], as_index=False)["count"].mean()
    fit = smf.ols("count ~ C(genotype) + C(block)", plots).fit()
    f, p, _ = fit.compare_f_test(smf.ols("count ~ C(block)", plots).fit())
    lsd = stats.t.ppf(0.975, fit.df_resid) * np.sqrt(2 * fit.mse_resid / BLOCKS)
    line = statistics[(statistics.trait == "count") & (statistics.date == "all")].iloc[0]
    differences = [line.p_value - p, line.lsd - lsd, line.heritability - max(1 - 1 / f, 0)]
    return float(np.abs(differences).max())


def with_truth(means: Any, truths: dict[str, Any]) -> Any:
    def truth(line: Any) -> float:
        weeks = truths[line.trait][line.genotype]
        return float(weeks.mean() if line.date == "all" else weeks[int(line.date[-2:]) // 5])

    return means.assign(truth=[truth(line) for line in means.itertuples()])


def main() -> None:
    with bench(__doc__) as at:
        for seed, balanced in enumerate([True, False]):
            random = np.random.default_rng(seed)
            differences, results = [], []
            for number in range(TRIALS // len(TRAITS)):
                table, truths = simulate(random, balanced)
                means, statistics = summarize(at, table)
                results.append(with_truth(means, truths))
                if number < COMPARED_RUNS:
                    differences.append(largest_difference(table, means))
                if number < COMPARED_RUNS and balanced:
                    differences.append(anova_difference(table, statistics))
            lines = pd.concat(results)
            held = lines.truth.between(lines.low, lines.high)
            by_se = (lines.truth - lines["mean"]).abs() <= 1.96 * lines.se
            season = lines.date == "all"
            print(
                f"{'balanced' if balanced else 'unbalanced'}: largest difference from statsmodels "
                f"{max(differences):.1e}; intervals that hold the truth {held[~season].mean():.1%} "
                f"on a date, {held[season].mean():.1%} in the season "
                f"(mean +/- 1.96 se: {by_se[season].mean():.1%})"
            )


if __name__ == "__main__":
    main()
