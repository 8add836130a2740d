"""Files as people save them give the clean file's result, or a message that names the cause."""

import bz2
import gzip
import io
import lzma
import sys
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest

from misclass.tables import delimited, table
from misclass.tables.writing import write_table

CLEAN = "id,name,z\n007,Søren,0.75\n008,São,-1.25\n009,Ann,1234.5\n"
SEMICOLONS = CLEAN.replace(",", ";")
EUROPEAN = SEMICOLONS.replace(".", ",")


@pytest.mark.parametrize(
    "content",
    [
        SEMICOLONS,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-32"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n", 2),
        CLEAN.rstrip(),
        "\n\n" + CLEAN + "\n\n",
        CLEAN.replace("008", "\n  \n,,\n008") + ",,\n",
        "Results, May\n\n" + CLEAN,
        "Results,,\n,,\n" + CLEAN,
        "Results, May, by site, all\n" + SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        CLEAN.replace(",", "\t").replace("5\n", "5\t\n"),
        "# exported\n# z,raw\n" + CLEAN,
    ],
)
def test_another_spelling_of_the_file_gives_the_same_output(classify, content):
    clean = classify(CLEAN).rows
    assert [row[:3] for row in clean] == [line.split(",") for line in CLEAN.splitlines()]
    assert classify(content).rows == clean


@pytest.mark.parametrize(
    "content",
    [
        EUROPEAN,
        "Results, May\n" + EUROPEAN,
        EUROPEAN.replace("1234", "1.234"),
        EUROPEAN.replace("1234", "1\u00a0234"),
        CLEAN.replace("1234.5", '"1,234.5"'),
        CLEAN.replace("-", "−"),
        CLEAN.replace(",", ", "),
        '"id", "name", "z"\n1, "a, ""b"", c", 0.75\n2, "c" d, -1.25\n3, "", "1234.5"\n',
        CLEAN.replace(",z", ", Z\u00a0"),
        "\tz\n0\t0.75\n1\t-1.25\n2\t1234.5\n",
        "statistic,z\nrows,3\n\n2020\tz\n1\t0.75\n2\t-1.25\n3\t1234.5\n",
        "z\n0,75\n-1,25\n1234,5\n",
        "w;z\n0,5;0,75\n0,5;-1,25\n0,5;1234,5\n",
        "z\n0.75\n-1.25\n1234.5\n\n\n",
    ],
)
def test_another_spelling_of_the_column_gives_the_same_numbers(classify, content):
    assert classify(content).column("probability") == classify(CLEAN).column("probability")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("id,z\n", "no rows"),
        ("id,score\n1,2\n", "no column 'z'. Its columns are 'id', 'score'"),
        ("z:a, b\n1:x\n", "no column"),
        ("z,z\n1,2\n", "columns 1 and 2"),
        ("id,z\n1,2\n3,4,5\n6,7\n", "line 3 has more fields than the header's 2"),
        ("id,z\n1,0,5\n2,1,5\n3,2,5\n", "line 2 has more fields"),
        ("Title\nz,id\n1,2\n3\n6,7\n", "line 4 has fewer fields"),
        ("id,z\n" + "1,2\n" * 5000 + "3,4,5\n", "line 5002 has more fields"),
        ('z\t"text\n1\ta\n2\tb"\n3\tc\n', "line 1: a quote"),
        ('id,z\n"1,2\n3,4\n', "quote"),
        ("id,z\n" + "1,2\n" * 5000 + '"3,4\n5,6\n', "quote"),
        ("z\n1\n\n2\n", "data row 2, column 'z': the empty cell"),
        ('z\n1\n2\n""\n', "data row 3, column 'z': the empty cell"),
        ("id;z\n1;1,234\n2;-2,500\n3;4\n", "--decimal"),
        ("id;z\n1;0,5\n2;1.234\n3;2,5\n", "data row 2, column 'z': '1.234' does not fit"),
        ("id,z\n1,2024_01\n", "'2024_01' is not a number"),
        ("id,z\n1,2\n2,-0.5\nTotal,1.5\n", "data row 3, column 'z': '1.5' is the total"),
        (bytes(range(256)) * 4, "--encoding"),
    ],
    ids=lambda value: ascii(value[:25]),
)
def test_an_unclear_file_is_refused_with_the_cause(classify, content, cause):
    assert cause in classify(content).refusal


@pytest.mark.parametrize(("mark", "number"), [(",", -1.234), (".", -1234)])
def test_the_decimal_option_settles_an_ambiguous_comma(classify, mark, number):
    stated = classify("id;z\n1;-1,234\n", f"--as log-ratio --decimal {mark}").column("probability")
    assert stated == classify([number]).column("probability")


def test_awkward_rows_and_names_come_back_as_they_were(classify):
    content = (
        ',"two\nlines",a,a,rowid,z\n#1,"x\r\ny"," ""q"" ",NA,5" disk,1e0\n#2,,\'b\',\\N,0,-2\n'
    )
    assert [row[:-2] for row in classify(content).rows] == [
        ["", "two\nlines", "a", "a", "rowid", "z"],
        ["#1", "x\r\ny", ' "q" ', "NA", '5" disk', "1e0"],
        ["#2", "", "'b'", "\\N", "0", "-2"],
    ]


@pytest.mark.parametrize("name", ["€5", "−1.2", "charset=cp1252 é"])
def test_short_utf8_is_not_taken_for_windows_text(classify, name):
    assert classify(f"id,name,z\n0,{name},0.5\n").rows[1][1] == name


def test_whatever_is_skipped_is_reported(classify):
    notes = classify("Title\n" + CLEAN + ",,\n", "--as log-ratio --json").json["notes"]
    assert notes == [
        "skipped 1 line(s) above the header of in.csv",
        "skipped 1 blank row(s) of in.csv",
    ]


def test_a_number_is_not_taken_for_a_header_further_down(misclass):
    Path("in.csv").write_text("id,z\n1,5\n2,6\n3,7\n")
    assert "no column '2'" in misclass("classify in.csv --column 2 --as ratio").refusal


def test_a_path_is_not_a_pattern(misclass):
    Path("a[1]'s?.csv").write_text("z\n1\n")
    Path("a1's2.csv").write_text("z\n1\n2\n")
    assert misclass('classify "a[1]\'s?.csv" --column z --as ratio --json').json["size"] == 1
    assert "No such file" in misclass("classify a*.csv --column z --as ratio").refusal


def test_a_named_encoding_and_separator(classify):
    content = "имя z\nИван 1\n".encode("cp1251")
    rows = classify(content, "--as ratio --encoding cp1251 --separator ' '").rows
    assert [row[:2] for row in rows] == [["имя", "z"], ["Иван", "1"]]


def test_a_pipe_carries_the_table_alone(misclass, classify, monkeypatch):
    classify(CLEAN)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode("utf-16"))))
    result = misclass("classify - --column z --as log-ratio --out -")
    assert result.out == Path("out.csv").read_text(encoding="utf-8")
    assert "θ" in result.err
    assert "standard output" in result.err


def reviews(texts):
    rows = (f"{i}\t{texts.get(i, 'fine')}\t{i % 7 - 3}\n" for i in range(1, 1001))
    return "id\ttext\tz\n" + "".join(rows)


def test_two_stray_quotes_do_not_swallow_the_rows_between_them(classify):
    content = reviews({100: '"so it starts', 900: 'so it ends"'})
    assert 'line 101: a quote (")' in classify(content).refusal
    rows = classify(content, "--as log-ratio --quotes literal").rows
    assert [row[:3] for row in rows] == [line.split("\t") for line in content.splitlines()]
    assert len(classify(content, "--as log-ratio --quotes enclose").rows) == 201


@pytest.mark.parametrize("text", ['"Great" film', '"Unclosed', '"a" and "b"'])
def test_a_quote_in_a_tsv_cell_is_as_typed(classify, text):
    rows = classify(reviews({1: text, 5: '"whole"'})).rows
    assert (len(rows), rows[1][1], rows[5][1]) == (1001, text, '"whole"')


def test_a_long_row_is_kept_up_to_the_limit(classify, monkeypatch):
    monkeypatch.setattr(delimited, "PIECE", 100)
    monkeypatch.setattr(delimited, "LONGEST_ROW", 5000)
    assert classify(f"a,z\nb,1\n{'x' * 4990},2\nc,3\n").rows[2][0] == "x" * 4990
    Path("out.csv").unlink()
    for cell in ["x" * 5001, "x" * 50_000, '"' + "x\n" * 9000 + '"']:
        message = classify(f"a,z\nb,1\n{cell},2\nc,3\n").refusal
        assert "line 3" in message
        assert "5,000 characters" in message


@pytest.mark.parametrize(("limit", "what"), [("MOST_ROWS", "rows"), ("MOST_COLUMNS", "columns")])
def test_a_table_past_a_limit_is_refused(classify, monkeypatch, limit, what):
    monkeypatch.setattr(table, limit, 2)
    assert f"more than 2 {what}, which is the limit" in classify(CLEAN).refusal


R_TABLE = '"w" "z" "note"\n"1" 9 0.5 "a b"\n"2" 8 -1 "c"\n'


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (R_TABLE, ""),
        (R_TABLE.replace(" ", "\t"), ""),
        (R_TABLE.replace(" ", ","), ""),
        ("w\tz\tnote\nr1\t9\t0.5\ta\nr2\t8\t-1\tc\n", ""),
        ('"w"\t"z"\t"note"\n"1"\t9\t0.5\t\n"2"\t8\t-1\t\n', ""),
        ('"w" "z" "note"\n"1" 9 0.5 \n"2" 8 -1 \n', ""),
        ('"w" "z" "note"\n"a" 9 0.5 ""\n"b" 8 -1 ""\n', ""),
        ("w\tz\tnote\n1\t9\t0.5\t\n2\t8\t-1\t\n", "--row-names yes"),
        ("w,z\n1,9,0.5\n2,8,-1\n", "--row-names yes"),
        ('"z"\n"1" 0.5\n"2" -1\n', ""),
        ("z\n1\t0.5\n2\t-1\n", ""),
    ],
)
def test_the_first_cell_is_the_rows_name_as_r_writes_it(classify, content, options):
    result = classify(content, f"--as log-ratio {options}")
    assert result.rows[0][0] == ""
    assert result.column("z") == [0.5, -1]


@pytest.mark.parametrize("separator", "\t ")
def test_a_last_empty_cell_may_be_a_column_or_a_trailing_separator(classify, separator):
    content = "w z note\n1 9 0.5 \n2 8 -1 \n".replace(" ", separator)
    assert "--row-names yes" in classify(content).refusal
    assert classify(content, "--as log-ratio --row-names no").column("z") == [9, 8]


def test_a_trailing_comma_is_no_cell_until_one_follows_it(classify):
    assert "line 32 has more" in classify("id,z\n" + "1,2,\n" * 30 + "3,4,5\n").refusal
    assert classify("id,z\n1,2,\n3,4,\n").column("z") == [2, 4]


@pytest.mark.parametrize(
    "content",
    [
        " CHR  SNP     z\n   1  rs7  -0.4\n  22 rs10   1.5\n",
        " CHR  SNP     z \r\n   1  rs7  -0.4 \r\n  22 rs10   1.5 \r\n",
        'For z\nCHR SNP z\n1   "rs7" -0.4\n22 rs10 1.5',
    ],
)
def test_columns_padded_with_spaces(classify, content):
    expected = [["CHR", "SNP", "z"], ["1", "rs7", "-0.4"], ["22", "rs10", "1.5"]]
    assert [row[:3] for row in classify(content).rows] == expected


@pytest.mark.parametrize(("header", "name"), [("z\tprice, EUR", "in.txt"), ("z, a\tz", "in.tsv")])
def test_tabs_separate_although_there_are_commas(misclass, header, name):
    Path(name).write_text(f"{header}\n1\t1,5\n")
    rows = misclass(f"classify {name} --column z --as ratio --out out.csv").rows
    assert [row[:2] for row in rows] == [header.split("\t"), ["1", "1,5"]]


def test_a_separator_need_not_be_ascii(classify):
    assert classify('a§z\n"x§y"§1\n', "--as ratio --separator §").rows[1][:2] == ["x§y", "1"]


@pytest.mark.parametrize(("suffix", "packer"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_text(misclass, classify, suffix, packer):
    packed, line = packer.compress(CLEAN.encode()), f"classify in.csv.{suffix} --column z"
    Path(f"in.csv.{suffix}").write_bytes(packed[:-10])
    assert "cannot be read" in misclass(f"{line} --as log-ratio --out out.csv").refusal
    Path(f"in.csv.{suffix}").write_bytes(packed)
    assert misclass(f"{line} --as log-ratio --out out.csv").rows == classify(CLEAN).rows


def test_windows_text_is_found_however_late_it_shows(classify):
    result = classify(("a,z\n" + "plain text,1\n" * 20_000 + "Søren,2").encode("cp1252"))
    assert result.rows[-1][0] == "Søren"
    assert "Windows-1252" in result.err


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ("Mean,2.33", "row 4, column 'z': '2.33' is the mean"),
        ("average:,2.3\nSD,1.5", "row 4, column 'z': '2.3' is the mean"),
        ("Total,\nMedian,2", "row 5, column 'z': '2' is the median"),
    ],
)
def test_a_summary_row_is_not_an_observation(classify, last, cause):
    content = f"id,z\na,1\nb,2\nc,4\n{last}\n"
    assert cause in classify(content, "--as ratio --keep-missing").refusal
    assert len(classify("id,z\na,1\nb,2\nMean,4\n").rows) == 4


def test_one_decimal_mark_holds_across_blocks(classify, monkeypatch):
    monkeypatch.setattr(delimited, "PIECE", 20)
    content = "id;z\n" + "a;1\n" * 20 + "b;1.234\n" + "c;2\n" * 20 + "d;0,5\ne;1,5\n"
    assert "data row 21, column 'z': '1.234' does not fit" in classify(content).refusal


def test_a_file_that_changes_between_the_passes_is_refused(classify, monkeypatch):
    def change_and_write(*arguments, **options):
        Path("in.csv").write_text("id,z\n1,-50\n0,50\n")
        write_table(*arguments, **options)

    monkeypatch.setattr("misclass.cli.classify.write_table", change_and_write)
    assert "in.csv changed while" in classify([5, -5]).refusal


def test_running_out_of_memory_is_a_message(classify, monkeypatch):
    monkeypatch.setattr("pyarrow.csv.read_csv", lambda *_: pa.allocate_buffer(2**60))
    assert "out of memory" in classify([1]).refusal


def test_batches_by_two_columns_and_no_other_repeat(classify):
    content = "site,week,z\na,1,1\nb,1,2\na,2,3\na,1,4\nb,,5\n"
    assert "--column: is given more than once" in classify(content, "--column site").refusal
    options = "--as ratio --by site --by week --json"
    assert "data row 5, column 'week'" in classify(content, options).refusal
    batches = classify(content, f"{options} --keep-missing").json["batches"]
    assert [(b["name"], b["size"]) for b in batches] == [("a / 1", 2), ("b / 1", 1), ("a / 2", 1)]


def table_of(names):
    return "id,name,z\n" + "".join(f"{i},{n},0.{i}234\n" for i, n in enumerate(names.split()))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", "Иван Ольга"),
        ("shift_jis", "東京 田中 さくら"),
        ("gbk", "北京 上海 张伟"),
        ("euc_kr", "서울 부산"),
        ("cp1253", "Αθήνα Μαρία"),
        ("cp1250", "Łódź Wałęsa Gdańsk"),
    ],
)
def test_text_in_another_code_page_is_refused_until_that_is_named(classify, encoding, names):
    content = (table_of(names) + "9,plain,0.5\n" * 500).encode(encoding)
    assert "--encoding" in classify(content).refusal
    rows = classify(content, f"--as log-ratio --encoding {encoding}").rows
    assert " ".join(row[1] for row in rows[1:]).startswith(names)


@pytest.mark.parametrize("names", ["é", "€5 25°C 5µg", "Müller Größe", "José Muñoz Hélène"])
def test_western_text_needs_no_option(classify, names):
    rows = classify(table_of(names).encode("cp1252")).rows
    assert [row[1] for row in rows[1:]] == names.split()


@pytest.mark.parametrize("start", ["", "a"])
def test_a_long_line_of_utf8_is_not_taken_for_windows_text(classify, start):
    name = start + "é" * 120_000
    assert classify(table_of(name)).rows[1][1] == name


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_summary_below_the_table_does_not_displace_its_header(misclass, kind):
    rows = [["id", "z"], ["a", 1], ["b", "NA"], ["c", 2], ["statistic", "z", "n"], ["max", 2, 2]]
    Path("in.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save("in.xlsx")
    refusal = misclass(f"classify in.{kind} --column z --as log-ratio").refusal
    assert ("line 5 has more" if kind == "csv" else "data row 2") in refusal


def test_a_row_of_words_does_not_displace_the_header(classify):
    content = "name,2020,z\nx,1,1\ny,1,2\nz,NA,none\nw,1,3\n"
    assert len(classify(content, "--as log-ratio --keep-missing").rows) == 5


@pytest.mark.parametrize("last", ["Mean,0.00", "Total (n = 3),0.012"])
def test_a_rounded_or_annotated_summary_is_refused(classify, last):
    assert "of the rows above" in classify(f"id,z\na,0.011\nb,-0.003\nc,0.004\n{last}\n").refusal
