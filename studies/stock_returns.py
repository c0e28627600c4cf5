"""Do momentum and volatility rank next month's stock returns, and do the models agree on why?

    python studies/stock_returns.py all_stocks_5yr.csv.gz

The file is Cam Nugent's "S&P 500 stock data" (Kaggle): daily prices of 505 stocks, 2013 to 2018.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from sklearn.ensemble import RandomForestRegressor

import rashomon_lab

MONTH = 21


def build_features(prices: pd.DataFrame) -> pd.DataFrame:
    """One row for each stock and day. Features are known at that day's close."""
    close = np.log(prices.pivot(index="date", columns="Name", values="close"))
    volume = prices.pivot(index="date", columns="Name", values="volume")
    daily = close.diff()
    features = {
        "reversal_5d": close.diff(5),
        "momentum_1m": close.diff(MONTH),
        "momentum_3m": close.diff(3 * MONTH),
        "momentum_12m_1m": close.shift(MONTH).diff(11 * MONTH),
        "volatility_1m": daily.rolling(MONTH).std(),
        "volatility_6m": daily.rolling(6 * MONTH).std(),
        "drawdown_12m": close - close.rolling(12 * MONTH).max(),
        "volume_trend": volume.rolling(MONTH).mean() / volume.rolling(6 * MONTH).mean(),
    }
    # Ranks within a day, and returns less that day's mean, leave out the market's own moves.
    columns = {name: table.rank(axis=1, pct=True) for name, table in features.items()}
    forward = close.shift(-MONTH) - close
    columns["return_21d"] = forward.sub(forward.mean(axis=1), axis=0)
    stacked = {name: table.stack(future_stack=True) for name, table in columns.items()}
    return pd.DataFrame(stacked).dropna().reset_index()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prices", type=Path)
    parser.add_argument("--out", default="rashomon-out")
    arguments = parser.parse_args()

    boosted = {
        f"lightgbm_{seed}": LGBMRegressor(
            learning_rate=0.03,
            num_leaves=15,
            min_child_samples=500,
            subsample=0.5,
            subsample_freq=1,
            colsample_bytree=0.6,
            random_state=seed,
            verbose=-1,
        )
        for seed in range(3)
    }
    forest = RandomForestRegressor(
        50, max_depth=6, min_samples_leaf=100, max_features=0.4, max_samples=0.1, random_state=0
    )
    lab = rashomon_lab.run(
        build_features(pd.read_csv(arguments.prices)),
        study="stock_returns",
        target="return_21d",
        time="date",
        id="Name",
        features_as_is=True,
        gap=MONTH,
        metric="ic",
        models={**boosted, "random_forest": forest},
        seeds=1,
        out=arguments.out,
    )
    scores = lab.sql(
        "select window_id, model, val_ic, test_ic from marts.model_scores "
        "where study = 'stock_returns' order by all"
    )
    print(scores.round(3).to_string(index=False))
    print(lab.verdict().T.to_string(header=False))


if __name__ == "__main__":
    main()
