"""Writes a fixture for ReleaseUpgradeTest by running a released version of Kith.

Usage: write_release_fixture.py RELEASE_CHECKOUT PORT OUTPUT_DIRECTORY

The output has the release's data directory, its export, and expected.json with its responses. All users are synthetic.
"""

import json
import os
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote
from urllib.request import Request, urlopen

PASSWORD = "tram-violet-42"
# Commit 2e865ee accepts both. It exports the first but cannot import it, and its export fails on the second.
EXPORTABLE_NUMBER = "1" * 995 + "e-1000"
UNEXPORTABLE_NUMBER = "1" * 998 + "e5"

launcher = Path(sys.argv[1], "kith")
port = sys.argv[2]
output_directory = Path(sys.argv[3]).resolve()
data_directory = output_directory / "data"
base_url = f"http://127.0.0.1:{port}"
user_ids: dict[str, str] = {}
tokens: dict[str, str] = {}


def send_request(caller: str | None, method: str, path: str, body: object = None) -> str:
    """`caller` is a username, or None for the operator. A `body` that is a string is sent verbatim."""
    headers = {"Authorization": f"Bearer {tokens[caller]}"} if caller else {"X-Operator-Key": read_operator_key()}
    text = body if isinstance(body, str) else "" if body is None else json.dumps(body)
    with urlopen(Request(base_url + path, text.encode(), headers, method=method), timeout=60) as response:
        return str(response.read().decode())


def request_json(caller: str | None, method: str, path: str, body: object = None) -> Any:
    return json.loads(send_request(caller, method, path, body) or "null")


def read_operator_key() -> str:
    return (data_directory / "operator-key").read_text()


def request_code(address: str) -> Any:
    request_json(None, "POST", "/v1/codes", {"to": address, "purpose": "verify"})
    return request_json(None, "GET", f"/local/inbox?to={quote(address)}")["items"][0]["code"]


def register_user(username: str, **addresses: str) -> None:
    codes = {f"{kind}Code": request_code(address) for kind, address in addresses.items()}
    body = {"username": username, "password": PASSWORD} | addresses | codes
    user_ids[username] = request_json(None, "POST", "/v1/users", body)["id"]
    login = {"login": username, "password": PASSWORD, "device": "laptop"}
    tokens[username] = request_json(None, "POST", "/v1/sessions", login)["token"]


def create_edge(source: str, kind: str, target: str) -> None:
    request_json(source, "PUT", f"/v1/me/{kind}/{user_ids[target]}")


def create_order(buyer: str, seller: str, detail: str) -> Any:
    body = f'{{"sellerId":"{user_ids[seller]}","amount":1250,"currency":"CNY","detail":{detail}}}'
    return request_json(buyer, "POST", "/v1/orders", body)["id"]


def store_number(username: str, number: str) -> None:
    register_user(username)
    request_json(username, "PATCH", "/v1/me", f'{{"publicAttributes":{{"n":{number}}}}}')
    create_order(username, "omar", f'{{"n":{number}}}')


def create_sample_data() -> None:
    register_user("mei", email="mei@example.com", phone="+8613800138000")
    register_user("omar", email="omar@example.com")
    for username in ("小林", "admin", "Işıl", "ışıl", "departed"):
        register_user(username)
    request_json(None, "POST", "/v1/admin/users", {"username": "suspended", "externalId": "x|1", "disabled": True})
    profile = {"nickname": "Mei 梅", "bio": "two\nlines", "birthDate": "1990-01-31", "discoverableByEmail": True}
    request_json("mei", "PATCH", "/v1/me", profile | {"publicAttributes": {"tags": ["tea", 1.5, {}]}})
    request_json("小林", "PATCH", "/v1/me", {"privateConnections": True})
    for first, second in (("mei", "omar"), ("omar", "Işıl"), ("mei", "小林"), ("mei", "departed")):
        create_edge(first, "friends", second)
        create_edge(second, "friends", first)
    create_edge("ışıl", "friends", "mei")
    create_edge("admin", "following", "mei")
    create_edge("mei", "following", "omar")
    create_edge("omar", "blocks", "admin")
    post = request_json("mei", "POST", "/v1/posts", {"content": "Eleven tomatoes"})
    request_json("mei", "PATCH", f"/v1/posts/{post['id']}", {"title": "First harvest"})
    request_json("小林", "POST", "/v1/posts", {"content": "我爱北京的秋天"})
    request_json("omar", "PUT", f"/v1/orders/{create_order('mei', 'omar', '{"sku":7}')}/status", {"status": "paid"})
    create_order("mei", "departed", "{}")
    request_json(None, "DELETE", f"/v1/admin/users/{user_ids['departed']}")
    del tokens["departed"]
    store_number("small_number", EXPORTABLE_NUMBER)


def wait_until_drained() -> None:
    for _ in range(300):
        if request_json(None, "GET", "/local/status")["streamBacklog"] == 0:
            return
        time.sleep(0.1)
    sys.exit("The streams did not drain within 30 seconds.")


def record_responses() -> list[dict[str, str]]:
    mei_path = f"/v1/users/{user_ids['mei']}"
    requests = [(username, "/v1/me/export?limit=100") for username in tokens]
    requests += [("omar", mei_path + suffix) for suffix in ("", "/stats", "/friends", "/followers", "/posts")]
    requests += [("omar", f"/v1/posts?q={quote(query)}") for query in ("tomatoes", "北京")]
    requests += [("mei", f"/v1/users/{user_ids['Işıl']}/degree"), ("mei", "/v1/me/friend-requests")]
    # Bodies stay text, because a float cannot represent the long numbers.
    return [{"caller": caller, "path": path, "body": send_request(caller, "GET", path)} for caller, path in requests]


def main() -> None:
    command = [str(launcher), "up", "--no-rate-limits", "--port", port, "--data", str(data_directory)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as gateway:
        try:
            if not any("Kith is up" in line for line in gateway.stdout or ()):
                sys.exit("The release did not start.")
            create_sample_data()
            wait_until_drained()
            environment = os.environ | {"KITH_URL": base_url, "KITH_OPERATOR_KEY": read_operator_key()}
            subprocess.run([launcher, "export", output_directory / "export"], env=environment, check=True)
            store_number("large_number", UNEXPORTABLE_NUMBER)
            wait_until_drained()
            expected = {"now": datetime.now(UTC).isoformat(), "tokens": tokens, "responses": record_responses()}
        finally:
            gateway.terminate()
    (output_directory / "expected.json").write_text(json.dumps(expected, ensure_ascii=False, indent=1) + "\n")
    for path in data_directory.iterdir():
        if path.is_file():
            path.unlink()


if __name__ == "__main__":
    main()
