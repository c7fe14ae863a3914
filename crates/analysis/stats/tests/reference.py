"""Writes reference.json: made-up data of several designs, with what pingouin, scipy and statsmodels make of it.

Run it from this folder. Each case's `expected` has the shape of Sightline's own results.
"""

import itertools
import json
import warnings

import numpy as np
import pandas as pd
import pingouin as pg
import scipy
import statsmodels.api as sm
from scipy import optimize, stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import AnovaRM

warnings.simplefilter("ignore")
rng = np.random.default_rng(5)


def make(within, between, sizes, decimals):
    """A long table with skewed, unequally correlated values, a practice effect, and conditions in random order."""
    rows = []
    groups = itertools.product(*(range(count) for count in between.values()))
    for group, size in zip(groups, sizes, strict=True):
        for _ in range(size):
            person, base, slope = f"P{len(rows):04}", rng.normal(0, 1.5), rng.normal(0, 0.5)
            cells = list(itertools.product(*(range(count) for count in within.values())))
            for cell, place in zip(cells, rng.permutation(len(cells)), strict=True):
                effect = (0.5 + slope + 0.3 * sum(group)) * sum(cell) + 0.8 * sum(group)
                value = round(5 + base + effect - 0.2 * place + rng.gamma(2, 0.7), decimals)
                levels = dict(zip([*between, *within], [f"L{level}" for level in group + cell], strict=True))
                rows.append({"participant": person, **levels, "value": value, "place": int(place)})
    return pd.DataFrame(rows)


def corrected(tests):
    ps = [test["p"] for test in tests]
    for test, bonferroni, holm in zip(tests, pg.multicomp(ps, method="bonf")[1], pg.multicomp(ps)[1], strict=True):
        test.update(p_bonferroni=bonferroni, p_holm=holm)


def signed_ranks(a, b):
    differences = np.round(a - b, 9)
    kept = differences[differences != 0]
    normal = stats.wilcoxon(kept, method="asymptotic", correction=False)
    if len(kept) > 50:
        p = normal.pvalue
    elif len(set(abs(kept))) == len(kept):
        p = stats.wilcoxon(kept, method="exact").pvalue
    else:
        assert len(kept) <= 14, "every flip of signs is tried"
        p = stats.wilcoxon(kept, method=stats.PermutationMethod(n_resamples=2**14)).pvalue
    # Pratt's ranks, in which equal pairs are the lowest.
    ranks = stats.rankdata(abs(differences))
    size = (np.sign(differences) * ranks).sum() / ranks.sum()
    return {"w": normal.statistic, "z": normal.zstatistic, "p": p, "rank_biserial": size}


def rank_sums(a, b):
    exact = len({*a, *b}) == len(a) + len(b) and max(len(a), len(b)) <= 50
    test = pg.mwu(a, b, method="exact" if exact else "asymptotic")
    return {"u_a": test["U_val"].item(), "p": test["p_val"].item(), "rank_biserial": test["RBC"].item()}


def noncentrality(t, df, chance):
    return optimize.brentq(
        lambda shift: stats.nct.cdf(t, df, shift) - chance, t - 3 - abs(t), t + 3 + abs(t), xtol=1e-13
    )


def t_test(a, b, paired):
    test = stats.ttest_rel(a, b) if paired else stats.ttest_ind(a, b, equal_var=False)
    size = (a - b).mean() / (a - b).std(ddof=1) if paired else pg.compute_effsize(a, b)
    spread = (
        (a - b).std(ddof=1)
        if paired
        else np.sqrt(np.average([a.var(ddof=1), b.var(ddof=1)], weights=[len(a) - 1, len(b) - 1]))
    )
    error = stats.sem(a - b) if paired else np.hypot(stats.sem(a), stats.sem(b))
    return {
        "t": test.statistic,
        "df": test.df,
        "p": test.pvalue,
        "difference_ci": list(test.confidence_interval()),
        "cohen_dz" if paired else "cohen_d": size,
        "cohen_ci": [noncentrality(test.statistic, test.df, chance) * error / spread for chance in (0.975, 0.025)],
    }


def family(tables, factor, paired):
    """The comparisons of a factor's levels in several tables, corrected together."""
    names = ("paired_t", "wilcoxon") if paired else ("welch_t", "mann_whitney")
    found = []
    for table in tables:
        means = table.groupby([factor, "participant"])["value"].mean().round(9)
        values = {level: means[level].to_numpy() for level in sorted(set(table[factor]))}
        if paired:
            test = pg.friedman(pd.DataFrame(values))
            omnibus = {"friedman": {"chi2": test.Q.item(), "p": test.p_unc.item(), "kendall_w": test.W.item()}}
        else:
            test = stats.kruskal(*values.values())
            omnibus = {"kruskal_wallis": {"chi2": test.statistic, "p": test.pvalue}}
        pairs = []
        for (a, first), (b, second) in itertools.combinations(values.items(), 2):
            ranks = signed_ranks(first, second) if paired else rank_sums(first, second)
            pairs.append({"a": a, "b": b, names[0]: t_test(first, second, paired), names[1]: ranks})
        found.append({**omnibus, "pairs": pairs})
    for name in names:
        corrected([pair[name] for comparison in found for pair in comparison["pairs"]])
    return found


def effects(table):
    names = {"F": "f", "ddof1": "df1", "DF1": "df1", "DF": "df1", "ddof2": "df2", "DF2": "df2", "p_unc": "p"}
    names |= {"np2": "partial_eta_sq", "eps": "gg_epsilon", "p_GG_corr": "p_gg", "W_spher": "w", "p_spher": "mauchly"}
    found = []
    for _, row in table.dropna(subset="F").iterrows():
        effect = {name: row[column] for column, name in names.items() if column in row and pd.notna(row[column])}
        w, p = effect.pop("w", None), effect.pop("mauchly", None)
        found.append(effect | ({"mauchly": {"w": w, "p": p}} if w is not None else {}))
    return found


def anova(data, within, between):
    common = {"data": data, "dv": "value", "effsize": "np2"}
    if not within:
        if len(between) == 1:
            return effects(pg.anova(between=between, **common))
        table = sm.stats.anova_lm(ols("value ~ " + " * ".join(f"C({it}, Sum)" for it in between), data).fit(), typ=3)
        error = table.iloc[-1]
        return [
            {
                "f": term.F,
                "df1": term.df,
                "df2": error.df,
                "p": term["PR(>F)"],
                "partial_eta_sq": term.sum_sq / (term.sum_sq + error.sum_sq),
            }
            for _, term in table.iloc[1:-1].iterrows()
        ]
    if len(within) == 3:
        table = AnovaRM(data, "value", "participant", within).fit().anova_table
        return [{"f": f, "df1": df1, "df2": df2, "p": p} for f, df1, df2, p in table.to_numpy()]
    if len(within) == 2 and between:
        # In a balanced design each effect is tested against its interaction with participants.
        group, a, b = between[0], *within
        numbered = data.assign(s=data.groupby([group, a, b]).cumcount().astype(str))
        table = sm.stats.anova_lm(
            ols(f"value ~ {group} * {a} * {b} + {group}:s + {group}:s:{a} + {group}:s:{b}", numbered).fit()
        )
        errors = {"": f"{group}:s", a: f"{group}:s:{a}", b: f"{group}:s:{b}", f"{a}:{b}": "Residual"}
        terms = [group, a, b, f"{group}:{a}", f"{group}:{b}", f"{a}:{b}", f"{group}:{a}:{b}"]
        pairs = [(table.loc[term], table.loc[errors[term.removeprefix(group).lstrip(":")]]) for term in terms]
        return [{"f": term.mean_sq / error.mean_sq, "df1": term.df, "df2": error.df} for term, error in pairs]
    common |= {"subject": "participant", "correction": True}
    if between:
        found = effects(pg.mixed_anova(within=within[0], between=between[0], **common))
        # pingouin's main effect within participants is of type II. Type III gives each group the same weight.
        fit = ols(f"value ~ C({within[0]}, Sum) * C({between[0]}, Sum)", data).fit()
        squares = sm.stats.anova_lm(fit, typ=3).sum_sq.iloc[1]
        error = ols(f"value ~ participant + {within[0]} * {between[0]}", data).fit().ssr
        df1, df2, epsilon = (found[1][it] for it in ("df1", "df2", "gg_epsilon"))
        f = squares / df1 / (error / df2)
        found[1] |= {"f": f, "p": stats.f.sf(f, df1, df2), "partial_eta_sq": squares / (squares + error)}
        found[1]["p_gg"] = stats.f.sf(f, df1 * epsilon, df2 * epsilon)
        return found
    return effects(pg.rm_anova(within=within, **common))


def case(name, within, between, sizes, decimals):
    data = make(within, between, sizes, decimals)
    factors = [*between, *within]
    cells = [cell["value"] for _, cell in data.groupby(factors)]
    expected = {
        "means": [cell.mean() for cell in cells],
        "medians": [cell.median() for cell in cells],
        "sds": [cell.std() for cell in cells],
        "cis": [list(stats.ttest_1samp(cell, 0).confidence_interval()) for cell in cells],
    }
    tests = anova(data, [*within], [*between])
    if len(factors) == 1:
        expected |= {"rm_anova" if within else "one_way_anova": tests[0], **family([data], factors[0], bool(within))[0]}
    else:
        expected["anova"] = tests
    if len(factors) == 2:
        averaged = [family([data], factor, factor in within) for factor in factors]
        split = [[part for _, part in data.groupby(other)] for other in reversed(factors)]
        simple = [family(parts, factor, factor in within) for factor, parts in zip(factors, split, strict=True)]
        expected["comparisons"] = list(itertools.chain(*averaged, *simple))
    if within:
        cell = data.assign(cell=data[factors].agg("".join, axis=1))
        without = ols("value ~ participant + cell", cell).fit()
        f, p, df1 = ols("value ~ participant + cell + C(place)", cell).fit().compare_f_test(without)
        expected["order"] = {"f": f, "p": p, "df1": df1, "means": list(data.groupby("place")["value"].mean())}
    counts = between | within
    design = [{"name": factor, "between": factor in between, "levels": counts[factor]} for factor in factors]
    rows = [[row.participant, [int(row[it][1:]) for it in factors], row.value, row.place] for _, row in data.iterrows()]
    return {"name": name, "factors": design, "rows": rows, "expected": expected}


CASES = [
    case("two conditions", {"a": 2}, {}, [12], 3),
    case("five conditions with ties and zeros", {"a": 5}, {}, [10], 0),
    case("50 pairs, counted exactly", {"a": 2}, {}, [50], 6),
    case("70 participants, approximated", {"a": 3}, {}, [70], 1),
    case("unequal groups", {}, {"g": 3}, [7, 12, 50], 5),
    case("groups with ties", {}, {"g": 2}, [9, 14], 0),
    case("two within", {"a": 3, "b": 4}, {}, [12], 2),
    case("mixed, with unequal groups", {"a": 4}, {"g": 3}, [4, 6, 4], 2),
    case("two between, with unequal groups", {}, {"g": 2, "h": 3}, [4, 7, 5, 6, 3, 8], 3),
    case("three within", {"a": 2, "b": 3, "c": 2}, {}, [6], 2),
    case("two within and one between", {"a": 2, "b": 3}, {"g": 2}, [5, 5], 2),
]

with open("reference.json", "w") as file:
    made_with = f"pingouin {pg.__version__}, scipy {scipy.__version__}, statsmodels {sm.__version__}"
    lines = [json.dumps(it, separators=(",", ":"), default=lambda number: number.item()) for it in CASES]
    rounded = [json.dumps(json.loads(it, parse_float=lambda text: float(f"{float(text):.11g}"))) for it in lines]
    file.write(f'{{"made_with": "{made_with}", "cases": [\n' + ",\n".join(rounded) + "\n]}\n")
