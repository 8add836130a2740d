"""The report: figure style, number formats, and one Typst source rendered to HTML and PDF."""
