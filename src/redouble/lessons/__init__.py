"""A teacher's set of boards: kinds of deal by quota, turned round the table and numbered."""
