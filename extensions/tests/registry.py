"""An npm registry on loopback that holds some tarballs."""

import json
import tarfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


@contextmanager
def registry(tarballs: Iterable[Path]) -> Iterator[str]:
    """Gives its URL."""
    pages: dict[str, bytes] = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            page = pages.get(self.path, b"{}")
            self.send_response(200 if self.path in pages else 404)
            self.send_header("Content-Length", str(len(page)))
            self.end_headers()
            self.wfile.write(page)

        def log_message(self, format: str, *args: object) -> None:
            """Keeps the tests' output quiet."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        for tarball in tarballs:
            with tarfile.open(tarball) as archive:
                file = archive.extractfile("package/package.json")
                assert file
                manifest = {**json.load(file), "dist": {"tarball": f"{url}/{tarball.name}"}}
            name, version = manifest["name"], manifest["version"]
            page = {"name": name, "dist-tags": {"latest": version}, "versions": {version: manifest}}
            pages[f"/{name}"] = json.dumps(page).encode()
            pages[f"/{tarball.name}"] = tarball.read_bytes()
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield url
        finally:
            server.shutdown()
