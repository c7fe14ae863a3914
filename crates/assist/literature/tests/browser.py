"""A researcher's way through the pages, in Chromium.

Usage: browser.py URL BASELINE PICTURES, in a folder with the files that browser.rs writes. BASELINE serves the same work
without threads. A failed check ends it with status 1.
"""

import csv
import re
import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000
URL, BASELINE, PICTURES = sys.argv[1:]


def photograph(page, name):
    page.screenshot(path=f"{PICTURES}/literature-{name}.png")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def choose(page, button, file):
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files(file)


def write(page, text):
    page.locator("dialog textarea").fill(text)
    page.keyboard.press("Enter")


def row(page, text):
    return page.locator(".row.thread", has_text=text)


def menu(page, text, item):
    row(page, text).click(button="right")
    page.get_by_role("menuitem", name=item, exact=True).click()


def top_level(page):
    return page.locator("#outline > li > ul > li > .row.thread > div")


def clip(page):
    expect(page.locator("#pages")).to_contain_text("Open a PDF")
    photograph(page, "empty")
    choose(page, "Open a PDF…", "scan.pdf")
    expect(page.locator("#toast")).to_contain_text("seems to be scanned")
    choose(page, "Open a PDF…", "paper.pdf")
    words = page.locator(".sheet span")
    words.get_by_text("Selecting", exact=True).hover()
    page.mouse.down()
    words.get_by_text("[4-6].", exact=True).hover()
    page.mouse.up()
    expect(page.locator("#toast")).to_contain_text("Clip saved, with 6 references")
    expect(page.locator("#paper-clips")).to_contain_text("but causes unintended selections [2, 3].")
    page.locator("#citing summary").click()
    words.get_by_text("[1],", exact=True).hover()
    expect(page.locator("#tip")).to_contain_text("Dwell time selection with an eye tracker")
    assert page.locator(".sheet img").first.evaluate("it => it.decode().then(() => it.naturalWidth)") > 1000
    photograph(page, "reader")


def search(page):
    page.get_by_role("link", name="Outline editor").click()
    page.locator("#count").select_option("3")
    press(page, "Find threads")
    expect(page.locator("#job")).to_be_visible()
    photograph(page, "progress")
    threads = page.locator("#findings > .thread")
    expect(threads).to_have_count(3)
    expect(page.locator("#findings .notice")).to_contain_text("A book that no corpus has")
    expect(page.locator("#findings .list").last).to_contain_text("5 seeds")
    expect(page.locator("#findings .list").first).to_contain_text("<img src=x onerror=alert(1)>")
    while (closed := page.locator("details.thread:not([open]) > summary")).count():
        closed.first.locator("strong").click()
    paper = page.locator(".paper", has=page.locator(".quotation .citation")).filter(has_text="Also in").first
    paper.locator("summary").click()
    expect(paper.locator(".why")).to_contain_text("Similarity to the clip")
    expect(page.locator("#findings")).to_contain_text("fit to thread 0.")
    paper.locator(".quotation .citation").first.hover()
    expect(page.locator("#tip")).to_contain_text("We thank the members")
    photograph(page, "threads")
    for summary in reversed(page.locator(".thread > summary strong").all()):
        summary.click()
    return threads


def build(page, threads):
    first, second = (threads.nth(at).locator("> summary strong") for at in (1, 2))
    labels = [first.inner_text(), second.inner_text()]
    first.drag_to(row(page, "Your outline"))
    expect(top_level(page)).to_have_text(labels[:1])
    threads.nth(2).locator("> summary button").press("Enter")
    expect(top_level(page)).to_have_text(labels)
    for at in (1, 0):
        page.locator("#outline > li > ul > li > .row").nth(at).press("ArrowLeft")

    menu(page, "Your outline", "Insert a new child")
    write(page, "Draft")
    expect(row(page, "Draft")).to_be_focused()
    page.keyboard.press("Shift+ArrowUp")
    page.keyboard.press("Shift+ArrowUp")
    expect(top_level(page)).to_have_text(["Draft", *labels])
    page.keyboard.press("Enter")
    write(page, "Pointing by gaze")
    page.locator("#clips li").first.drag_to(row(page, "Pointing by gaze"), source_position={"x": 60, "y": 14})
    expect(page.locator("#references")).to_contain_text("Choosing with the Eyes in a Headset")
    top_level(page).nth(1).drag_to(row(page, "Pointing by gaze"))
    expect(top_level(page)).to_have_text(["Pointing by gaze", labels[1]])

    menu(page, "Pointing by gaze", "Remove this")
    expect(top_level(page)).to_have_text(labels)
    page.keyboard.press("Control+z")
    expect(top_level(page)).to_have_text(["Pointing by gaze", labels[1]])
    menu(page, "Pointing by gaze", "Remove this and all its children")
    expect(page.locator("#references")).not_to_contain_text("Choosing with the Eyes in a Headset")
    press(page, "Undo")
    press(page, "Redo")
    expect(top_level(page)).to_have_text(labels[1:])
    press(page, "Undo")
    threads.first.locator("> summary strong").click()
    page.locator("#toast").evaluate("toast => toast.hidden = true")
    row(page, "Pointing by gaze").click(button="right")
    photograph(page, "outline")
    page.keyboard.press("Escape")
    page.locator("#references li", has_text="Dwell Time Selection").locator(".card").first.hover()
    expect(page.locator("#tip mark")).to_have_count(1)
    photograph(page, "references")


def delete_quickly(page):
    labels = top_level(page).all_inner_texts()
    for text in ("Spare 1", "Spare 2", "Spare 3"):
        menu(page, "Your outline", "Insert a new child")
        write(page, text)
        expect(row(page, text)).to_be_focused()
    # In one go, so that no reply comes between them. The last is of a key that is held.
    row(page, "Spare 3").evaluate("""row => [false, false, true].forEach(
        repeat => row.dispatchEvent(new KeyboardEvent("keydown", { key: "Delete", repeat })))""")
    expect(top_level(page)).to_have_text([*labels, "Spare 1"])
    page.keyboard.press("Control+z")
    expect(top_level(page)).to_have_text([*labels, "Spare 1", "Spare 2"])


def share_with_another_tab(page):
    other = page.context.new_page()
    other.goto(f"{URL}#outline")
    menu(page, "Pointing by gaze", "Edit")
    menu(other, "Pointing by gaze", "Edit")
    write(other, "Theirs")
    expect(row(other, "Theirs")).to_be_visible()
    write(page, "Eyes <b>first</b>")
    expect(page.locator("dialog")).to_contain_text("Another tab has changed this to “Theirs”")
    expect(page.locator("dialog textarea")).to_have_value("Eyes <b>first</b>")
    photograph(page, "conflict")
    press(page, "Save")
    expect(row(other, "Eyes <b>first</b>")).to_be_visible()

    row(page, "Spare 1").click(button="right")
    menu(other, "Spare 2", "Remove this")
    expect(row(page, "Spare 2")).to_have_count(0)
    page.get_by_role("menuitem", name="Remove this", exact=True).click()
    expect(page.locator("#toast")).to_contain_text("changed in another tab")
    expect(row(page, "Spare 1")).to_have_count(1)
    other.close()


def reload_and_export(page):
    page.reload()
    expect(top_level(page).first).to_have_text("Eyes <b>first</b>")
    expect(page.locator("#findings > .thread")).to_have_count(3)
    files = []
    for name in ("Markdown", "BibTeX", "Action log"):
        with page.expect_download() as download:
            page.get_by_role("link", name=name).click()
        files.append(Path(download.value.path()).read_text(encoding="utf-8"))
    markdown, bibtex, log = files
    assert "## Eyes \\<b\\>first\\</b\\>" in markdown and "“Selecting by gaze" in markdown, markdown
    keys = re.findall(r"^@\w+\{(.+),$", bibtex, re.MULTILINE)
    assert set(re.findall(r"@([\w-]+)", markdown)) == set(keys) and len(keys) == page.locator("#references li").count()
    assert bibtex.lower().count("{{dwell time selection with an eye tracker}}") == 1, bibtex
    types = {action["type"] for action in csv.DictReader(log.splitlines())}
    assert types >= {"clip", "import", "create", "move", "edit", "remove", "merge"}, types


def go_on(page):
    choose(page, "From GazeNoter notes…", "notes.json")
    page.get_by_label("Cooks skip recipe steps").check()
    photograph(page, "notes")
    press(page, "Save")
    expect(page.locator("#clips li")).to_have_count(2)
    page.locator("#clips input").first.uncheck()
    press(page, "Find threads")
    expect(page.locator("#findings .notice").first).to_contain_text("match its words best")

    press(page.locator("#references"), "Dwell Time Selection with an Eye Tracker")
    expect(page.locator("#toast")).to_contain_text("No open PDF of this paper is known")
    photograph(page, "next")
    choose(page, "Open the file…", "paper.pdf")
    expect(page.locator("#toast")).to_contain_text("This PDF is “Choosing with the Eyes in a Headset”, and not")
    choose(page, "Choose another…", "cited.pdf")
    expect(page.locator("#documents option:checked")).to_have_text("Dwell Time Selection with an Eye Tracker")
    page.get_by_role("link", name="Outline editor").click()
    press(page.locator("#references"), "Choosing with the Eyes in a Headset")
    expect(page.locator(".clipped").first).to_have_text("Selecting")


def read_on(page):
    """A drag highlights what it clips, and a reload keeps the paper."""
    page.get_by_role("link", name="Outline editor").click()
    page.get_by_role("link", name="Reader").click()
    page.reload()
    expect(page.locator("#documents option:checked")).to_have_text("Choosing with the Eyes in a Headset")
    words = page.locator(".sheet span")
    words.get_by_text("stove", exact=True).hover()
    page.mouse.down()
    words.get_by_text("Method", exact=True).hover()
    highlighted = "".join(page.locator(".sheet .selected").all_text_contents()).strip()
    assert highlighted.endswith("working day. 3 Method"), highlighted
    page.mouse.up()
    expect(page.locator("#paper-clips .quotation").last).to_have_text(highlighted)
    photograph(page, "drag")
    page.locator("#citing summary").click()
    page.locator("#citing button").first.dblclick()
    expect(page.locator("#paper-clips li")).to_have_count(3)


def keep_clips_in_sight(page):
    page.get_by_role("link", name="Outline editor").click()
    clips = page.locator("#clips li")
    for number in range(5):
        press(page, "Write a clip…")
        write(page, f"Zzyzx{number}")
        expect(clips.last).to_contain_text(f"Zzyzx{number}")
        expect(clips.last).to_be_in_viewport(ratio=0.9)
    chips = page.locator("#ticked button")
    expect(chips).to_have_count(page.locator("#clips input:checked").count())
    photograph(page, "clips")
    while chips.count():
        chips.first.click()
    expect(page.locator("#clips input:checked")).to_have_count(0)
    press(page, "Find threads")
    expect(page.locator("#toast")).to_contain_text("Tick at least one")
    clips.last.locator("input").check()
    expect(page.locator("#toast")).to_be_hidden()
    press(page, "Find threads")
    expect(page.locator("#failure")).to_contain_text("matches the clip")
    clips.last.locator("input").uncheck()
    expect(page.locator("#failure")).to_be_hidden()


def click_twice(page):
    clips, added = page.locator("#clips li"), page.locator(".row.excerpt", has_text="Zzyzx4")
    row(page, "Your outline").click()
    clips.last.locator(".add").dblclick()
    # Slowly, so that the next clip has moved under the pointer.
    clips.nth(4).get_by_label("Discard this clip").click()
    expect(clips).to_have_count(8)
    clips.nth(4).get_by_label("Discard this clip").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    # An edit that changes nothing is answered after all that came before it, and undoing still works after it.
    menu(page, "Spare 1", "Edit")
    press(page, "Save")
    expect(page.locator("dialog")).to_be_hidden()
    assert (clips.count(), added.count()) == (8, 1), (clips.count(), added.count())
    menu(page, "Spare 1", "Remove this")
    expect(row(page, "Spare 1")).to_have_count(0)
    page.locator("#discarded summary").click()
    press(page.locator("#discarded"), "Bring it back")
    expect(clips).to_have_count(9)


def fold_far_from_the_selection(page):
    seeds = page.locator("#findings .list").last
    seeds.locator("summary").click()
    row(page, "Your outline").click()
    for at, add in enumerate(seeds.locator(".add").all()):
        add.click()
        expect(page.locator("#outline > li > ul > li > .excerpt", has_text="· Title")).to_have_count(at + 1)
    page.locator(".row").last.click()
    page.locator("#outline").evaluate("tree => tree.scrollTop = 0")
    expect(page.locator(".row").last).not_to_be_in_viewport()
    page.get_by_label("Fold", exact=True).nth(1).click()
    expect(page.get_by_label("Unfold", exact=True)).to_have_count(1)
    assert page.locator("#outline").evaluate("tree => [tree.scrollTop, tree.scrollHeight > tree.clientHeight]") == [
        0,
        True,
    ]


def correct_an_entry(page):
    press(page, "Edit the entry author2008dwell")
    expect(page.get_by_label("Authors")).to_have_value("A. Author\nB. Author")
    page.get_by_label("Year").fill("soon")
    press(page, "Save")
    expect(page.locator("dialog .notice")).to_contain_text("not a year")
    page.get_by_label("Year").fill("2007")
    expect(page.locator("dialog .notice")).to_be_hidden()
    photograph(page, "entry")
    press(page, "Save")
    expect(page.locator("#references")).to_contain_text("A. Author; B. Author · 2007")


def do_without_threads(page):
    page.goto(f"{BASELINE}#outline")
    expect(page.locator("#clips li")).to_have_count(9)
    expect(page.locator("#findings > .thread").first).to_be_attached()
    expect(page.locator("#find")).to_be_hidden()
    expect(page.locator("#findings")).to_be_hidden()


def main():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or sys.exit("Install chromium.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        context = browser.new_context(viewport={"width": 1400, "height": 900})
        context.set_default_timeout(PATIENCE_MS)
        faults = []
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page = context.new_page()
        page.goto(URL)
        try:
            clip(page)
            build(page, search(page))
            delete_quickly(page)
            share_with_another_tab(page)
            reload_and_export(page)
            go_on(page)
            read_on(page)
            keep_clips_in_sight(page)
            click_twice(page)
            fold_far_from_the_selection(page)
            correct_an_entry(page)
            do_without_threads(page)
        finally:
            photograph(page, "last")
            assert not faults, faults


if __name__ == "__main__":
    main()
