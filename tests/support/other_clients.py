"""Command lines for PuTTY's and Dropbear's clients. `key` is in OpenSSH's format, or None."""

import subprocess

from tests.support.ssh import require


def plink(port, host_fingerprint, key):
    arguments = [require("plink"), "-ssh", "-batch", "-noagent", "-no-antispoof"]
    if key:
        subprocess.run([require("puttygen"), key, "-o", f"{key}.ppk"], check=True)
        arguments += ["-i", f"{key}.ppk"]
    return [*arguments, "-hostkey", host_fingerprint, "-P", str(port)]


def dbclient(port, host_fingerprint, key):
    arguments = [require("dbclient"), "-y", "-y", "-p", str(port)]
    if key:
        convert = [require("dropbearconvert"), "openssh", "dropbear", key, f"{key}.dropbear"]
        subprocess.run(convert, check=True, capture_output=True)
        arguments += ["-i", f"{key}.dropbear"]
    return arguments
