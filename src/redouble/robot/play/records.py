from redouble.robot.table import _is_unbid

is_unbid = _is_unbid
