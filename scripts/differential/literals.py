"""Strings in the little languages that functions read, some of them malformed."""

import json
from collections.abc import Callable
from random import Random


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("${", "$${").replace("%{", "%%{")


def pieces(random: Random, choices: str, most: int) -> str:
    return "".join(random.choices(choices.split("¦"), k=random.randint(0, most)))


def text(random: Random) -> str:
    usual = "a¦b¦ab¦A¦z¦1¦0¦ ¦ ¦-¦_¦,¦.¦/¦:¦\n"
    unusual = "\r\n¦\t¦é¦e\u0301¦ß¦İ¦Ω¦日本¦👍🏽¦\u00a0¦\u2028¦\u200b¦\x01¦\x7f¦<¦&¦'¦\"¦\\¦${¦%¦€"
    return pieces(random, usual if random.random() < 0.6 else f"{usual}¦{unusual}", 6)


def prose(random: Random) -> str:
    words = "lorem ¦ipsum ¦dolor sit amet ¦consectetur ¦  ¦é¦0123456789¦#!/bin/bash¦x¦=¦echo "
    return pieces(random, words + random.choice(["", "¦\n", "¦.\n¦\t¦\""]), random.choice([30, 60, 400]))


def number(random: Random) -> str:
    digits = str(random.randrange(10 ** random.choice([1, 2, 3, 10, 19, 25])))
    fraction = random.choice(["", "", f".{random.randrange(10 ** random.choice([1, 2, 18]))}"])
    return random.choice(["", "", "-"]) + digits + fraction + random.choice([""] * 6 + ["e3", "e-7", "e30"])


def verb(random: Random, letters: str) -> str:
    flags, width = pieces(random, "0¦-¦+¦#¦ ", random.choice([0, 2])), random.choice(["", "", "1", "5", "12"])
    precision, index = random.choice(["", "", "", ".", ".0", ".2", ".20"]), random.choice([""] * 9 + ["[1]", "[2]"])
    before, after = pieces(random, "a¦-¦%%¦é", 2), random.choice([""] * 12 + ["x", "%", "%!"])
    return f"{before}%{flags}{width}{precision}{index}{random.choice(letters)}{after}"


def pattern(random: Random) -> str:
    atoms = (
        r"a¦b¦.¦\d¦\w¦\s¦\S¦\W¦[a-z]¦[^a]¦[\w.-]¦[]a]¦[[:upper:]]¦[a&&b[]¦\pL¦[\p{L}\p{N}_]¦\PL¦\p{Z}¦\.¦\/¦\<¦é¦\x41"
        r"¦(a)¦(\w+)¦(b)?¦(a|)¦(?:a|1)¦(?P<x>.)¦(?<y>\d*)¦\Qa.\E¦{¦\012"
    )
    parts = [random.choice(atoms.split("¦")) + random.choice([""] * 5 + ["*", "+", "?", "*?", "{2}", "{1,}"]) for _ in range(random.randint(1, 3))]
    edge = random.choice([""] * 12 + ["^", "(?i)", "(?s)", "(?m)^", r"\b", "(", "*", "(?=a)", r"\1", "a**", "a{,2}"])
    return edge + "".join(parts) + random.choice([""] * 6 + ["$", r"\z", "|b"])


def timestamp(random: Random) -> str:
    date = f"{random.choice([1, 1900, 1999, 2000, 2024, 2026, 9999]):04}-{random.randint(1, 12):02}-{random.randint(1, 30):02}"
    time = f"{random.randint(0, 23):02}:{random.randint(0, 59):02}:{random.randint(0, 60):02}"
    zone = random.choice(["Z", "Z", "Z", ".5Z", ".123456789123Z", "+00:00", "+05:30", "-08:00", ""])
    return f"{date}{random.choice('TTTTTTTTTTTTTTT ')}{time}{zone}"


def network(random: Random) -> str:
    if random.random() < 0.3:
        return f"{random.choice(['fd00:1::', '2001:db8:0:0:1::7', '2600:1F18:abc:de00::'])}/{random.choice([32, 56, 64, 120, 128, 129])}"
    octets = [random.choice(["10", "172", "010"]), *(str(random.choice([0, 0, 1, 77, 255])) for _ in range(3))]
    return ".".join(octets) + random.choice(["/8", "/16", "/16", "/20", "/24", "/30", "/32", "/33", ""])


def yaml(random: Random, indent: str = "") -> str:
    scalars = (
        "a¦a b¦1¦-1.50¦1e3¦0x1F¦0o17¦010¦1_0¦.5¦yes¦No¦off¦~¦null¦¦'1'¦\"a\\n\"¦2020-1-2¦2020-01-02T03:04:05+01:00¦[]¦{}"
        "¦[1, a, {b: 2}]¦!!str 1¦!!int 2¦!!float 3¦!!bool x¦!Ref a¦&x v¦&x {m: 1}¦*x¦a # note¦a: b¦.nan¦[a¦@"
        f"¦|\n{indent}  one\n{indent}   two¦>-\n{indent}  one\n{indent}  two¦|-\n{indent}  yes"
    )
    heads = ["-"] * 3 if random.random() < 0.4 else [f"{key}:" for key in random.choices([*"aabbcy1", '"q r"', "<<"], k=3)]
    lines = []
    for head in heads[: random.randint(1, 3)]:
        nests = len(indent) < 4 and random.random() < 0.25
        lines.append(indent + head + (f"\n{yaml(random, indent + '  ')}" if nests else f" {random.choice(scalars.split('¦'))}"))
    return "\n".join(lines) + ("" if indent else random.choice(["", "\n", "\n", "\n...\n", "\n---\na"]))


def csv(random: Random) -> str:
    cells = ["a", "b", "c", "1", "", " x", '"q"', '"a,b"', '"say ""hi"""', '"two\nlines"', 'x"y']
    rows = (",".join(random.choices(cells, k=random.choice([2] * 9 + [1]))) for _ in range(random.randint(0, 3)))
    return random.choice(["\n", "\r\n", "\n\n"]).join(rows) + random.choice(["", "\n"])


STRINGS: dict[str, Callable[[Random], str]] = {
    "text": text,
    "prose": prose,
    "numeral": number,
    "text_verb": lambda random: verb(random, "sssqvz"),
    "number_verb": lambda random: verb(random, "ddboxXeEfffgGvs"),
    "any_verb": lambda random: verb(random, "vvvvts"),
    "pattern": pattern,
    "slashed": lambda random: f"/{pattern(random)}/",
    "replacement": lambda random: pieces(random, "-¦a¦$1¦${1}¦$0¦$x¦${y}¦$$¦$¦$2", 3),
    "timestamp": timestamp,
    "duration": lambda random: random.choice(["", "", "-"]) + pieces(random, "1h¦30m¦1.5h¦.5s¦999ms¦8760h¦2d¦0¦5µs", 3),
    "date_format": lambda random: pieces(
        random, "YYYY-¦YY ¦M/¦MM-¦MMM ¦MMMM ¦D.¦DD ¦EEE,¦EEEE ¦h:¦hh:¦H ¦HH ¦AA¦aa¦m ¦mm¦s ¦ss¦Z ¦ZZZ ¦ZZZZ ¦ZZZZZ¦'T'¦''¦T¦'", 4
    ),
    "network": network,
    "yaml": yaml,
    "csv": csv,
    "json": lambda random: pieces(random, '[¦]¦{"a":¦}¦1¦-0.50¦1e2¦"é\\u0041"¦null¦true¦,¦ ¦[]¦{}', 4),
    "path": lambda random: pieces(random, "a¦b.c¦/¦/¦.¦..", 5),
    "glob": lambda random: random.choice(["", "", "**/", "*/", "deep/", "./"]) + pieces(random, "*¦*¦?¦.txt¦[a-c]¦[^e]¦{a,b}¦.", 3),
}
