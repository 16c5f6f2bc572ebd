"""Practice questions and playgrounds, in a small book with the real theme, opened from disk."""

import io
import re

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from markdown_it import MarkdownIt
from playwright.sync_api import expect
from sklearn import metrics
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from autograder.book.interactive import figures
from autograder.book.interactive.practice import as_markdown

CONFIG = """
extensions = ["myst_parser", "sphinx-mathjax-offline", "autograder.book.interactive"]
myst_enable_extensions = ["dollarmath"]
html_theme = "sphinx_book_theme"
html_context = {"default_mode": "auto"}
"""
QUESTION = "What is $R^2$ when `y_hat<y` everywhere?"
OPTIONS = """\
- [ ] Always
  zero.

  Zero is a tie with the mean.
- [x] It depends.

  Size matters, not sign.

  Look at $e_i^2$.
"""
PRACTICE = f"~~~{{practice}} {QUESTION}\n{OPTIONS}~~~\n"


def build(folder, pages, config):
    """Return the build's warnings."""
    (folder / "conf.py").write_text(config, encoding="utf-8")
    for name, text in pages.items():
        page = f"---\norphan: true\n---\n# {name}\n\n{text}"
        (folder / f"{name}.md").write_text(page, encoding="utf-8")
    warnings = io.StringIO()
    with docutils_namespace():
        Sphinx(
            folder, folder, folder / "html", folder / "trees", "html", {}, None, warnings
        ).build()
    return warnings.getvalue()


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("interactive")
    pages = {name: f"```{{playground}} {name}\nTry it.\n```\n" for name in figures.FIGURES}
    pages["all"] = "\n".join([*pages.values(), PRACTICE])
    assert build(folder, {**pages, "index": f"{PRACTICE}\n{PRACTICE}"}, CONFIG) == ""
    return folder / "html"


@pytest.fixture
def visit(browser, book):
    problems, pages = [], []

    def open_page(name, **options):
        page = browser.new_page(**options)
        pages.append(page)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.on("request", lambda sent: sent.url.startswith("http") and problems.append(sent.url))
        page.goto((book / f"{name}.html").as_uri())
        page.add_style_tag(content="html { scroll-behavior: auto !important }")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert problems == []


def number(text):
    return float(re.match(r"[-\d.e+]+", text.replace("−", "-"))[0])


def shown(page, name):
    return number(page.locator(f".playground dt:text-is('{name}') + dd").inner_text())


def slider(page, name):
    return page.get_by_role("slider", name=name)


def setting(page, name):
    return number(slider(page, name).get_attribute("aria-valuetext"))


def press(page, name):
    page.locator(".playground").get_by_role("button", name=name).click()


def centre(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def drag(page, index, offset):
    handle = page.locator(".playground-handle").nth(index)
    handle.hover()
    target = centre(handle) + offset
    page.mouse.down()
    page.mouse.move(*target, steps=3)
    page.mouse.up()
    assert centre(handle) == pytest.approx(target, abs=3)


def test_a_question_is_answered_wrongly_by_mouse_then_rightly_by_keyboard(visit):
    page = visit("index")
    first, second = page.locator("fieldset.practice").all()
    expect(first.locator("legend code")).to_have_text("y_hat<y")
    expect(first.locator("legend mjx-container")).to_be_visible()
    feedback = "[aria-live] .practice-explanation:visible"
    expect(page.locator(feedback)).to_have_count(0)

    first.get_by_text("Always zero.").click()
    expect(page.locator(feedback)).to_have_text(re.compile(r"Not quite\.\s*Zero is a tie"))
    page.keyboard.press("ArrowDown")
    expect(page.locator(feedback)).to_have_text(re.compile(r"Right\.\s*Size matters"))
    expect(page.locator(f"{feedback} mjx-container")).to_be_visible()

    second.get_by_role("radio", name="Always zero.").check()
    expect(page.locator(feedback)).to_have_count(2)
    page.emulate_media(media="print")
    expect(page.locator(feedback)).to_have_count(4)


def test_authoring_mistakes_are_warnings(tmp_path):
    pages = {
        "index": "```{playground} pie-chart\n```\n",
        "none": PRACTICE.replace("[x]", "[ ]"),
        "two": PRACTICE.replace("[ ]", "[x]"),
        "bare": PRACTICE.replace("  Zero is a tie with the mean.\n", ""),
    }
    warnings = build(tmp_path, pages, 'extensions = ["myst_parser", "autograder.book.interactive"]')
    assert re.search(r"index.md:6: .*unknown playground 'pie-chart'", warnings)
    assert re.search(r"none.md:6: .*exactly one \[x\] option, not 0", warnings)
    assert re.search(r"two.md:6: .*exactly one \[x\] option, not 2", warnings)
    assert re.search(r"bare.md:6: .*no explanation for 'Always zero.'", warnings)


def test_a_notebook_question_keeps_its_answer_folded():
    asked, folded = MarkdownIt().render(as_markdown(QUESTION, OPTIONS)).split("<details>")
    assert "<code>y_hat&lt;y</code>" in asked
    assert "<strong>B.</strong> It depends." in asked
    assert not re.search(r"right|wrong|\[x\]|Size matters", asked)
    assert "<strong>A is wrong.</strong>\nZero is a tie" in folded
    assert "<strong>B is right.</strong>\nSize matters" in folded
    assert "<p>Look at $e_i^2$.</p>" in folded


def test_only_pages_with_a_playground_load_plotly(book):
    assert "plotly.min.js" in (book / "outlier.html").read_text(encoding="utf-8")
    assert "plotly.min.js" not in (book / "index.html").read_text(encoding="utf-8")


def test_dragging_the_line_changes_its_mse(visit):
    page, data = visit("drag-line"), figures.drag_line()

    def checked_line():
        w, b = setting(page, "Weight w"), setting(page, "Intercept b")
        mse = metrics.mean_squared_error(data["y"], w * data["x"] + b)
        assert shown(page, "MSE") == pytest.approx(mse, abs=0.051)
        return w, b

    start = checked_line()
    drag(page, 0, (0, 50))
    drag(page, 1, (0, -40))
    w, b = checked_line()
    assert w > start[0] and b < start[1]

    press(page, "Show the best fit")
    best = LinearRegression().fit(data["x"][:, None], data["y"])
    assert checked_line() == pytest.approx((best.coef_[0], best.intercept_), abs=0.0051)
    assert shown(page, "MSE") == shown(page, "Lowest possible")


def test_dragging_the_outlier_changes_three_scores(visit):
    page, data = visit("outlier"), figures.outlier()
    X, y, moved = data["x"][:, None], data["y"], data["moved"]
    predictions = LinearRegression().fit(X, y).predict(X)
    drag(page, 0, (0, -110))
    # The handle sits on the point that Plotly drew.
    point = page.locator(".playground-panel").first.locator(".scatterlayer .point").nth(moved)
    assert centre(point) == pytest.approx(centre(page.locator(".playground-handle")), abs=1)

    y[moved] = setting(page, "Sales")
    assert y[moved] > predictions[moved] + 80
    for name, metric, tolerance in [
        ("MAE", metrics.mean_absolute_error, 0.051),
        ("RMSE", metrics.root_mean_squared_error, 0.051),
        ("R²", metrics.r2_score, 0.0051),
    ]:
        assert shown(page, name) == pytest.approx(metric(y, predictions), abs=tolerance)


def test_gradient_descent_crawls_zigzags_and_diverges(visit):
    page, data = visit("gradient-descent"), figures.gradient_descent()
    X, y = np.column_stack([data["x"], np.ones(len(data["x"]))]), data["y"]

    def check(rate, steps):
        line = np.zeros(2)
        for _ in range(steps):
            line += rate * 2 * X.T @ (y - X @ line) / len(y)
        expected = [steps, *line, metrics.mean_squared_error(y, X @ line)]
        displayed = [shown(page, name) for name in ("Step", "w", "b", "Cost J")]
        assert displayed == pytest.approx(expected, abs=0.0051)

    press(page, "Reset")
    check(0.05, 0)
    for _ in range(3):
        press(page, "Step")
    for rate, verdict in [(0.005, "Crawling"), (0.29, "Diverging"), (0.22, "Zigzagging")]:
        slider(page, "Learning rate").fill(str(rate))
        check(rate, 3)
        expect(page.locator(".playground-status")).to_contain_text(verdict)

    page.clock.install(time=0)
    page.clock.pause_at(3600)
    for button in ("Run", "Pause"):
        press(page, button)
        page.clock.run_for(400)
        check(0.22, 7)


def test_the_keyboard_raises_the_degree_until_the_curve_overfits(visit):
    page, data = visit("polynomial-degree"), figures.polynomial_degree()
    X = {part: data[part]["x"][:, None] / 12 - 1 for part in ("train", "test")}
    test_errors = []
    for degree, keys in [(1, []), (4, ["ArrowRight"] * 3), (12, ["End"])]:
        for key in keys:
            slider(page, "Degree").press(key)
        model = make_pipeline(PolynomialFeatures(degree), LinearRegression(tol=1e-12))
        model.fit(X["train"], data["train"]["y"])
        for name, part in [("Training RMSE", "train"), ("Test RMSE", "test")]:
            rmse = metrics.root_mean_squared_error(data[part]["y"], model.predict(X[part]))
            assert shown(page, name) == pytest.approx(rmse, abs=0.0051)
        test_errors.append(shown(page, "Test RMSE"))
    assert test_errors[0] > test_errors[1] < test_errors[2]


def test_lasso_makes_zeros_and_ridge_does_not(visit):
    page = visit("penalty-path")
    X_train, X_test, y_train, y_test = figures.flats()
    slider(page, "Penalty").fill("26")
    for penalty in (Ridge, Lasso):
        press(page, penalty.__name__)
        model = penalty(setting(page, "Penalty"), tol=1e-8).fit(X_train, y_train)
        bars = [number(text) for text in page.locator(".bartext").all_text_contents()]
        assert bars == pytest.approx(model.coef_, abs=0.051)
        assert shown(page, "Zero weights") == np.sum(model.coef_ == 0)
        assert (shown(page, "Zero weights") > 0) == (penalty is Lasso)
        rmse = metrics.root_mean_squared_error(y_test, model.predict(X_test))
        assert shown(page, "Test RMSE") == pytest.approx(rmse, abs=0.051)


def test_dragging_the_threshold_changes_the_confusion_matrix(visit):
    page, data = visit("threshold"), figures.threshold()
    drag(page, 0, (-60, 0))
    assert setting(page, "Threshold") < 0.4
    spam, flagged = data["spam"], data["probability"] >= setting(page, "Threshold")
    counts = [int(text) for text in page.locator(".playground-matrix b").all_inner_texts()]
    assert counts == metrics.confusion_matrix(spam, flagged).ravel().tolist()
    for name, metric in [("Precision", metrics.precision_score), ("Recall", metrics.recall_score)]:
        assert shown(page, name) == pytest.approx(metric(spam, flagged), abs=0.0051)

    slider(page, "Threshold").press("End")
    expect(page.locator(".playground dd").first).to_have_text("undefined")


def test_a_finger_drags_a_handle_but_scrolls_past_the_plot(visit):
    page = visit("drag-line", viewport={"width": 375, "height": 500}, has_touch=True)
    touch = page.context.new_cdp_session(page)

    def swipe_up(locator):
        x, y = centre(locator)
        for kind, rise in [("touchStart", 0), ("touchMove", 25), ("touchMove", 50)]:
            points = [{"x": x, "y": y - rise}]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe_up(page.locator(".playground-handle").last)
    expect(slider(page, "Weight w")).not_to_have_value("0.5")
    assert page.evaluate("scrollY") == 0
    swipe_up(page.locator(".playground-panel"))
    page.wait_for_function("scrollY > 0", timeout=5000)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_everything_fits_a_phone_and_is_accessible(visit, scheme):
    page = visit("all", viewport={"width": 375, "height": 700}, color_scheme=scheme)
    expect(page.locator("html")).to_have_attribute("data-theme", scheme)
    expect(page.locator(".playground-title")).to_have_count(len(figures.FIGURES))
    page.get_by_role("radio").first.check()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    found = Axe().run(page, context=".playground, .practice", options={"preload": False})
    assert found.violations_count == 0, found.generate_report()
