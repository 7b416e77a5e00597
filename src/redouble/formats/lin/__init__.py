"""The LIN files and hand-viewer links of Bridge Base Online."""
