"""Start the page's server, drop a file on it, and wait for the preview or the report."""

import json
import re
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path


def journey(port: int, goal: str, file: Path) -> None:
    page = HTTPConnection("127.0.0.1", port)

    def ask(path: str, body: bytes | None = b"{}", kind: str = "application/json") -> dict:
        page.request("POST" if body else "GET", path, body, {"Content-Type": kind})
        answer = json.load(page.getresponse())
        if "error" in answer or answer.get("ready") is False:
            raise SystemExit(f"{path}: {answer}")
        return answer

    tab = f"/tabs/{ask('/tabs')['token']}"
    head = f'--cut\r\nContent-Disposition: form-data; name="files"; filename="{file}"\r\n\r\n'
    form = head.encode() + file.read_bytes() + b"\r\n--cut--\r\n"
    ask(f"{tab}/files", form, "multipart/form-data; boundary=cut")
    ask(f"{tab}/preview")
    if goal == "report":
        ask(f"{tab}/run")
        while "html" not in ask(f"{tab}/progress", None):
            time.sleep(0.05)


command = [sys.executable, "-u", "-m", "irrflow", "serve", "--port", "0", "--no-browser"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        address = re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline())
        journey(int(address[1]), sys.argv[1], Path(sys.argv[2]))
    finally:
        server.terminate()
