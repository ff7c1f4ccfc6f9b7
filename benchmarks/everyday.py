"""The rows of wide.py that games call most."""

import wide
from timing import report

TARGETS = {
    "users' components": 1,
    "with a sprite": 3,
    "a user's tag": 1.5,
    "`get`": 1,
    "`has`": 1,
    "with one system": 1.5,
}


def rows():
    for row in sorted(wide.rows(TARGETS), key=lambda row: row.what):
        [row.target] = [target for words, target in TARGETS.items() if words in row.what]
        yield row


if __name__ == "__main__":
    report(rows())
