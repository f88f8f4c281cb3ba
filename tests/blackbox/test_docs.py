"""The docs tell the truth: their commands are run, and their links are followed.

In a `console` block, a line that starts with "$ " is a command, and "> " continues it. The other
lines are its output, in which "…" stands for anything. The comment RESTART kills the daemon, and
starts it again.
"""

import os
import re
import signal
import subprocess

from support import BUILD, PATIENCE, ROOT, Case

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
END = "end of a command"
RESTART = "<!-- restart -->"


def read_commands(text):
    """Pairs of a command and its output."""
    found = []
    for block in re.findall(r"^```console\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        for line in block.splitlines(keepends=True):
            if line.startswith("$ "):
                found.append([line[2:], ""])
            elif line.startswith("> "):
                found[-1][0] += line[2:]
            else:
                found[-1][1] += line
    return found


def anchors(page):
    text = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


class DocsTest(Case):
    def run_page(self, page):
        """Beside a daemon like that of `scripts/run --live`. Gives each command's output."""
        folder, address, printed = self.folder(), "127.0.0.1:0", []
        live = folder / "build" / "live"
        live.mkdir(parents=True)
        (live / "token").write_text("the-token-of-the-docs\n")
        (folder / "variables").touch()
        settings = ["--demo", "--state", live / "state", "--token-file", live / "token"]
        for part in page.read_text().split(RESTART):
            daemon = self.serve(*settings, listen=address)
            address = f"{daemon.host}:{daemon.port}"
            printed += self.run_commands(read_commands(part), folder, address)
            daemon.stop(signal.SIGKILL)
        return printed

    def run_commands(self, commands, folder, address):
        """In one shell, which has the variables of the one before."""
        script = 'set -e; curl() { command curl --silent --noproxy "*" "$@"; }\n'
        script += "set -a; source ./variables\n"
        script += "".join(f"{command}echo {END}\n" for command, _ in commands)
        script += "export -p > variables\n"
        result = subprocess.run(
            ["bash", "-c", script.replace("localhost:8066", address)],
            env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"},
            cwd=folder,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout.split(END + "\n")[:-1]

    def test_commands_print_what_the_pages_show(self):
        for page in PAGES:
            commands = read_commands(page.read_text())
            outputs = self.run_page(page) if commands else []
            for (command, shown), printed in zip(commands, outputs, strict=True):
                with self.subTest(page=page.name, command=command):
                    pattern = ".*".join(map(re.escape, shown.split("…")))
                    self.assertRegex(printed, rf"(?s)\A{pattern}\Z")

    def test_links_lead_somewhere(self):
        for page in [*PAGES, ROOT / "CHANGELOG.md"]:
            for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_the_readme_lists_every_page(self):
        readme = PAGES[0].read_text()
        self.assertEqual([page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme], [])
