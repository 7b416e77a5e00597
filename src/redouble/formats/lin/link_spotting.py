"""The quick tests for a link, which every line of a file may have to pass."""

import re

# The viewer's address, encoded again if it is inside another, as a mail filter leaves it. BBO's
# short address. And the call that shows a deal on a page of My Hands.
LINK = re.compile(
    r"handviewer\.html?(?:\?|(?P<nested>%3F))"
    r"|(?P<short>tinyurl\.bridgebase\.com/)(?=\w)"
    r"|hv_popuplin\((?P<popup>'|&#0?39;|&#x27;|&apos;)",
    re.IGNORECASE,
)
PIECE_OF_A_LINK = re.compile(
    r"(?:\b|%7C|%3D)(?:md|mb|pc)%7C|[?&](?:lin=\w\w(?:\||%7C)|[nesw]=s[2-9tjqka]*+h)", re.IGNORECASE
)
