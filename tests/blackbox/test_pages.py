"""How the explorer's files are served. tests/browser has the tests of what they do."""

from support import BUILD, ROOT, Case

TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}


class Pages(Case):
    @classmethod
    def setUpClass(cls):
        cls.daemon = cls.serve_for_class("--demo")

    def test_the_greeting_gives_the_address(self):
        self.assertIn(f"Explore: {self.daemon.url}/\nTry: ", self.daemon.greeting)
        self.assertEqual(self.daemon.get("/").body, (ROOT / "src/web/index.html").read_bytes())

    def test_every_file_is_compiled_in_and_served_under_a_strict_policy(self):
        files = [file for file in (ROOT / "src/web").rglob("*.*") if file.name != "local.am"]
        self.assertGreater(len(files), 10)
        for file in files:
            with self.subTest(file.name):
                reply = self.daemon.get(f"/{file.relative_to(ROOT / 'src')}")
                self.assertEqual(reply.body, file.read_bytes())
                self.assertEqual(reply.headers.get_content_type(), TYPES[file.suffix])
                self.assertEqual(reply.headers["X-Content-Type-Options"], "nosniff")
                policy = reply.headers["Content-Security-Policy"]
                self.assertIn("default-src 'none'", policy)
                self.assertNotIn("unsafe", policy.replace("'wasm-unsafe-eval'", ""))

    def test_the_webassembly_is_served_once_it_has_been_built(self):
        status = 200 if (BUILD / "wasm/hexmap.wasm").exists() else 404
        for name in "library.js", "follow.js", "wasm.js":
            self.assertEqual(self.daemon.get(f"/web/wasm/{name}").status, status)

    def test_a_browser_asks_again_and_is_spared_what_it_has(self):
        first = self.daemon.get("/")
        self.assertEqual(first.headers["Cache-Control"], "no-cache")
        has = {"If-None-Match": first.headers["ETag"]}
        again = self.daemon.get("/", headers=has)
        self.assertEqual((again.status, again.body), (304, b""))
        self.assertEqual(int(again.headers["Content-Length"]), len(first.body))
        self.assertEqual(self.daemon.get("/web/main.js", headers=has).status, 200)

    def test_nothing_else_is_served(self):
        for name in (
            "",
            "draw",
            "absent.js",
            "local.am",
            "..%2Fweb%2Fmain.js",
            "../daemon/openapi/routes.json",
        ):
            self.assertProblem(self.daemon.get(f"/web/{name}"), 404, "not_found")
        self.assertProblem(self.daemon.post("/", {}), 405, "bad_method")
