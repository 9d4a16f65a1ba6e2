"""The fast route must agree with the plain one, however late in the file a surprise comes."""

import unicodedata
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coursekit.data import blocks, body, bulk, read_table, tables

USUAL = [
    ["1", "25"],
    ["1.5", "2.25"],
    ["1,5", "2,25"],
    ["Rome", "Oslo"],
    ["007", "012"],
    ["", ""],
    ["TRUE", "false"],
    ['"1,234.5"', "12"],
    ["1.234,5", "12"],
    ["1'234", "12"],
    ["DE", "NA"],
]
SURPRISES = [
    *[' "a,b"', " 7", " 07", "e\u0301", "\u00a0x", '" x "', '""', '""""', '"a\r\nb"', "a\0b"],
    *['"12,34"', '"1234,567"', '"0,123"', '"1,2345"', '",123"', "1.23,4", "1'23", 'a "b,c"'],
    *["\u00a0", " \tx", '"a ""b"" c"', '"" x', "\u0418\u0306", "e\u0316\u0301", "\u1100\u1161"],
    *["", " ", "NA", " NA ", "null", "007", '"08"', "0", "-4", "1.234", "1,234", "2.5", "2,5"],
    *[
        "1 234",
        "inf",
        "tall",
        "True",
        "12345678901234567890",
        '"a;b, 05"',
        '"a\nb"',
        '"',
        '5"',
        "é",
    ],
]


def outcome(path, bulk_bytes, **options):
    with mock.patch.object(tables, "BULK_BYTES", bulk_bytes):
        try:
            return read_table(path, line_numbers=True, **options)
        except ValueError as error:
            return str(error)


@st.composite
def files(draw):
    separator = draw(st.sampled_from(",;\t "))
    kinds = draw(st.lists(st.sampled_from(USUAL), min_size=1, max_size=3))
    rows = [[kind[i % 2] for kind in kinds] for i in range(12)]
    for _ in range(draw(st.integers(0, 2))):
        row = draw(st.sampled_from(rows))
        row[draw(st.integers(0, len(row) - 1))] = draw(st.sampled_from(SURPRISES))
    lines = [separator.join("abc"[: len(kinds)]), *map(separator.join, rows)]
    for extra in draw(
        st.lists(st.sampled_from(["", " ", separator, "1", separator * 3]), max_size=2)
    ):
        lines.insert(draw(st.integers(1, len(lines))), extra)
    lines[:0] = draw(st.sampled_from([[], [], ["My title", ""], ['"My', 'title"', ""]]))
    end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    encoding = draw(st.sampled_from(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
    return (end.join(lines) + end * draw(st.integers(0, 2))).encode(encoding)


@settings(max_examples=200)
@given(files(), st.sampled_from([16, 70, 1000]), st.sets(st.integers(1, 16), max_size=2))
def test_both_routes_agree(tmp_path_factory, content, block, skip):
    path = tmp_path_factory.getbasetemp() / "generated.csv"
    path.write_bytes(content)
    with mock.patch.object(bulk, "HEAD_ROWS", 5), mock.patch.object(body, "BLOCK", block):
        plain, fast = outcome(path, 10**9, skip=skip), outcome(path, 0, skip=skip)
    if isinstance(plain, str) or isinstance(fast, str):
        assert str(plain) == str(fast)
    else:
        pd.testing.assert_frame_equal(plain, fast)


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("1,tall", "line 300002, column 'v' holds 'tall'"),
        ("1", "line 300002 has 1 cell"),
        ("1,2,3", "line 300002 has 3 cells"),
    ],
)
def test_a_fault_beyond_the_parsers_first_chunk(tmp_path, last, message):
    (tmp_path / "long.csv").write_bytes(b"id,v\n" + b"12,3.5\n" * 300_000 + last.encode())
    with pytest.raises(ValueError, match=message):
        read_table(tmp_path / "long.csv")


@pytest.mark.parametrize("cell", ["12,34", "1234,567", "1,2345", "-0,123", "1,,234", "1.5,000"])
def test_a_late_thousands_mark_out_of_place(tmp_path, cell):
    rows = 'a,"1,234.5"\n' * 20_000
    (tmp_path / "long.csv").write_text(f'k,v\n{rows}b,"{cell}"\n', encoding="utf-8")
    with pytest.raises(ValueError, match="line 20002, column 'v'"):
        read_table(tmp_path / "long.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_awkward_table_stays_on_the_fast_route(tmp_path, encoding):
    rows = 'Zoë;007;1.234,05;"a;""b""\r\nc"\r\n;;;\r\nNA;010;-7;plain\r\n' * 5_000
    (tmp_path / "long.csv").write_bytes(f"Title\r\n\r\nname;id;v;note\r\n{rows}".encode(encoding))
    with (
        mock.patch.object(body, "BLOCK", 10_000),
        mock.patch.object(bulk, "_parse", wraps=bulk._parse) as parse,
        mock.patch.object(bulk, "split_rows", wraps=bulk.split_rows) as careful,
    ):
        table = read_table(tmp_path / "long.csv", line_numbers=True)
    assert (parse.call_count, careful.call_count) == (1, 2)  # Only the sample is split by hand.
    assert parse.call_args.args[-1].types == {0: str, 1: str, 2: float, 3: str}
    assert table.tail(2).fillna("-").to_dict("split") == {
        "index": [20_000, 20_003],
        "columns": ["name", "id", "v", "note"],
        "data": [["Zoë", "007", 1234.05, 'a;"b"\nc'], ["-", "010", -7, "plain"]],
    }


def test_one_late_leading_zero_keeps_the_ids_as_text(tmp_path):
    (tmp_path / "long.csv").write_bytes(b"zip,n\n" + b"90210,3\n" * 20_000 + b"02134,4\n")
    table = read_table(tmp_path / "long.csv")
    assert table.iloc[[0, -1]].to_numpy().tolist() == [["90210", 3], ["02134", 4]]


def test_a_quoted_separator_does_not_hide_a_short_row(tmp_path):
    (tmp_path / "long.csv").write_bytes(b'k,v\n"a,b",1\n' + b"c,2\n" * 20_000 + b"d\n")
    with pytest.raises(ValueError, match="line 20003 has 1 cell"):
        read_table(tmp_path / "long.csv")


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(body, "BLOCK", 10_000)


def test_a_long_row_does_not_hide_a_short_one(tmp_path, small_blocks):
    rows = b"a,1\n" * 10_000
    (tmp_path / "long.csv").write_bytes(b"k,v\n" + rows + b"b\nc,2,\n" + rows + b"d,3,\n")
    with pytest.raises(ValueError, match="line 10002 has 1 cell"):
        read_table(tmp_path / "long.csv")


def test_a_row_of_no_break_spaces_is_empty(tmp_path):
    (tmp_path / "long.csv").write_bytes(("k,v\n" + "a,1\n" * 20_000 + "\xa0,\xa0\n").encode())
    assert read_table(tmp_path / "long.csv").shape == (20_000, 2)


def test_columns_that_start_late_are_typed_in_one_parse(tmp_path, small_blocks):
    content = "n;x;word\n" + "1;;\n" * 1_000 + "2;0,5;late\n" * 10_000
    (tmp_path / "long.csv").write_bytes(content.encode())
    with mock.patch.object(bulk, "_parse", wraps=bulk._parse) as parse:
        table = read_table(tmp_path / "long.csv")
    assert parse.call_count == 1
    assert parse.call_args.args[-1].types == {0: float, 1: float, 2: str}
    assert table.iloc[-1].tolist() == [2, 0.5, "late"]
    assert table.count().tolist() == [11_000, 10_000, 10_000]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_are_skipped_all_through_a_file(tmp_path, small_blocks, encoding, end):
    skip = {2, 3, 4_000, 4_001, 9_999, 20_000}
    lines = ["note" if line in skip else f"{line},é" for line in range(2, 20_001)]
    (tmp_path / "long.csv").write_bytes(end.join(["n,k", *lines]).encode(encoding))
    table = read_table(tmp_path / "long.csv", skip=skip, line_numbers=True)
    assert table["n"].tolist() == table.index.tolist() == sorted(set(range(2, 20_001)) - skip)


def test_a_windows_file_whose_only_accent_is_in_its_last_row(tmp_path):
    content = "k,v\n" + f"{'a' * 98},1\n" * 120_000 + "Zoë,2\n"
    (tmp_path / "long.csv").write_bytes(content.encode("cp1252"))
    assert read_table(tmp_path / "long.csv").iloc[-1].tolist() == ["Zoë", 2]


def test_the_parsers_own_threads_keep_every_row_and_value(tmp_path):
    random = np.random.default_rng(0)
    rows = pd.DataFrame(
        {
            "id": [f"{n:06}" for n in range(5_000)],
            "n": random.integers(-500, 500, 5_000),
            "x": random.normal(size=5_000).round(6),
            "note": random.choice(["plain", "a, b", 'said "no"', "Łódź"], 5_000),
        }
    )
    table = pd.concat([rows] * 50, ignore_index=True)  # 7 MB: pandas splits files of over 5.
    table.to_csv(tmp_path / "long.csv", index=False, encoding="utf-8-sig", lineterminator="\r\n")
    pd.testing.assert_frame_equal(read_table(tmp_path / "long.csv"), table)


def test_letters_taken_for_plain_are_so_by_the_unicode_tables():
    letters = [chr(code) for code in range(0x80, 0xD800)]
    plain = {c for c in letters for a, b in blocks.PLAIN_LETTERS if a <= c.encode()[0] <= b}
    assert {"é", "Ж", "東"} <= plain
    joiners = {part for c in letters for part in unicodedata.normalize("NFD", c)[1:]}
    assert not plain & joiners
    assert not any(c.isspace() or unicodedata.combining(c) for c in plain)
    assert all(unicodedata.is_normalized("NFC", c) for c in plain)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_blank_lines_need_no_copy_and_keep_their_numbers(tmp_path, small_blocks, end):
    content = "n,zip\n" + "1,90210\n\n" * 10_000 + "\n2,02134\n\n"
    (tmp_path / "long.csv").write_bytes(content.replace("\n", end).encode())
    with mock.patch.object(bulk, "_parse", wraps=bulk._parse) as parse:
        table = read_table(tmp_path / "long.csv", line_numbers=True)
    assert parse.call_args.args[0].path == tmp_path / "long.csv"
    assert table.index.tolist() == [*range(2, 20_001, 2), 20_003]
    assert table.iloc[-1].tolist() == [2, "02134"]
