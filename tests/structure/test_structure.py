"""Holds the tree to its design: who may include what, and what the manual quotes and links to."""
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GL = r"glad|^GL/|^GLES"
SDL = r"SDL|imgui"


def sources(*folders):
    found = [path for folder in folders for path in sorted((ROOT / folder).rglob("*.[ch]pp"))]
    assert found, f"no sources in {folders}"
    return found


def includes(path):
    return re.findall(r'^\s*#\s*include\s*[<"]([^>"]+)', path.read_text(encoding="utf-8"), re.MULTILINE)


class Arrows(unittest.TestCase):
    def forbid(self, files, pattern):
        breaches = [f"{path.relative_to(ROOT)}: {name}" for path in files for name in includes(path)
                    if re.search(pattern, name)]
        self.assertEqual(breaches, [])

    def test_the_loader_knows_no_other_room(self):
        self.forbid(sources("loader"), rf"mdlrt/(engine|render)/|{GL}|{SDL}")

    def test_the_engine_knows_no_graphics(self):
        self.forbid(sources("engine"), rf"mdlrt/render/|{GL}|{SDL}")

    def test_the_renderer_knows_neither_format_nor_a_window(self):
        self.forbid(sources("render"), rf"odyssey|source/|{SDL}")

    def test_the_formats_never_meet(self):
        files = sources("loader", "engine")
        for own, other in (("odyssey", "source"), ("source", "odyssey")):
            self.forbid([path for path in files if own in path.relative_to(ROOT).parts], rf"(^|/){other}/")

    def test_only_the_registration_tables_name_a_format(self):
        shared = [path for path in sources("loader", "engine")
                  if not {"odyssey", "source"} & set(path.relative_to(ROOT).parts) and path.name != "formats.cpp"
                  and ROOT / "engine/c" not in path.parents]  # The C library is a host of both.
        self.forbid(shared, r"(^|/)(odyssey|source)/")

    def test_each_stage_of_a_format_knows_only_those_before_it(self):
        stages = ["model", "animation", "pose", "draw"]
        for name in ("odyssey", "source"):
            for index, stage in enumerate(stages):
                later = [f"{each}/" for each in stages[index + 1:]] + ["linked_model.hpp", "actor.hpp"]
                with self.subTest(f"{name}/{stage}"):
                    self.forbid(sources(f"engine/src/{name}/{stage}"), rf"^({name}|\.\.)/({'|'.join(later)})")

    def test_public_headers_show_no_private_dependency(self):
        self.forbid(sources("loader/include", "engine/include", "render/include"), rf"mdlrt/internal/|fmt/|xsimd|stb_|fast_float|utf8|xxhash|{GL}|{SDL}")

    def test_the_programs_see_only_the_table_of_rules_and_the_examples_nothing_private(self):
        self.forbid(sources("samples"), r"mdlrt/internal/(?!rules\.hpp)")
        self.forbid(sources("samples/embed", "samples/assets", "samples/reference"), "mdlrt/internal/")

    def test_one_file_knows_the_processor(self):
        files = [path for path in sources("loader", "engine", "render", "samples", "tests") if path.name != "simd.hpp"]
        self.assertEqual([path.name for path in files if re.search(r"xsimd|\b_mm_", path.read_text(encoding="utf-8"))], [])

    def test_nothing_needs_more_than_the_oldest_standard_library_has(self):
        """libc++ 14, which is Debian 12's, has no algorithms or views for ranges."""
        files = sources("loader", "engine", "render", "samples", "tests")
        self.assertEqual([path.name for path in files if re.search(r"std::(ranges|views)::", path.read_text("utf-8"))], [])

    def test_nothing_reaches_into_another_room(self):
        self.forbid(sources("loader", "engine", "render", "samples"), r"\.\./\.\./|(^|/)src/")


def unindented(code):
    return "".join(f"\n{line.strip()}" for line in code.strip().splitlines()) + "\n"


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    found = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


class Manual(unittest.TestCase):
    PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

    def test_code_is_quoted_from_an_example_that_the_page_links_to(self):
        """A line `// ...` stands for lines that are left out."""
        blocks = [(page, block) for page in self.PAGES for block in
                  re.findall(r"^```(?:cpp|c\+\+|c)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)]
        self.assertTrue(blocks)
        for page, block in blocks:
            examples = [unindented(path.read_text("utf-8")) for path, _ in links(page)
                        if ROOT / "samples/embed" in path.parents]
            excerpt = ".*".join(re.escape(unindented(piece)) for piece in block.split("// ...\n"))
            with self.subTest(page.name):
                self.assertTrue(any(re.search(excerpt, example, re.DOTALL) for example in examples), block)

    def test_links_lead_to_a_file_and_a_heading(self):
        broken = [f"{page.name}: {path.name}#{anchor}" for page in self.PAGES for path, anchor in links(page)
                  if not path.is_file() or (anchor and anchor not in anchors(path))]
        self.assertEqual(broken, [])

    def test_the_readme_lists_every_page(self):
        listed = {path for path, _ in links(self.PAGES[0])}
        self.assertEqual([page.name for page in self.PAGES[1:] if page not in listed], [])


if __name__ == "__main__":
    unittest.main()
