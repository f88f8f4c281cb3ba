"""The recipes' pages tell the truth: their code is the programs', and so is their output."""

import os
import re
import subprocess
import textwrap

from support import BUILD, PATIENCE, ROOT, Case

RECIPES = ["skirmish", "world", "tactics"]


def blocks(recipe, language):
    page = (ROOT / "docs" / f"recipe-{recipe}.md").read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)


class RecipesTest(Case):
    def test_programs_print_what_the_pages_show(self):
        folder = self.folder()
        token = folder / "token"
        token.write_text("the-token-of-the-recipes\n")
        daemon = self.serve("--demo", "--state", folder / "state", "--token-file", token)
        for recipe in RECIPES:
            with self.subTest(recipe):
                [command], [shown] = blocks(recipe, "sh"), blocks(recipe, "text")
                command = command.strip().replace("build/run", '"$BUILD"')
                result = subprocess.run(
                    ["bash", "-c", f'{command} --url "$0" --token-file "$1"', daemon.url, token],
                    env={
                        **os.environ,
                        "BUILD": str(BUILD),
                        "PYTHONDONTWRITEBYTECODE": "1",
                        "no_proxy": "*",
                    },
                    cwd=ROOT,
                    capture_output=True,
                    text=True,
                    timeout=PATIENCE,
                )
                self.assertEqual(result.returncode, 0, result.stderr)
                self.assertEqual(result.stdout, shown)

    def test_the_pages_quote_the_programs(self):
        for recipe in RECIPES:
            program = (ROOT / "examples" / "recipes" / f"{recipe}.py").read_text()
            self.assertTrue(blocks(recipe, "python"))
            for quote in blocks(recipe, "python"):
                with self.subTest(recipe, quote=quote):
                    indented = [textwrap.indent(quote, "    " * depth) for depth in range(4)]
                    self.assertTrue(any(f"\n{text}" in program for text in indented))
