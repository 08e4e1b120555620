from datetime import date, datetime, time
from zipfile import ZipFile

import openpyxl
import pytest
from nightlight.adapters.files import read_rows
from nightlight.core import Post
from nightlight.core.errors import InputError
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from tests.workbooks import save_workbook

TIRED, WALK = "我真的很累，不知道还能撑多久", "Nice day, so I walked"
at = datetime.fromisoformat


@pytest.fixture
def path(tmp_path):
    return tmp_path / "posts.xlsx"


def rewrite(path, part, old, new):
    with ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert old in parts[part]
    with ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content.replace(old, new) if name == part else content)


@pytest.mark.parametrize("epoch", [WINDOWS_EPOCH, MAC_EPOCH])
def test_every_sheet_with_a_text_column_is_read_and_named(path, epoch):
    book = openpyxl.Workbook()
    book.epoch = epoch
    book.active.append(["Notes on this export"])
    for name, when, text in ("One", at("2024-03-14T00:00"), TIRED), ("Two", date(2024, 3, 2), WALK):
        sheet = book.create_sheet(name)
        for cells in ["March"], [], [None, "Time", None, "内容"], [None, when, None, text]:
            sheet.append(cells)
    book.save(path)
    assert [(row.post, row.source, row.line) for row in read_rows(path)] == [
        (Post(TIRED, at("2024-03-14T00:00")), "posts.xlsx (One)", 4),
        (Post(WALK, at("2024-03-02T12:00")), "posts.xlsx (Two)", 4),
    ]


def test_clock_times_numbers_and_ticks(path):
    book = openpyxl.Workbook()
    book.active.append(["date", "time", "user", "repost", "text"])
    book.active.append([date(2024, 3, 2), time(2, 30), 1234567890123, True, WALK])
    book.save(path)
    assert [row.post for row in read_rows(path)] == [
        Post(WALK, at("2024-03-02T02:30"), True, "1234567890123")
    ]


def test_shared_texts_with_formatting_guides_and_escapes(path):
    save_workbook(path, [["text", "user"], ["rich", "Ann"], ["a_x000D_\nb_x005F_x0041_ & c", "Ann"]])
    runs = "<r><rPr><b/></rPr><t>很</t></r><r><t>累</t></r><rPh><t>lei</t></rPh>"
    rewrite(path, "xl/sharedStrings.xml", "<t>rich</t>", runs)
    assert [(row.post.text, row.post.user, row.source) for row in read_rows(path)] == [
        ("很累", "Ann", "posts.xlsx"),
        ("a\nb_x0041_ & c", "Ann", "posts.xlsx"),
    ]


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("xl/worksheets/sheet1.xml", "<v>1</v>", "<v>9</v>"),
        ("xl/worksheets/sheet1.xml", "</sheetData></worksheet>", ""),
        ("xl/sharedStrings.xml", "</si>", "</s"),
        ("xl/_rels/workbook.xml.rels", "sheet1.xml", "lost.xml"),
        ("xl/workbook.xml", "<sheet ", "<paragraph "),
    ],
)
def test_a_damaged_workbook_is_refused(path, part, old, new):
    save_workbook(path, [["text"], [WALK]])
    rewrite(path, part, old, new)
    with pytest.raises(InputError, match=r"posts\.xlsx: not a whole \.xlsx"):
        list(read_rows(path))
