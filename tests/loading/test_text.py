import gzip

import pytest

from pgsim.errors import InputError, PgsimError
from pgsim.loading import text
from pgsim.loading.catalogue import MAPS
from pgsim.loading.export import map_sheets
from pgsim.notices import PgsimWarning

CLEAN = 'city = "Köln"\nmap = "Québec"\n'
SAVED = {
    "utf-8": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "utf-16 from Windows": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "utf-32": CLEAN.encode("utf-32"),
    "ctrl-z": CLEAN.rstrip().encode() + b"\x1a",
}
TAKEN_FOR_1250 = pytest.mark.xfail(reason="chardet takes the ø of København for a Czech ř")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "mes règles.toml"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", SAVED)
def test_every_encoding_reads_as_the_clean_file(file, form):
    file.write_bytes(SAVED[form])
    assert text.read_toml(file) == {"city": "Köln", "map": "Québec"}
    lines = list(enumerate(CLEAN.splitlines(), 1))
    assert list(text.open_lines(file)) == lines
    file.write_bytes(gzip.compress(SAVED[form]))
    assert list(text.open_lines(file)) == lines


@pytest.mark.parametrize(
    ("cities", "encoding", "noted"),
    [
        ("Münster Köln Lübeck Düsseldorf", "mac-roman", "MacRoman"),
        ("Łódź Kraków Gdańsk Wrocław", "cp1250", "Windows-1250"),
        ("Tromsø Bodø Ålesund Oslo", "cp1252", "Windows-1252"),
        ("Москва Казань Самара Омск", "cp1251", "Windows-1251"),
        ("서울 부산 대구 인천", "cp949", "CP949"),
    ],
)
def test_a_file_that_is_not_unicode_is_read_with_a_note(file, cities, encoding, noted):
    clean = "city,region\n" + "".join(f"{city},red\n" for city in cities.split())
    file.write_bytes(clean.encode(encoding))
    with pytest.warns(PgsimWarning, match=f"mes règles.toml is not Unicode, and was read as {noted}"):
        assert text.read_text(file) == clean


@pytest.mark.filterwarnings("ignore::pgsim.notices.PgsimWarning")
@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[TAKEN_FOR_1250] * (name in ("europe", "northern-europe")))
        for name in MAPS.names()
    ],
)
def test_a_shipped_map_survives_windows_1252(file, name):
    for clean in (MAPS.path(name).read_text("utf-8"), *map_sheets(name).values()):
        saved = clean.encode("cp1252", "ignore")
        file.write_bytes(saved)
        assert text.read_text(file) == saved.decode("cp1252")


@pytest.mark.filterwarnings("ignore::pgsim.notices.PgsimWarning")
@pytest.mark.parametrize("word", ["Århus", "naïve", "København", "Gießen", "Nîmes", "5 €", "“quoted”"])
def test_one_accent_in_windows_1252(file, word):
    for clean in f'title = "The {word} study"\ngames = 1000\n', f"city,region\n{word},red\nAlpha,blue\n":
        file.write_bytes(clean.encode("cp1252"))
        assert text.read_text(file) == clean


def test_accents_may_first_appear_late_in_a_long_file(file):
    file.write_bytes((b"x" * 999_999 + b"\n") * 6 + "Köln".encode())
    assert list(text.open_lines(file))[-1] == (7, "Köln")


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"a = 1\nculling = True", r"line 2.*culling = True.*lower case"),
        ("map = “usa”".encode(), "straight quotes"),
        (rb'map = "C:\maps\usa.toml"', "single quotes"),
        (b"games = 100,000", "100_000"),
        (b"a = 1\na = 2\n", "given twice.*line 2"),
        (b"a = " + b"[" * 20 + b"]" * 20, "nested deeper"),
        (b"a = " + b"[" * 100_000, "nested deeper"),
        (b"a." * 400_000 + b"a = 1", "nested deeper"),
        (b"a = " + b"9" * 5000, "too many digits"),
        (b"#" * (text.MAX_FILE_BYTES + 1), "larger than the limit"),
        (b"PK\x03\x04", "workbook"),
        (b"\x89PNG\0\0", "not a text file"),
        (b"\xff\xfea\0b", "damaged"),
    ],
    ids=range(13),
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(file, saved, cause):
    file.write_bytes(saved)
    with pytest.raises(InputError, match=f"mes règles.toml: .*{cause}"):
        text.read_toml(file)


def test_toml_pasted_from_a_web_page(file):
    file.write_text("```toml\n" + CLEAN.replace(" ", "\u00a0") + "```\n", encoding="utf-8")
    assert text.read_toml(file) == {"city": "Köln", "map": "Québec"}


def test_what_is_no_file_is_refused(tmp_path):
    for path, cause in ((tmp_path / "x", "no such file"), (tmp_path, "a folder"), ("a\0b", "cannot be read")):
        with pytest.raises(InputError, match=cause):
            text.read_text(path)


def test_a_stream_that_is_cut_short_or_has_no_line_ends_is_refused(file):
    file.write_bytes(gzip.compress(CLEAN.encode())[:-12])
    with pytest.raises(InputError, match="cut short"):
        list(text.open_lines(file))
    file.write_bytes(gzip.compress(b"{}\n" + b"x" * (text.MAX_LINE_LENGTH + 1)))
    with pytest.raises(InputError, match="line 2 is longer than the limit"):
        list(text.open_lines(file))


def test_writing_makes_the_folder_or_names_the_file(tmp_path):
    text.write_text(tmp_path / "new" / "a.toml", CLEAN)
    assert text.read_text(tmp_path / "new" / "a.toml") == CLEAN
    with pytest.raises(PgsimError, match=r"b\.toml"):
        text.write_text(tmp_path / "new" / "a.toml" / "b.toml", CLEAN)
