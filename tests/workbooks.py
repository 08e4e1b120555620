"""Workbooks as Excel saves them, with their texts in a shared table. openpyxl writes them into the cells."""

from string import ascii_uppercase
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"


def _links(**targets):
    links = (
        f'<Relationship Id="{kind}" Type="{_LINKS}/{kind}" Target="{to}"/>' for kind, to in targets.items()
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{"".join(links)}</Relationships>'


def save_workbook(path, rows):
    texts = {}
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
            sheet.write(f"<worksheet {_MAIN}><sheetData>".encode())
            for number, row in enumerate(rows, 1):
                cells = (
                    f'<c r="{column}{number}" t="s"><v>{texts.setdefault(text, len(texts))}</v></c>'
                    for column, text in zip(ascii_uppercase, row, strict=False)
                )
                sheet.write(f'<row r="{number}" ht="15">{"".join(cells)}</row>'.encode())
            sheet.write(b"</sheetData></worksheet>")
        entries = "".join(f"<si><t>{escape(text)}</t></si>" for text in texts)
        archive.writestr("xl/sharedStrings.xml", f"<sst {_MAIN}>{entries}</sst>")
        archive.writestr("_rels/.rels", _links(officeDocument="xl/workbook.xml"))
        parts = _links(worksheet="worksheets/sheet1.xml", sharedStrings="sharedStrings.xml")
        archive.writestr("xl/_rels/workbook.xml.rels", parts)
        sheets = '<sheets><sheet name="Sheet1" sheetId="1" r:id="worksheet"/></sheets>'
        archive.writestr("xl/workbook.xml", f'<workbook {_MAIN} xmlns:r="{_LINKS}">{sheets}</workbook>')
