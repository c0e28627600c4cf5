"""The names in the test's warehouse, and ways to use its page."""

import xml.etree.ElementTree as ET

NAMES = ["</script><b>x", "a.b[0]", 'it\'s "q"', "温度"]
STUDY = "</script><img src=x> it's <b>温度"
LONG = "a rather long name for a driver, as people do write them"


def settle(page):
    page.wait_for_selector("body[aria-busy=false]", timeout=40_000)


def choose(page, **view):
    for name, value in view.items():
        page.select_option(f"select[name={name}]", value)
        settle(page)


def marks(page, chart):
    found = page.locator(f"#{chart} .role-mark > :is(path, line, text)")
    return found.evaluate_all("all => all.map(mark => mark.outerHTML)")


def shown(page):
    """The view by its selectors."""
    return [each.input_value() for each in page.locator("#view select").all()]


def pick(page, chart, choice):
    page.select_option(f"#{chart} select", choice)
    settle(page)


def labels(page, chart):
    return page.locator(f"#{chart} svg text").all_text_contents()


def saved(page, chart):
    """The name of the file, and its text."""
    with page.expect_download() as download:
        page.locator(f"#{chart} button", has_text="SVG").click()
    text = " ".join(ET.parse(download.value.path()).getroot().itertext())
    return download.value.suggested_filename, text
