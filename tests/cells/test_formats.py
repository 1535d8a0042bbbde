"""Workbooks, Parquet, ARFF and code pages give the same cells as a clean CSV file."""

import datetime
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from mlp_tui.cells import parquet, workbook_size
from mlp_tui.cells.opening import read_table
from mlp_tui.errors import MlpError

ROWS = [
    [n / 8, 900 + n * 37, ["sun", "shade", "forêt, deep"][n % 3], ["007", "1.10"][n % 2]] for n in range(30)
]
NAMES = ["height", "seeds", "place", "plot"]


def cells_of(path, **options):
    table = read_table(path, print, **options).with_labels_in(["plot"])
    return table.names, table.cells.to_numpy().tolist()


@pytest.fixture
def book(tmp_path):
    def book(change=lambda sheet: None, **sheets):
        made = openpyxl.Workbook()
        made.remove(made.active)
        for name, rows in sheets.items():
            sheet = made.create_sheet(name)
            for row in rows:
                sheet.append(row)
        change(sheet)
        made.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return book


def test_a_sheet_with_a_title_a_margin_and_a_total(book):
    rows = [["Plants, by place"], [], NAMES, *ROWS, ["Total", 43095]]
    path = book(Plants=[[None, *row] for row in rows])
    assert cells_of(path) == (NAMES, ROWS)
    assert read_table(path, print).cells.index[0] == 4


def test_the_sheet_is_the_one_with_the_target_or_else_the_largest(book):
    path, notes = book(Notes=[["About"], ["seeds"]], Small=[["a", "b"], [1, 2]], Plants=[NAMES, *ROWS]), []
    assert read_table(path, notes.append).names == NAMES
    assert "the sheet 'Plants'" in notes[0]
    assert read_table(path, print, target="seeds").names == NAMES
    for options in ({"target": "B"}, {"sheet": "small"}, {"sheet": "2"}, {"known": ["a", "b"]}):
        assert read_table(path, print, **options).names == ["a", "b"]
    with pytest.raises(MlpError, match="Its sheets are 'Notes', 'Small', 'Plants'"):
        read_table(path, print, sheet="Trees")


def test_numbers_typed_as_text_with_decimal_commas_beside_real_ones(book):
    path = book(Data=[["typed", "income", "real"], ["1,5", "12.345", 1.125], ["2,25", "950", 0.5]])
    assert read_table(path, print).cells.to_numpy().tolist() == [[1.5, 12345, 1.125], [2.25, 950, 0.5]]


def test_dates_errors_and_merged_cells(book):
    rows = [["site", "day", "size"], *([f"s{n}", datetime.date(2024, 1, n + 1), n + 0.5] for n in range(6))]
    rows[3][2] = "#DIV/0!"
    cells = read_table(book(lambda sheet: sheet.merge_cells("A2:A4"), Data=rows), print).cells
    assert cells["site"].tolist() == ["s0", "s0", "s0", "s3", "s4", "s5"]
    assert cells["day"].iloc[1] == "2024-01-02"
    assert cells["size"].isna().tolist() == [False, False, True, False, False, False]


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_a_far_cell_is_refused_before_memory_is_set_aside(book):
    path = book(lambda sheet: sheet.cell(1_000_000, 16_000, "x"), Plants=[NAMES, *ROWS])
    code = (
        "import pathlib, resource, sys; from mlp_tui.cells.opening import read_table;"
        "resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31));"
        "read_table(pathlib.Path(sys.argv[1]), print)"
    )
    ended = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True, check=False)
    assert "reaches row 1,000,000 and column 16,000" in ended.stderr


def test_a_far_cell_that_is_only_formatted_does_no_harm(book):
    def format_far_cell(sheet):
        sheet.cell(1_000_000, 16_000).number_format = "0.00"

    assert cells_of(book(format_far_cell, Plants=[NAMES, *ROWS])) == (NAMES, ROWS)


def test_workbooks_that_cannot_be_read(book, save, monkeypatch):
    path = book(Plants=[NAMES, *ROWS])
    with zipfile.ZipFile(path.with_name("other.xlsx"), "w") as archive:
        archive.writestr("notes.txt", "hello")
    for damaged in (save(path.read_bytes()[:900], "cut.xlsx"), path.with_name("other.xlsx")):
        with pytest.raises(MlpError, match="damaged, or is no workbook"):
            read_table(damaged, print)
    with pytest.raises(MlpError, match="--sheet is for workbooks"):
        read_table(save(["a,b", "1,2"]), print, sheet="1")
    monkeypatch.setattr(workbook_size, "MAX_WORKBOOK_BYTES", 10_000)
    with pytest.raises(MlpError, match="limit for a workbook"):
        read_table(path, print)


def test_parquet(tmp_path, monkeypatch):
    path = tmp_path / "plants.parquet"
    pd.DataFrame(ROWS, columns=NAMES).set_index("height").to_parquet(path)
    assert cells_of(path) == (NAMES, ROWS)
    monkeypatch.setattr(parquet, "MAX_CELLS", 100)
    with pytest.raises(MlpError, match="past the limit"):
        read_table(path, print)
    path.write_bytes(path.read_bytes()[:-50])
    with pytest.raises(MlpError, match="damaged or incomplete"):
        read_table(path, print)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(MlpError, match="pip install pyarrow"):
        read_table(path, print)


ARFF = """% Plants
@RELATION plants

@attribute 'height' real
  @ATTRIBUTE "seeds" integer
@attribute place string
@attribute plot {007, 1.10}
@data
% The first field
"""


def test_arff_names_and_kinds_come_from_its_header(save):
    path = save(ARFF + "".join(f"{a},{b}, '{c}',{d}\n" for a, b, c, d in ROWS), "plants.arff")
    assert cells_of(path) == (NAMES, ROWS)
    table = read_table(path, print)
    assert (table.categories, table.cells.index[0]) == ({"plot"}, 10)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ARFF + "{0 1.5, 3 007}\n", "sparse"),
        (ARFF.replace("@data", ""), "no @data"),
        (ARFF.replace("real", "odd") + "1,2,a,007\n", "@attribute lines"),
        (ARFF + "1,2,007\n" * 9, "4 columns"),
    ],
)
def test_arff_that_cannot_be_read(save, text, message):
    with pytest.raises(MlpError, match=message):
        read_table(save(text, "plants.arff"), print)


@pytest.mark.parametrize(
    ("encoding", "names", "towns", "answers"),
    [
        ("cp1250", "wiek;miasto;odpowiedź", ["Łódź", "Gdańsk", "Poznań"], ["średni", "zły"]),
        ("cp1251", "возраст;город;ответ", ["Омск", "Москва", "Казань"], ["да", "нет"]),
        ("cp1252", "âge;ville;réponse", ["Orléans", "Nîmes", "Besançon"], ["sûr", "peut-être"]),
        ("cp1254", "yaş;şehir;sonuç", ["İzmir", "Muğla", "Ağrı"], ["evet", "hayır"]),
        ("gbk", "年龄;城市;流失", ["北京", "上海", "广州"], ["是", "否"]),
        ("shift_jis", "年齢;地域;解約", ["東京", "京都", "大阪"], ["はい", "いいえ"]),
    ],
)
def test_code_pages(save, encoding, names, towns, answers):
    rows = [[20 + n, towns[n % 3], answers[n % 2]] for n in range(60)]
    text, notes = "\n".join([names, *(";".join(map(str, row)) for row in rows)]), []
    table = read_table(save(text.encode(encoding)), notes.append)
    assert (table.names, table.cells.to_numpy().tolist()) == (names.split(";"), rows)
    assert "--encoding" in notes[0]
    read_table(save(text), pytest.fail)


def test_the_user_has_the_last_word_on_the_encoding(save):
    path = save("town,size\nGyőr,1\nPécs,2\n".encode("cp852"))
    assert read_table(path, pytest.fail, encoding="cp852").cells["town"].tolist() == ["Győr", "Pécs"]
    for encoding, message in (
        ("utf-8", "not in utf-8"),
        ("klingon", "no encoding called"),
        ("hex", "no encoding"),
    ):
        with pytest.raises(MlpError, match=message):
            read_table(path, print, encoding=encoding)


def open_document(path, rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="A">'
            f"{rows}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


def open_row(cells, repeats=1):
    def written(cell):
        if isinstance(cell, str):
            return f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{cell}"/>'

    filled, margin = "".join(map(written, cells)), '<table:table-cell table:number-columns-repeated="1000"/>'
    return f'<table:table-row table:number-rows-repeated="{repeats}">{filled}{margin}</table:table-row>'


def test_an_open_document_with_the_empty_rows_that_pad_it(tmp_path):
    rows = "".join(map(open_row, [NAMES, *ROWS])) + open_row([], repeats=1_000_000)
    assert cells_of(open_document(tmp_path / "book.ods", rows)) == (NAMES, ROWS)


@pytest.mark.parametrize(("cells", "message"), [([1] * 50, "20,000,000 cells"), (["a" * 9000], "1,024 MB")])
def test_an_open_document_that_repeats_too_much(tmp_path, cells, message):
    with pytest.raises(MlpError, match=message):
        read_table(open_document(tmp_path / "book.ods", open_row(cells, repeats=1_000_000)), print)


def test_a_workbook_of_the_old_kind():
    assert cells_of(Path(__file__).with_name("plants.xls")) == (NAMES, ROWS)


def test_a_shared_text_counts_for_each_cell_that_shows_it(tmp_path):
    with zipfile.ZipFile(tmp_path / "book.xlsx", "w") as archive:
        archive.writestr(
            "xl/sharedStrings.xml", f"<sst><si><t>a</t></si><si><t>{'a' * 30_000}</t></si></sst>"
        )
        archive.writestr("xl/worksheets/sheet1.xml", '<c t="s"><v>1</v></c>' * 40_000)
    with pytest.raises(MlpError, match="1,024 MB"):
        read_table(tmp_path / "book.xlsx", print)


@pytest.mark.parametrize(
    ("name", "message"), [("export.xls", "is a web page"), ("survey.sav", "format that is not read")]
)
def test_other_formats_are_named(tmp_path, name, message):
    pd.DataFrame(ROWS).to_html(tmp_path / name)
    with pytest.raises(MlpError, match=message):
        read_table(tmp_path / name, print)
