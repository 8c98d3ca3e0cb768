"""A real nginx, with TLS, in front of a test's server."""

import contextlib
import ssl
import subprocess

from tests.programs import require_program
from tests.server import ROOT, free_port, is_listening, wait_until


@contextlib.contextmanager
def nginx(folder, port, plain_port, upstream):
    """The shipped configuration, with this test's ports and certificate. Gives a TLS context that trusts it."""
    program = require_program("nginx", install="install nginx (Debian: apt install nginx-light)")
    openssl = require_program("openssl", install="install OpenSSL")
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    files = ["-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"]
    subprocess.run([openssl, *request.split(), *files], check=True, capture_output=True)
    site = (ROOT / "deploy/nginx.conf").read_text()
    for old, new in {
        "/etc/letsencrypt/live/solitaire.example.org": str(folder),
        "solitaire.example.org": "localhost",
        "/var/log/nginx": str(folder),
        "/var/lib/nginx": str(folder),
        "listen 80;": f"listen 127.0.0.1:{plain_port};",
        "listen 443": f"listen 127.0.0.1:{port}",
        # The test's machine may have no IPv6, so these are given other ports on IPv4.
        "listen [::]:80;": f"listen 127.0.0.1:{free_port()};",
        "listen [::]:443": f"listen 127.0.0.1:{free_port()}",
        ":8001 ": f":{upstream.port} ",
        ":8002 ": f":{free_port()} ",  # a process that is down
    }.items():
        assert old in site
        site = site.replace(old, new)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temp_paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    as_debian = (
        f"events {{\n\tworker_connections 768;\n}}\nhttp {{ access_log {folder}/access.log; {temp_paths}\n{site} }}"
    )
    (folder / "nginx.conf").write_text(f"daemon off; master_process off; pid {folder}/pid;\n{as_debian}")
    for _twice in range(2):
        subprocess.run(["sed", "-i", "-f", ROOT / "deploy/nginx-limits.sed", folder / "nginx.conf"], check=True)
    with subprocess.Popen([program, "-e", folder / "nginx.log", "-c", folder / "nginx.conf"]) as process:
        try:
            wait_until(lambda: is_listening(port), "nginx")
            yield ssl.create_default_context(cafile=folder / "fullchain.pem")
        finally:
            process.kill()
