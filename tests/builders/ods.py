"""OpenDocument spreadsheets."""

import zipfile


def ods_cell(value, attributes=""):
    return (
        f'<table:table-cell office:value-type="string" {attributes}>'
        f"<text:p>{value}</text:p></table:table-cell>"
    )


def ods_row(cells, repeats=1):
    return f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'


def ods(path, rows):
    """Write as LibreOffice does, with the sheet's empty remainder as one repeated row."""
    rest = ods_row('<table:table-cell table:number-columns-repeated="1024"/>', 1_000_000)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            '<office:document-content><office:body><office:spreadsheet><table:table table:name="S">'
            f"{''.join(rows)}{rest}</table:table></office:spreadsheet></office:body>"
            "</office:document-content>",
        )
    return path


def ods_table(path, rows):
    return ods(path, [ods_row("".join(map(ods_cell, row))) for row in rows])
