"""What the JSON API takes and gives. The OpenAPI description is made from these."""
