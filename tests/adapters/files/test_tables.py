import csv
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nightlight.adapters.dates import DateOrder
from nightlight.adapters.files import read_rows
from nightlight.core import Level, Post
from nightlight.core.errors import InputError, LimitError

TIRED, WALK = "我真的很累，不知道还能撑多久", "Nice day, so I walked"
CLEAN = f'text,label,time\n{TIRED},distress,2024-03-14 02:30\n"{WALK}",none,2024-03-02 15:00\n'
at = datetime.fromisoformat
EXPECTED = [
    (Post(TIRED, at("2024-03-14T02:30")), Level.DISTRESS),
    (Post(WALK, at("2024-03-02T15:00")), Level.NONE),
]


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, name="posts.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_rows(tmp_path / name, **options))

    return save_and_read


def dated(first, second):
    return CLEAN.replace("2024-03-14 02:30", first).replace("2024-03-02 15:00", second)


SAVED = {
    "gbk": CLEAN.encode("gbk"),
    "utf-16": CLEAN.replace(",d", "\td").replace(",2", "\t2").replace(",n", "\tn").replace(",l", "\tl")
    .replace(",t", "\tt").encode("utf-16"),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "semicolons": f"sep=;\ntext;label;time\n{TIRED};distress;2024-03-14 02:30\n{WALK};None;2024-03-02 15:00",
    "title": f"Message\nExported by: Ann\n\n{CLEAN}",
    "capitals": CLEAN.replace("text,label,time", "Text , LABEL, Time"),
    "chinese header": CLEAN.replace("text,label,time", "内容,标签,发布时间"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "joined": CLEAN.replace('\n"', '\n\ufefftext,label,time\n"'),
    "day first": dated("14/03/2024 02:30", "02/03/2024 15:00"),
    "month first": dated("3/14/24 2:30 AM", "3/2/24 3:00 PM"),
    "chinese dates": dated("2024年3月14日 凌晨2:30", "2024/3/2 下午 03:00:00"),
    "serials": dated("45365.1041667", "45353.625"),
    "epoch": dated("1710383400", "1709391600000"),
    "split date": f'Date,Time,Text,Label\n14 Mar 2024,2:30,{TIRED},distress\n2 Mar 2024,15:00,"{WALK}",none',
}  # fmt: skip


@pytest.mark.parametrize("variant", SAVED)
@pytest.mark.parametrize("name", ["posts.csv", "posts.TXT"])
def test_a_table_as_people_save_it_reads_like_a_clean_one(read, variant, name):
    assert [(row.post, row.label) for row in read(SAVED[variant], name, labelled=True)] == EXPECTED


def test_big5_and_windows_text_are_read_and_the_guess_is_stated(read, caplog):
    for text, encoding in ("我真的很累，不知道還能撐多久", "big5"), ("I can’t do this – really", "cp1252"):
        assert read(f"text\n{text}".encode(encoding))[0].post.text == text
        assert f"was read as {encoding}" in caplog.text


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8"])
def test_chinese_that_starts_late_in_a_large_file_is_still_recognised(read, encoding):
    assert read((f"{WALK * 20}\n" * 500 + TIRED).encode(encoding), "chat.txt")[-1].post.text == TIRED


def test_dates_that_can_be_read_two_ways_are_never_guessed(read):
    ambiguous = dated("01/02/2024 02:30", "03/04/2024 15:00")
    with pytest.raises(InputError, match=r"01/02/2024 on line 2 .* --dates"):
        read(ambiguous)
    assert read(ambiguous, dates=DateOrder.DAY_FIRST)[0].post.time.month == 2
    assert read(f"{ambiguous}later,none,03/14/2024")[0].post.time.month == 1


def test_an_unreadable_time_costs_only_itself_and_a_bare_date_is_not_the_night(read, caplog):
    first, second = read(dated("刚刚", "2024-03-02"))
    assert (first.post.time, second.post.time.hour) == (None, 12)
    assert "time on line 2" in caplog.text


def test_a_stray_quote_swallows_no_rows(read):
    rows = read('label\ttext\nnone\t"oh well\nnone\t"fine" he said\nrisk\tlast', "posts.tsv")
    assert [(row.line, row.post.text) for row in rows] == [
        (2, '"oh well'),
        (3, '"fine" he said'),
        (4, "last"),
    ]


def test_one_column_keeps_its_commas_and_can_have_any_name(read):
    assert read(f"said\n{WALK}", column="Said")[0].post.text == WALK


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,stuff\n1,secret", "no column is named"),
        ("text,label\nsecret, unquoted,none", "line 2 has 3 cells"),
        ("text,label\nsecret,1", 'line 2 needs a "label"'),
        (f"text,label\n{TIRED},none\n".encode() * 9 + b"\xe6\x88,none\n", "--encoding"),
        (f"text,label\n{TIRED},none\n".encode("gbk") * 9 + b"\xce,none\n", "--encoding"),
        (b"\xd0\xcf\x11\xe0secret", "Save it as .xlsx"),
        (b"PK\x03\x04secret", "not a whole .xlsx"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause_and_quotes_nobody(read, content, message):
    with pytest.raises(InputError, match=f"posts.csv: .*{message}") as raised:
        read(content, labelled=True)
    assert "secret" not in str(raised.value)


def test_a_text_past_the_limit_is_refused(read):
    assert len(read("text\n" + "a" * 200_000)) == 1
    with pytest.raises(LimitError, match="line 2 is over 200,000"):
        read("text\n" + "a" * 200_001)


@given(
    st.lists(st.text(" ,;\t\n\"'|ab累了", max_size=12).map(lambda text: f"<{text}>"), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_whatever_a_csv_writer_saves_comes_back(tmp_path_factory, texts, separator, encoding):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert [row.post.text for row in read_rows(path)] == texts
