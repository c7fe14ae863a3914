"""A participant's phone: Chromium at a phone's size, with touch.

Usage: browser.py URL. Prints "ok" once the page is open. Then reads a command a line from standard input, and answers
each with a line: "ok", perhaps followed by a value, or "error" and why. Each method of Phone is a command.
"""

import json
import shutil
import sys

from playwright.sync_api import Error, expect, sync_playwright

PATIENCE_MS = 30_000


class Phone:
    def __init__(self, browser, url):
        size = {"width": 390, "height": 720}
        self._context = browser.new_context(viewport=size, device_scale_factor=2, is_mobile=True, has_touch=True)
        self._context.set_default_timeout(PATIENCE_MS)
        self._page = self._context.new_page()
        self._faults = []
        self._page.on("pageerror", lambda error: self._faults.append(error))
        self._devtools = self._context.new_cdp_session(self._page)
        self._field = self._page.locator("textarea")
        self._page.goto(url)

    def tap(self, label):
        """Taps the first button with exactly this label, even a disabled one."""
        self._page.touchscreen.tap(**self._centre(label))

    def double(self, label):
        centre = self._centre(label)
        self._page.touchscreen.tap(**centre)
        self._page.touchscreen.tap(**centre)

    def press(self, label):
        """Puts a finger on a button until `lift`."""
        self._devtools.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [self._centre(label)]})

    def lift(self, _):
        self._devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def type(self, text):
        """Types key by key."""
        self._focus()
        self._page.keyboard.type(text)

    def compose(self, text):
        """Sets the word that an on-screen keyboard is composing."""
        self._focus()
        end = len(text)
        self._devtools.send("Input.imeSetComposition", {"text": text, "selectionStart": end, "selectionEnd": end})

    def commit(self, text):
        r"""Inserts text with no key, as an on-screen keyboard does. \n is a line break."""
        self._focus()
        self._page.keyboard.insert_text(text.replace(r"\n", "\n"))

    def enter(self, _):
        self._focus()
        self._page.keyboard.press("Enter")

    def offline(self, _):
        self._context.set_offline(True)

    def online(self, _):
        self._context.set_offline(False)

    def block(self, route):
        """Fails the requests of one route, "inputs" or "screen", until `unblock`."""
        self._page.route(f"**/{route}?*", lambda request: request.abort())

    def unblock(self, _):
        self._page.unroute_all()

    def open(self, url):
        self._page.goto(url)

    def reload(self, _):
        self._page.reload()

    def expect(self, text):
        """Waits until the page shows this text, outside the field."""
        expect(self._page.locator("body")).to_contain_text(text, use_inner_text=True, timeout=PATIENCE_MS)

    def field(self, text):
        """Waits until the field holds exactly this text."""
        self._field.wait_for()
        expect(self._field).to_have_value(text, timeout=PATIENCE_MS)

    def eval(self, script):
        """Answers with a JavaScript expression's value, as JSON."""
        return json.dumps(self._page.evaluate(script))

    def resize(self, size):
        """Takes a width and a height."""
        width, height = map(int, size.split())
        self._page.set_viewport_size({"width": width, "height": height})

    def screenshot(self, path):
        self._page.screenshot(path=path)

    def _centre(self, label):
        button = self._page.get_by_role("button", name=label, exact=True).first
        # Redrawing may replace the button between finding and measuring it.
        while not (box := button.bounding_box()):
            pass
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def _focus(self):
        if not self._field.evaluate("field => field === document.activeElement"):
            self._field.tap()
            self._page.keyboard.press("Control+End")

    def _answer(self, line):
        command, _, argument = line.partition(" ")
        try:
            value = getattr(self, command)(argument)
        except (Error, AssertionError, AttributeError, ValueError) as error:
            self._faults.append(error)
        if self._faults:
            faults, self._faults = self._faults, []
            return "error " + " ".join(" ".join(map(str, faults)).split())
        return f"ok {value}" if value else "ok"


def main():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or sys.exit("Install chromium.")
    with sync_playwright() as playwright:
        phone = Phone(playwright.chromium.launch(executable_path=chromium), sys.argv[1])
        print("ok", flush=True)
        for line in sys.stdin:
            print(phone._answer(line.rstrip("\n")), flush=True)


if __name__ == "__main__":
    main()
