"""Writes the files of a recording."""

import json
import socket
import tarfile

import yaml


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def write_yaml(path, document):
    write(path, yaml.safe_dump(document, sort_keys=False))


def write_rows(path, rows):
    write(path, "".join(json.dumps(row) + "\n" for row in rows))


def make_anonymous(folder, scratch):
    for path in [*folder.rglob("*.json"), *folder.rglob("*.jsonl")]:
        text = path.read_text(encoding="utf-8").replace(str(scratch), "/srv")
        write(path, text.replace(f'"{socket.gethostname()}:', '"host:'))


def write_archive(path, folder):
    """The folder's contents, without this machine's user or times."""

    def anonymous(member):
        return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)

    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:xz") as archive:
        archive.add(folder, ".", filter=anonymous)
