"""Seeded ways to spoil a valid input."""

import copy

ODD_VALUES = [
    *(0, -1, 1, 2, 3, 0.5, -0.0, 1e-320, 1e308, 2**63, 10**30, float("nan"), float("inf"), True),
    *("", " ", "x", "T", "K", "1/0", "Lstar", "~nobody/x", "x" * 300, "\0", "é\n", "exp3", "ridge", "full", "a > 1"),
    *([], [[]], [0], [1, 2], [[1, 2], [3]], [[0.5, 0.5]], ["x"], [{}], [True, False]),
    *({}, {"kind": "exp3"}, {"kind": []}, {"arms": 3}, {"1": 1}),
]
_PIECES = [*(bytes([byte]) for byte in b"\0\n\r\"',;=[]{}-.#\\09e\xff"), b"nan", b"null", b"1e999", b"9" * 30]


def spoiled_bytes(content, random):
    at, length = random.randrange(len(content)), random.choice([0, 1, 1, 2, 8, 60])
    middle = random.choice([b"", random.choice(_PIECES), random.randbytes(length), content[at : at + length] * 2])
    return content[:at] if random.random() < 0.1 else content[:at] + middle + content[at + length :]


def places(data):
    """Each table or list inside `data`, with each of its keys."""
    for key in list(data) if isinstance(data, dict) else range(min(3, len(data))):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def spoiled_data(data, random, values=ODD_VALUES):
    """A copy with one value, at any depth, replaced or removed."""
    data = copy.deepcopy(data)
    holder, key = random.choice(list(places(data)))
    if random.random() < 0.1:
        del holder[key]
    else:
        holder[key] = copy.deepcopy(random.choice(values))
    return data
