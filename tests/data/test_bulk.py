"""The fast route must agree with the plain one, however late in the file a surprise comes."""

from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coursekit.data import blocks, bulk, read_table, tables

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


def outcome(path, bulk_bytes):
    with mock.patch.object(tables, "BULK_BYTES", bulk_bytes):
        try:
            return read_table(path, line_numbers=True)
        except ValueError as error:
            return str(error)


@st.composite
def files(draw):
    separator = draw(st.sampled_from(",;\t "))
    kinds = draw(st.lists(st.sampled_from(USUAL), min_size=2, max_size=3))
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
@given(files())
def test_both_routes_agree(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "generated.csv"
    path.write_bytes(content)
    with mock.patch.multiple(bulk, HEAD_ROWS=5, BLOCK=16):
        plain, fast = outcome(path, 10**9), outcome(path, 0)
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
        mock.patch.object(bulk, "BLOCK", 10_000),
        mock.patch.object(bulk, "_read", wraps=bulk._read) as parse,
        mock.patch.object(bulk, "split_rows", wraps=bulk.split_rows) as careful,
    ):
        table = read_table(tmp_path / "long.csv", line_numbers=True)
    assert (parse.call_count, careful.call_count) == (1, 1)  # Once each: the file, and its head
    assert parse.call_args.args[-1].types == {0: str, 1: str, 2: float, 3: str}
    assert table.tail(2).fillna("-").to_dict("split") == {
        "index": [20_000, 20_003],
        "columns": ["name", "id", "v", "note"],
        "data": [["Zoë", "007", 1234.05, 'a;"b"\nc'], ["-", "010", -7, "plain"]],
    }


@given(st.lists(st.booleans(), min_size=1))
def test_parity_by_bits_is_parity_by_sums(mask):
    assert (blocks._odd_so_far(np.array(mask)) == np.cumsum(mask) % 2).all()


def test_one_late_leading_zero_keeps_the_ids_as_text(tmp_path):
    (tmp_path / "long.csv").write_bytes(b"zip,n\n" + b"90210,3\n" * 20_000 + b"02134,4\n")
    table = read_table(tmp_path / "long.csv")
    assert table.iloc[[0, -1]].to_numpy().tolist() == [["90210", 3], ["02134", 4]]


def test_a_quoted_separator_does_not_hide_a_short_row(tmp_path):
    (tmp_path / "long.csv").write_bytes(b'k,v\n"a,b",1\n' + b"c,2\n" * 20_000 + b"d\n")
    with pytest.raises(ValueError, match="line 20003 has 1 cell"):
        read_table(tmp_path / "long.csv")
