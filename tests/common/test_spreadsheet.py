import csv
from io import BytesIO, StringIO

from hypothesis import example, given
from hypothesis import strategies as st
from openpyxl import load_workbook
from twisted.trial.unittest import SynchronousTestCase

from battle.common.spreadsheet import as_csv, as_xlsx


class SpreadsheetTests(SynchronousTestCase):
    @given(st.text('a;,\t "=+-@', max_size=8))
    @example("a;=1+1;")
    def test_no_separator_makes_text_a_formula(self, name):
        text = as_csv(["rank", name], [[1, name, name], [name, 2]]).decode("utf-8-sig")
        for separator in ",;\t":
            for row in csv.reader(StringIO(text), delimiter=separator):
                self.assertEqual([cell for cell in row if cell.strip(' "')[:1] in {*"=+-@"}], [])

    def test_ordinary_text_is_left_alone_and_whole_numbers_have_no_point(self):
        written = as_csv(["name", "points"], [["Anne-Marie; jr", 1.0, 0.5]])
        self.assertEqual(written.splitlines()[1], b'"Anne-Marie; jr",1,0.5')

    def test_a_workbook_keeps_text_and_numbers_apart(self):
        row = ["007", "=1+1", "#N/A", "a\x1b", 1.5, 2]
        sheet = load_workbook(BytesIO(as_xlsx(["name"], [row]))).active
        self.assertEqual([cell.value for cell in sheet[2]], [*row[:3], "a\ufffd", 1.5, 2])
        self.assertEqual([cell.data_type for cell in sheet[2]], [*"ssssnn"])
