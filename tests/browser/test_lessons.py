"""A prediction, a failed check with its picture and its last hint, and the help page's advice."""

import pytest
from browser.hands import boards, press
from helpers import KERNEL, text
from playwright.sync_api import expect

PREDICTION = "from mastermind import check, predict\nwith predict():\n    print(6 * 7)"
WRONG = """def is_green(target, guess, position):
    return guess[position] == target[position]

def first_green(target, guess):
    for position in range(3):
        if is_green(target, guess, position):
            return position
        return -1"""
RIGHT = [
    (0, "def first_green(target, guess):"),
    (1, "for position in range(3):"),
    (2, "if is_green(target, guess, position):"),
    (3, "return position"),
    (1, "return -1"),
]


def command(page, name, arguments="{}"):
    page.evaluate(f"jupyterapp.commands.execute('{name}', {arguments}).then(() => null)")


def tab_to(button):
    for _ in range(60):
        if button.evaluate("button => button === document.activeElement"):
            return
        button.page.keyboard.press("Tab")
    pytest.fail("Tab never reaches it.")


def photograph_in_both_themes(lab, part, name):
    for theme, paper in (("Dark", "rgb(17, 17, 17)"), ("Light", "rgb(255, 255, 255)")):
        command(part.page, "apputils:change-theme", f"{{theme: 'JupyterLab {theme}'}}")
        expect(part.page.locator(".mm-board").first).to_have_css("background-color", paper)
        expect(part.page.locator("#jupyterlab-splash")).to_have_count(0)
        lab.photograph(part, f"{name}-{theme}")


def test_a_stuck_student_gets_all_the_help_by_keyboard(lab):
    page = lab.open("stuck", PREDICTION, WRONG, "check(first_green)", text("End"))
    page.set_viewport_size({"width": 1280, "height": 2000})
    prediction, picture, lines = boards(page, 3)
    keys = page.keyboard
    expect(prediction).not_to_contain_text("42")
    prediction.get_by_role("textbox").focus()
    keys.type("13")
    keys.press("Tab")
    keys.press("Enter")
    expect(prediction).to_contain_text("42")
    expect(page.get_by_text("This loop never goes round twice")).to_be_visible()

    tab_to(picture.get_by_role("button"))
    keys.press("Enter")
    expect(picture).to_contain_text('The call first_green("123", "523") gets a new box')
    for _ in range(5):
        keys.press("ArrowRight")
    expect(picture.locator(".mm-box .mm-box")).to_contain_text("returns False")

    tab_to(lines.get_by_role("button"))
    keys.press("Enter")
    expect(lines.locator(".mm-lines button")).to_have_count(len(RIGHT))
    keys.press("t")
    expect(lines.locator(".mm-message")).to_contain_text("Python cannot read line")
    order, held = lines.locator(".mm-lines button").all_inner_texts(), 0
    for place, (indent, line) in enumerate(RIGHT):
        at = order.index(line)
        for key in ["n"] * ((at - held) % len(order)) + ["ArrowUp"] * (at - place) + ["ArrowRight"] * indent:
            keys.press(key)
        order.insert(held := place, order.pop(at))
    keys.press("t")
    expect(lines.locator(".mm-message")).to_contain_text("These lines work")
    photograph_in_both_themes(lab, page.locator(".jp-NotebookPanel"), "stuck")

    press(lines, "Unindent")
    press(lines, "Try these lines")
    expect(lines.locator(".mm-message")).not_to_contain_text("These lines work")


def test_after_a_restart_a_board_runs_alone_and_the_help_pages_steps_bring_back_a_check(lab):
    page = lab.open("05_one_digit_at_a_time", run=False)
    notebook = "jupyterapp.shell.currentWidget.content"

    def choose(source):
        find = f"{notebook}.widgets.findIndex(cell => cell.model.sharedModel.source.includes('{source}'))"
        page.evaluate(f"{notebook}.activeCellIndex = {find}")

    choose("Board(per_digit")
    command(page, "notebook:run-cell")
    expect(page.locator(".mm-board")).to_be_attached()
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel().then(() => null)")
    page.wait_for_function(f"{KERNEL}.status === 'idle'")
    choose('check("ask_for_guess")')
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Above Selected Cell").click()
    choose('check("ask_for_guess")')
    command(page, "notebook:run-cell")
    expect(page.get_by_text("Not attempted. Write ask_for_guess")).to_be_attached()
    expect(page.get_by_text("NameError")).to_have_count(0)


def test_a_prediction_is_sent_with_shift_enter_and_digits_after_the_explainer_make_no_heading(lab):
    cells = ["from mastermind import Explainer, predict\nwith predict():\n    print(['341', '413'])", "Explainer()"]
    page = lab.open("keys", *cells, text("Plain words"))
    page.locator(".mm-board textarea").fill("341 413")
    page.keyboard.press("Shift+Enter")
    expect(page.get_by_text("Just as you predicted.").first).to_be_visible()
    page.locator(".jp-MarkdownCell .jp-InputPrompt").click()
    page.keyboard.type("1")
    expect(page.locator(".mm-board input").first).to_have_value("1")
    assert not page.locator(".jp-MarkdownCell h1").count()
