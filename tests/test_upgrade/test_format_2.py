"""An output folder that version 0.3.0 stored: two windows of `sales`, and a signed claim."""

import rashomon_lab
from tests.product import finished_fits, rashomon, sales
from tests.test_upgrade.folders import assert_marts_are_kept, unpacked


def test_it_opens_whole_and_its_signed_claim_is_watched_on_later_rows(tmp_path):
    stored, out = unpacked(2, tmp_path / "stored"), unpacked(2, tmp_path / "out")
    lab = rashomon_lab.open(out)
    assert_marts_are_kept(out, stored, ["sales"])

    before = finished_fits(out)
    sales(900).iloc[:720].to_csv(tmp_path / "sales.csv", index=False)
    rashomon("run", tmp_path / "sales.csv", "--append", "--out", out)
    assert finished_fits(out).items() > before.items()
    assert lab.sql("from claim_history order by window_id").window_id.tolist() == [1, 2]
