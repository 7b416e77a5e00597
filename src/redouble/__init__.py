"""Redouble, a contract-bridge toolkit.

The `redouble` command is the public interface. The modules of this package are private.
"""

__version__ = "0.1.0"
