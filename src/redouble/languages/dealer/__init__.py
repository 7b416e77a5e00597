"""The language of Hans van Staveren's Dealer, with its later additions."""
