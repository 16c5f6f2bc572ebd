"""Prints the built site as one PDF, by joining its pages into one and handing that to Chromium."""

from html import escape
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import sync_playwright

from autograder.errors import CourseError

PRINT_STYLE = Path(__file__).with_name("print.css")
# The width of the text on an A4 page with the margins of `print.css`, in CSS pixels. Figures that
# scripts draw take their size from the window.
TEXT_WIDTH = 658
# The theme's scripts expect its navigation, which the printed book leaves out.
SCRIPTS_TO_KEEP = ("mathjax/", "window.MathJax", "interactive/")
FINISH_DRAWING = """async () => {
    await window.MathJax?.startup.promise;
    await document.fonts.ready;
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    // Paper cannot scroll, so whatever is too wide shrinks.
    for (const box of document.querySelectorAll(".text_html, div.math")) {
        if (box.scrollWidth > box.clientWidth) box.style.zoom = box.clientWidth / box.scrollWidth;
    }
}"""


def write_pdf(site: Path, pages: list[str], chromium: str, destination: Path) -> None:
    joined = site / "whole-book.html"  # beside the pages, so that their relative paths hold
    joined.write_text(_join_pages(site, pages), encoding="utf-8")
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium)
            page = browser.new_page(viewport={"width": TEXT_WIDTH, "height": 1000})
            page.emulate_media(media="print")
            page.goto(joined.as_uri(), timeout=300_000)
            page.evaluate(FINISH_DRAWING)
            page.pdf(
                path=destination,
                prefer_css_page_size=True,
                print_background=True,
                outline=True,
                tagged=True,
            )
    except BrowserError as error:
        cause = error.message.splitlines()[0]
        raise CourseError(f"{chromium} could not print the PDF: {cause}") from error
    finally:
        joined.unlink()


def _join_pages(site: Path, pages: list[str]) -> str:
    documents = {
        name: BeautifulSoup((site / f"{name}.html").read_bytes(), "html.parser") for name in pages
    }
    assets = dict.fromkeys(
        str(tag)
        for document in documents.values()
        for tag in document.select("head > link[rel=stylesheet], head > script")
        if tag.name == "link" or any(part in str(tag) for part in SCRIPTS_TO_KEEP)
    )
    landing_page = documents[pages[0]]
    title = escape(landing_page.select(".logo__title")[0].get_text())
    contents = _table_of_contents(landing_page, pages)
    articles = [_for_print(documents[name].select("article")[0], name, pages) for name in pages]
    return f"""<!doctype html>
<html lang="en" data-theme="light">
<head><meta charset="utf-8"><title>{title}</title>{"".join(assets)}
<style>{PRINT_STYLE.read_text(encoding="utf-8")}</style></head>
<body><main class="bd-content">
<header class="cover"><img src="_static/logo.svg" alt=""><p>{title}</p>{contents}</header>
{"".join(articles)}
</main></body></html>"""


def _table_of_contents(landing_page: BeautifulSoup, pages: list[str]) -> str:
    menu = landing_page.select("nav.bd-links")[0]
    menu["class"] = "printed-contents"
    _link_within(menu, pages[0], pages)
    return str(menu)


def _for_print(article: Tag, name: str, pages: list[str]) -> str:
    for control in article.select(".headerlink, .notebook-download, .toctree-wrapper"):
        control.decompose()
    for button in article.select(".bundle"):
        button.string = "Download the exercises from the book's site."
    for folded in article.select("details"):
        folded["open"] = ""
    # Every chapter has a section called "takeaways", so ids gain their page's name.
    for target in article.select("[id]"):
        target["id"] = f"{name}--{target['id']}"
    article["id"] = f"{name}--"
    _link_within(article, name, pages)
    return str(article)


def _link_within(part: Tag, name: str, pages: list[str]) -> None:
    """Point links between pages at the joined page, and drop those to other files of the site."""
    for link in part.select("a[href]"):
        url = urlsplit(str(link["href"]))
        if url.scheme:
            continue
        page = url.path.removesuffix(".html") or name
        if page in pages:
            link["href"] = f"#{page}--{url.fragment}"
        else:
            del link["href"]
