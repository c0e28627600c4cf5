"""Run the six data sets of Rajasekar's thesis under AutoGluon and H2O, into one warehouse.

    python studies/replicate.py [--full] [--data-dir DIR]

Run it again to resume. It ends by printing our figures beside the thesis's, as Markdown.
"""

import argparse
from pathlib import Path

import rashomon_lab

DEMAND = Path(__file__).with_name("monthly_demand.toml")
DATA = [DEMAND, "m4_monthly", "etth1", "etth2", "ettm1", "electricity"]
FULL = {"h2o": {"seeds": 3, "budget": 1800}, "autogluon": {"seeds": 3, "budget": 1800}}
# H2O stops at 20 models, as in the thesis. A short time limit could end it before XRT, its tenth.
REDUCED = {"h2o": {"seeds": 2}, "autogluon": {"seeds": 2, "budget": 180}}

# The thesis's sixth set, Cable Demand, is proprietary; a monthly demand panel stands in for it.
THESIS = """
select * from (values
    ('electricity', 0.961, 0.975), ('etth1', 0.792, 0.811), ('etth2', 0.853, 0.818),
    ('ettm1', 0.941, 0.943), ('m4_monthly', 0.964, 0.937), ('monthly_demand', 0.789, 0.768)
) as published (study, autogluon, h2o)
unpivot (thesis for engine in (autogluon, h2o))
"""
TABLES = {
    "Agreement and skill, under `interventional`": f"""
        select study, engine, thesis as "thesis's ρ across time",
            across.mean_spearman as "ours", within.mean_spearman as "ρ within a fit",
            within.mean_set_size as "members a fit", skill, verdict
        from marts.verdicts
        inner join marts.temporal_stability as across using (study, engine, method, eps)
        inner join marts.within_fit_stability as within using (study, engine, method, eps)
        inner join ({THESIS}) using (study, engine)
        where method = 'interventional' and eps = 0.05 order by all""",
    "H2O's ρ across time, with every explanation counted": """
        pivot (
            select study, method || ', ' || aggregation as way, mean_spearman
            from marts.stability_sensitivity
            where engine = 'h2o' and eps = 0.05 and scope = 'all' and aggregation != 'share'
        ) on way using first(mean_spearman) order by study""",
    "Explanations that failed the audit": """
        select study, engine, method, family, count(*) as explanations,
            count(*) filter (not is_sound) as unsound, max(additivity_error) as "largest miss"
        from marts.explanations where status = 'done'
        group by all having unsound > 0 order by all""",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--full", action="store_true", help="the thesis's 3 seeds and 1,800 s a fit"
    )
    parser.add_argument("--data-dir", help="a folder with the benchmarks' files")
    parser.add_argument("--jobs", type=int, default=2, help="fits to run at once")
    parser.add_argument("--scheduler", help="a Dask scheduler's address")
    parser.add_argument("--out", default="rashomon-out")
    given = vars(parser.parse_args())
    efforts = FULL if given.pop("full") else REDUCED
    methods = {"method": ["interventional", "path_dependent"], "sampled_rows": 50}
    for engine, effort in efforts.items():
        for data in DATA:
            lab = rashomon_lab.run(data, engine=engine, **effort, **methods, **given)
    for title, query in TABLES.items():
        print(f"\n### {title}\n\n{lab.sql(query).to_markdown(index=False, floatfmt='.3f')}")


if __name__ == "__main__":
    main()
