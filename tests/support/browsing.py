"""What a user does in the web app's pages."""

from playwright.sync_api import expect


def screen(page, name):
    page.get_by_role("link", name=name).click()
    return page.locator(f"[data-screen={name.lower()}]")


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def pick(place, cards):
    """Cards and wildcards, from the decks in the middle."""
    for card in cards.split():
        place.locator(f'.centre [data-card="{card}"]:visible').click()


def cards_in(place):
    return [card.get_attribute("data-card") for card in place.locator("[data-card]").all()]


def downloaded(page, name):
    with page.expect_download(timeout=120_000) as download:
        press(page, name)
    return download.value


def settled_odds(page):
    odds = page.get_by_role("status", name="Odds")
    expect(odds).to_have_attribute("aria-busy", "false")
    return odds


def drop(page, name, text):
    files = page.evaluate_handle(
        """([name, text]) => {
            const files = new DataTransfer();
            files.items.add(new File([text], name));
            return files;
        }""",
        [name, text],
    )
    page.dispatch_event("main", "drop", {"dataTransfer": files})


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
