import json
import time

import duckdb
import numpy as np
import pandas as pd
import pytest

from rashomon_lab.ingest import limits
from rashomon_lab.ingest.errors import InputError
from tests.shared_data import shared
from tests.test_ingest.samples import read, saved, series

CLEAN = series(40)
TEXT = CLEAN.to_csv(index=False)


def assert_is_clean(panel):
    np.testing.assert_array_equal(panel.time, CLEAN["ds"])
    np.testing.assert_array_equal(panel.target, CLEAN["y"])
    price, sky = panel.covariates.values()
    np.testing.assert_array_equal(price, CLEAN["price"])
    assert list(sky) == list(CLEAN["sky"])


def with_numbers(spell, **options):
    return CLEAN.assign(y=CLEAN["y"].map(spell)).to_csv(index=False, **options)


SPELLINGS = {
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "pipes": CLEAN.to_csv(index=False, sep="|"),
    "decimal commas": CLEAN.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": CLEAN.to_csv(index=False, decimal=","),
    "separator hint": "sep=;\n" + CLEAN.to_csv(index=False, sep=";"),
    "thousands": with_numbers("${:,.2f}".format),
    "German thousands": with_numbers(
        lambda y: f"{y:,.2f} €".translate(str.maketrans(",.", ".,")), sep=";"
    ),
    "typeset minus signs": TEXT.replace(",-", ",−"),
    "Windows line ends": TEXT.replace("\n", "\r\n"),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "titles": "Sales report,,,\nExported:,2024-05-01\n\n" + TEXT,
    "footer": TEXT + "\nTotal,80000,,\nSource: the till, 2024\n",
    "spaces after commas": CLEAN.to_csv(index=False, quoting=1).replace('","', '", "'),
    "tickers under the header": TEXT.replace("\n", "\nTicker,A,A,A\nDate,,,\n", 1),
    "compact dates": TEXT.replace("ds,", "key,")
    .replace("2023-01-", "202301")
    .replace("-02-", "02"),
    "units": TEXT.replace("\n", "\n,EUR,EUR,\n", 1),
    "empty rows and columns": "".join(f",{line},,\n,,,,,,\n" for line in TEXT.splitlines()),
    "header in other case": TEXT.replace("ds,y,", " DS , Y ,"),
    "two files joined": CLEAN[:20].to_csv(index=False) + CLEAN[20:].to_csv(index=False),
    "saved index": CLEAN.to_csv(),
    "newest first": CLEAN[::-1].to_csv(index=False),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_other_ways_to_save_text_give_the_clean_values(tmp_path, spelling):
    assert_is_clean(read(saved(tmp_path, SPELLINGS[spelling])))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings_need_no_option(tmp_path, encoding):
    assert_is_clean(read(saved(tmp_path, TEXT, encoding=encoding)))


def test_any_other_encoding_can_be_named(tmp_path):
    path = saved(tmp_path, TEXT.replace("price", "цена").replace("û", "u"), encoding="cp1251")
    assert "цена" in read(path, encoding="windows-1251").covariates


@pytest.mark.parametrize("suffix", ["csv.gz", "csv.bz2", "csv.xz", "zip", "parquet", "xlsx"])
def test_other_formats_give_the_clean_values(tmp_path, suffix):
    path = tmp_path / f"data.{suffix}"
    writers = {"parquet": CLEAN.to_parquet, "xlsx": CLEAN.to_excel}
    writers.get(suffix, CLEAN.to_csv)(path, index=False)
    assert_is_clean(read(path))


def test_a_frame_may_have_its_time_in_the_index_and_is_not_changed():
    frame = CLEAN.set_index("ds").rename_axis(None).astype({"sky": "category"})
    before = frame.copy()
    assert_is_clean(read(frame))
    pd.testing.assert_frame_equal(frame, before)


def test_one_of_several_sheets_must_be_named(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        series(40, seed=1).to_excel(book, sheet_name="Plan", index=False)
        CLEAN.to_excel(book, sheet_name="Actual", index=False, startrow=3, startcol=2)
    with pytest.raises(InputError, match=r'"Plan", "Actual".*--table'):
        read(path)
    assert_is_clean(read(path, table="actual"))


def test_a_duckdb_table_may_have_any_name(tmp_path):
    with duckdb.connect(path := tmp_path / "shop.duckdb") as database:
        database.register("clean", CLEAN)
        database.execute(
            """create table "it's ""q"";" as select ds::date as ds, y::decimal(9, 2) as y, price,
            sky from clean; create table other as select 1"""
        )
    assert_is_clean(read(path, table='it\'s "q";'))


def test_usual_words_for_missing_are_missing_but_a_series_may_be_called_na(tmp_path):
    cells = ["1", "NA", "n/a", "-", "#N/A", "null", "", "3"]
    rows = "".join(f"NA,2024-01-{day},{cell}\n" for day, cell in enumerate(cells, 10))
    panel = read(saved(tmp_path, "unique_id,ds,y\n" + rows))
    assert (panel.facts["target_missing"], panel.facts["target_mean"]) == (6, 2)
    assert panel.series_names == ["NA"]


def test_semicolons_in_every_row_of_text_are_no_separator(tmp_path):
    path = saved(tmp_path, CLEAN.assign(sky="a;b").to_csv(index=False))
    np.testing.assert_array_equal(read(path).target, CLEAN["y"])


def test_a_mark_that_could_be_either_is_asked_about(tmp_path):
    path = saved(tmp_path, "ds;y\n2024-01-01;1.234\n2024-01-02;2.500\n")
    with pytest.raises(InputError, match="--decimal"):
        read(path)
    assert list(read(path, decimal="comma").target) == [1234, 2500]
    assert list(read(path, decimal="point").target) == [1.234, 2.5]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "empty"),
        ("ds,y\n", {}, "no rows"),
        (TEXT.partition("\n")[2], {}, "column names"),
        (TEXT, {"target": "prise"}, 'no column "prise".*Did you mean "price"'),
        (TEXT, {"target": "sky"}, '"sky" has 3 values.*--positive'),
        (TEXT, {"target": "y", "known": "y"}, "Choose one"),
        (TEXT.replace("ds,y", "ds,sales"), {}, "--target"),
        (TEXT + "2023-02-10,12x,1,sun\n", {}, 'row 42 has "12x"'),
        (TEXT + "2023-02-10,12,oops,sun\n", {}, 'row 42 has "oops"'),
        (TEXT + "2023-02-10,9.97e36,1,sun\n", {}, "Row 42 has 9.97e36.*too large"),
        (TEXT + "2023-02-30,12,1,sun\n", {}, 'Row 42 has "2023-02-30"'),
        (TEXT + "2023-02-10,1,234.5,1,sun\n", {}, "Row 42 has more values"),
        (TEXT.replace("2023-01-05", ""), {}, "Row 6 has nothing"),
        ('ds,y,a\n2024-01-01,1,a\n2024-01-02,2,"b\n2024-01-03,3,c\n', {}, "quote"),
    ],
)
def test_a_bad_file_gets_one_line_that_names_the_fault(tmp_path, text, options, message):
    with pytest.raises(InputError, match=f"data.csv: .*{message}") as caught:
        read(saved(tmp_path, text), **options)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("suffix", ["csv.gz", "xz", "zip", "parquet", "xlsx", "duckdb"])
def test_an_absent_or_damaged_file_is_refused(tmp_path, suffix):
    with pytest.raises(InputError, match="no such file"):
        read(tmp_path / f"data.{suffix}")
    with pytest.raises(InputError, match="cannot be read"):
        read(saved(tmp_path, TEXT, f"data.{suffix}"))


def test_too_many_rows_are_refused(tmp_path, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "rows", (39, "Use fewer."))
    with pytest.raises(InputError, match="40 rows are more than the limit of 39"):
        read(saved(tmp_path, TEXT))


WILD = {
    "prophet_peyton_manning.csv": {},
    "bike_hour.csv": {"time": "dteday,hr", "target": "cnt"},
    "AirQualityUCI.csv": {"time": "Date,Time", "target": "CO(GT)", "missing": "-200"},
    "AirQualityUCI.xlsx": {"target": "CO(GT)"},
    "pjm_AEP_hourly.csv": {},
    "walmart_weekly.csv": {"target": "Weekly_Sales", "id": "Store"},
    "spain_fuel_wide.csv": {"target": "Gasolinas"},
}


@pytest.mark.parametrize("name", WILD)
def test_files_as_people_keep_them_give_the_known_facts(name):
    expected = json.loads(shared("wild/facts.json").read_text())[name]
    facts = read(shared(f"wild/{name}"), **WILD[name]).facts
    expected["target_mean"] = pytest.approx(expected["target_mean"], abs=1e-6)
    assert {key: facts[key] for key in expected} == expected


def test_the_time_to_read_grows_no_faster_than_the_columns(tmp_path):
    """Every value could have either mark, so that each column must consult the others."""

    def seconds(count):
        values = np.random.default_rng(0).uniform(1, 9, (30, count))
        frame = pd.DataFrame(values, CLEAN["ds"][:30]).add_prefix("meter ")
        path = saved(tmp_path, frame.to_csv(sep="\t", float_format="%.3f"))
        start = time.process_time()
        assert read(path, wide=True).facts["series"] == count
        return time.process_time() - start

    assert seconds(200) < 30 * seconds(20)
