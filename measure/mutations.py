"""Edits that may or may not change a program: parentheses, line breaks and the order of neighbours."""

import random
import re
from collections.abc import Callable
from itertools import pairwise

# Comments and strings are one token each, so that most mutations fall on code.
TOKEN = re.compile(
    r"""//.*|# .*|(?s:/\*.*?\*/|\"\"\".*?\"\"\")|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'|\w+|[-+*/%&|^<>=?:.]+|\S"""
)
LONGEST_GROUP = 9

# Gives nothing where the place that it drew does not suit it.
Mutation = Callable[[str, list[re.Match[str]], random.Random], str | None]


def is_balanced(tokens: list[re.Match[str]]) -> bool:
    depth = 0
    for token in tokens:
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if depth < 0:
            return False
    return depth == 0


def add_parentheses(text: str, tokens: list[re.Match[str]], chance: random.Random) -> str | None:
    first = chance.randrange(len(tokens))
    group = tokens[first : first + chance.randint(1, LONGEST_GROUP)]
    start, end = group[0].start(), group[-1].end()
    is_expression = is_balanced(group) and "\n" not in text[start:end]
    return f"{text[:start]}({text[start:end]}){text[end:]}" if is_expression else None


def drop_parentheses(text: str, tokens: list[re.Match[str]], chance: random.Random) -> str | None:
    first = chance.randrange(len(tokens))
    ends = range(first + 1, min(first + 60, len(tokens)) if tokens[first][0] == "(" else 0)
    last = next((end for end in ends if is_balanced(tokens[first : end + 1])), None)
    if last is None:
        return None
    opener, closer = tokens[first].start(), tokens[last].start()
    return f"{text[:opener]}{text[opener + 1 : closer]}{text[closer + 1 :]}"


def break_line(text: str, tokens: list[re.Match[str]], chance: random.Random) -> str | None:
    at = chance.choice(tokens).start()
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return f"{text[:at]}\n{line.removesuffix(line.lstrip())}{text[at:]}" if line.strip() else None


def join_lines(text: str, tokens: list[re.Match[str]], chance: random.Random) -> str | None:
    index = chance.randrange(1, len(tokens))
    previous, token = tokens[index - 1 : index + 1]
    start = previous.start() if previous[0] == ";" and chance.random() < 0.5 else previous.end()
    ends_line = "\n" in text[previous.end() : token.start()] and not previous[0].startswith(("//", "# "))
    return f"{text[:start]} {text[token.start() :]}" if ends_line else None


def swap_neighbours(text: str, tokens: list[re.Match[str]], chance: random.Random) -> str | None:
    """A neighbour is a line with its decorators, and the lines below it that are indented further or close it."""
    line = text[text.rfind("\n", 0, chance.choice(tokens).start()) + 1 :]
    indent = line[: len(line) - len(line.lstrip(" \t"))]
    neighbour = rf"(?:{indent}(?:@|#\[|//).*\n)*{indent}[^\s)\]}}].*\n(?:{indent}[ \t)\]}}].*\n|\n)*"
    pair = re.match(f"({neighbour})(?={indent}[^\\s)\\]}}])({neighbour})", line)
    return pair and text.removesuffix(line) + pair[2] + pair[1] + line[pair.end() :]


MUTATIONS: dict[str, list[Mutation]] = {
    "parentheses": [add_parentheses, drop_parentheses],
    "line breaks": [break_line, join_lines],
    "order": [swap_neighbours],
}


def mutants(text: str, kind: str, count: int, chance: random.Random) -> list[str]:
    tokens = list(TOKEN.finditer(text))
    found: dict[str, None] = {}
    for _ in range(40 * count if len(tokens) > 1 else 0):
        mutant = MUTATIONS[kind][len(found) % len(MUTATIONS[kind])](text, tokens, chance)
        if mutant and mutant != text and len(found) < count:
            found[mutant] = None
    return list(found)


# Real code seldom puts rare operators side by side, so expressions are generated too.
# Each language has a file name, a function around the expression, and its prefix, postfix and binary operators.
JAVASCRIPT = (
    "! ,- ,typeof ,await ,new ,yield ,x => ,x = ,void ,++",
    ".m,?.m,[i],(y),`t`,++",
    "+,-,*,/,**,<<,<,==,in,instanceof,&,|,^,&&,||,??,? m :",
)
OPERATORS = {
    "Python": (
        "a.py",
        "async def f():\n    return [{}]\n",
        "not ,-,~,await ,*,lambda: ,x := ",
        ".m,[i],(y)",
        "+,-,*,@,//,**,<<,<,==,in,is not,&,|,^,and,or,if m else",
    ),
    "JavaScript": ("a.js", "async function* f() {{\n  return {}\n}}\n", *JAVASCRIPT),
    "TypeScript": (
        "a.ts",
        "async function* f() {{\n  return {}\n}}\n",
        JAVASCRIPT[0] + ",<T>",
        JAVASCRIPT[1] + ",!,!,<T>(y),<T>(y),<T>`t`, as T, satisfies T",
        JAVASCRIPT[2],
    ),
    "Rust": (
        "a.rs",
        "fn f() {{\n    let v = {};\n}}\n",
        "!,-,*,&,&mut ,return ,|x| ,..,x = ",
        ".m,.m(),[i],(y),?,.await, as T,.m::<T>()",
        "+,-,*,/,<<,<,==,&,|,^,&&,||,..,+=",
    ),
    "Go": (
        "a.go",
        "package a\n\nfunc f() {{\n\tv = {}\n}}\n",
        "!,- ,*,& ,^,<-",
        ".m,[i],(y),[T](y),[int](y),.(T),[1:]",
        "+,-,*,/,<<,<,==,&,&^,|,^,&&,||",
    ),
}


def generated_source(language: str, chance: random.Random) -> tuple[str, str]:
    path, function, *listed = OPERATORS[language]
    prefixes, postfixes, binaries = (operators.split(",") for operators in listed)

    def some(operators: list[str]) -> str:
        return "".join(chance.choices(operators, k=chance.choice([0, 0, 1, 1, 2])))

    operands = [some(prefixes) + name + some(postfixes) for name in "abc"[: chance.randint(1, 3)]]
    rest = (f" {chance.choice(binaries)} {operand}" for _, operand in pairwise(operands))
    return path, function.format(operands[0] + "".join(rest))
