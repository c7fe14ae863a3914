"""Run with `python -m unittest discover tools/notices`."""

import re
import tempfile
import unittest
from pathlib import Path
from typing import Any

from notices import ROOT, Refusal, choose, describe, other_entries, read, render


class Notices(unittest.TestCase):
    def crate(self, licence: str | None, files: dict[str, str], repository: str | None = None) -> dict[str, Any]:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        for name, text in files.items():
            Path(folder.name, name).parent.mkdir(exist_ok=True)
            Path(folder.name, name).write_text(text)
        about = {"name": "some", "version": "1.0.0", "authors": ["An Author <an@example.org>"], "license": licence}
        return about | {"repository": repository, "manifest_path": f"{folder.name}/Cargo.toml"}

    def test_a_choice_needs_one_accepted_licence_and_a_conjunction_all(self) -> None:
        self.assertEqual(choose("GPL-2.0-only OR MIT"), ["MIT"])
        self.assertEqual(choose("MIT/Apache-2.0"), ["Apache-2.0"])
        self.assertEqual(choose("(MIT OR GPL-2.0-only) AND IJG"), ["MIT", "IJG"])
        self.assertEqual(choose("MIT OR Zlib AND GPL-2.0-only"), ["MIT"])
        for refused in ["", "LGPL-2.1-only", "(MIT OR Zlib) AND GPL-2.0-only", "MIT WITH Other", "(MIT", "MIT GPL"]:
            self.assertIsNone(choose(refused), refused)

    def test_what_cannot_be_shipped_is_refused(self) -> None:
        for crate in [
            self.crate(None, {"LICENSE": "words"}),
            self.crate("GPL-3.0-only", {"LICENSE": "words"}),
            self.crate("BSD-3-Clause", {}),
            self.crate("MPL-2.0", {"LICENSE": "words"}),
            self.crate("MIT", {"LICENSE": "words", "vendor/code.c": ""}),
        ]:
            self.assertRaises(Refusal, describe, crate, [crate])

    def test_equal_texts_are_given_once_and_the_source_of_mpl_is_named(self) -> None:
        files = {"LICENSE": "the same words", "inner/COPYING": "the  same\nwords", "tests/LICENSE": "of a test"}
        crates = [self.crate("MPL-2.0", files, "https://example.org/some"), self.crate("MIT", {})]
        text = render("target", [describe(crate, crates) for crate in crates])
        self.assertEqual([text.count(it) for it in ["same", "of a test", "an@", "An Author"]], [1, 0, 0, 1])
        for said in ["inner/COPYING [1]", "under MPL-2.0, from https://example.org/some", "Permission is hereby"]:
            self.assertIn(said, text)

    def test_the_hyphenation_patterns_come_with_their_notices(self) -> None:
        crate = self.crate("MIT", {"LICENSE": "words"}) | {"name": "hypher"}
        text = render("target", [describe(crate, [crate])])
        for said in ["Hyphenation patterns for Spanish", "LPPL Version 1.3c", "MOZILLA PUBLIC LICENSE"]:
            self.assertIn(said, text)

    def test_stored_notices_are_of_the_versions_that_are_built_with(self) -> None:
        (hypher,) = re.findall(r'name = "hypher"\nversion = "(.*)"', read(ROOT / "Cargo.lock"))
        self.assertIn(f"hypher {hypher},", read(ROOT / "tools/notices/hyphenation/patterns.txt"))
        (mingw,) = re.findall(r"m2w64-sysroot_win-64=(\d+)", read(ROOT / "scripts/setup.sh"))
        self.assertIn(f"mingw-w64 {mingw}.", render("target", other_entries("x86_64-pc-windows-gnu")))
