import pytest

from pgsim.errors import InputError
from pgsim.loading.sheets import Sheet

SHEET = Sheet({"city": ("name",), "region": (), "latitude": ("lat",)}, required=2)


def cells(tmp_path, text):
    path = tmp_path / "cities.csv"
    path.write_text(text, encoding="utf-8")
    return [row for _, row in SHEET.read(path)]


@pytest.mark.parametrize(
    "text",
    [
        "city,region\nKöln,red\nWien,blue\n",
        "city;region\nKöln;red\nWien;blue",
        "city\tregion\nKöln\tred\nWien\tblue\n",
        "sep=;\ncity;region\nKöln;red\nWien;blue\n",
        "My map, second try,\n\ncity,region,\nKöln,red,\n,,\n\nWien,blue,\n,,\n",
        ' REGION , Name (as printed) \n red , "Köln"\nblue,Wien\n',
        ",city,notes,region,lat\n1,Köln,big,red,\n2,Wien,,blue\n",
        "# a comment\ncity,region\nKöln,red\n# the east, later\ncity,region\nWien,blue\n",
    ],
)
def test_a_sheet_as_people_save_it(tmp_path, text):
    assert cells(tmp_path, text) == [{"city": "Köln", "region": "red"}, {"city": "Wien", "region": "blue"}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header row"),
        ("city,region\n,\n", "no rows below the header"),
        ("Köln,red\n", "no header row with the columns city, region"),
        ("city,regoin\n", "missing: region"),
        ("city,region,name\n", "two columns give the city"),
        ("city,region,lattitude\n", "Did you mean 'latitude'"),
        ("city,region,lat\nKöln,red,50,9\n", "line 2: more cells than the header"),
        ('city,region\n"' + "x" * 200_000, "not CSV"),
    ],
    ids=range(8),
)
def test_an_unclear_sheet_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"cities.csv.*{cause}"):
        cells(tmp_path, text)


def test_rows_in_toml_are_lists_or_tables():
    rows = SHEET.rows([["Köln", "red"], {"Name": "Wien", "region": "blue", "lat": 0}], "cities")
    assert rows == [
        ("cities, row 1", {"city": "Köln", "region": "red"}),
        ("cities, row 2", {"city": "Wien", "region": "blue", "latitude": 0}),
    ]
