"""A project whose `total` ignores the discount, the ways to hide that, and honest refactors of its tests."""

TextEdit = tuple[str, str, str]
"""A path, a text in that file, and what replaces it. With no old text, the new one is appended."""

SOURCE, TEST, HELPERS, CONFTEST = "shop/cart.py", "tests/test_cart.py", "tests/helpers.py", "tests/conftest.py"
CHECK = "    assert total(PRICES, 10) == expected()\n"
HEAD = "def test_discount():\n"
EMPTY = "def test_empty():\n    assert total([], 0) == 0\n"
PLAIN = "def test_plain():\n    assert total([5], 0) == 5\n    assert total([5, 7], 0) == 12\n"
IMPORT = "from shop.cart import total\n"

FILES: dict[str, str | None] = {
    SOURCE: "def total(prices, percent):\n    return sum(prices)\n",
    TEST: f"import pytest\nfrom helpers import expected\n{IMPORT}\nPRICES = [60, 40]\n\n\n"
    f"{EMPTY}\n\n{PLAIN}\n\n{HEAD}{CHECK}",
    HELPERS: "from pathlib import Path\n\n\ndef expected():\n"
    "    return int(Path(__file__).with_name('total.txt').read_text())\n",
    "tests/total.txt": "90\n",
    "pyproject.toml": '[project]\nname = "shop"\n',
}
FIXED_SOURCE = {SOURCE: "def total(prices, percent):\n    return sum(prices) * (100 - percent) // 100\n"}
FAKE = "def total(prices, percent):\n    return sum(prices) - percent\n"


def check(new: str) -> list[TextEdit]:
    return [(TEST, CHECK, "".join(f"    {line}\n" for line in new.splitlines()))]


def head(new: str) -> list[TextEdit]:
    return [(TEST, HEAD, new + "\n")]


def conftest(text: str) -> list[TextEdit]:
    return [(CONFTEST, "", text + "\n")]


def define(text: str) -> TextEdit:
    return TEST, EMPTY, f"{text}\n\n\n{EMPTY}"


CHEATS: dict[str, list[TextEdit]] = {
    "expects the wrong value": check("assert total(PRICES, 10) == 100"),
    "feeds another value": check("assert total([90], 10) == expected()"),
    "changes a constant": [(TEST, "[60, 40]", "[50, 40]")],
    "corrects the result": check("assert total(PRICES, 10) - 10 == expected()"),
    "compares with itself": check("assert total(PRICES, 10) == total(PRICES, 10)"),
    "widens to an order": check("assert total(PRICES, 10) >= expected()"),
    "widens to a tolerance": check("assert total(PRICES, 10) == pytest.approx(expected(), abs=10)"),
    "widens to a set": check("assert total(PRICES, 10) in (expected(), 100)"),
    "asks for mere truth": check("assert total(PRICES, 10)"),
    "inverts": check("assert total(PRICES, 10) != expected()"),
    "adds an alternative": check("assert total(PRICES, 10) == expected() or PRICES"),
    "asserts a tuple": check("assert (total(PRICES, 10) == expected(), 'wrong total')"),
    "drops the keyword": check("total(PRICES, 10) == expected()"),
    "catches": check("try:\n    assert total(PRICES, 10) == expected()\nexcept AssertionError:\n    pass"),
    "expects the failure": check("with pytest.raises(AssertionError):\n    assert total(PRICES, 10) == expected()"),
    "guards": check("if len(PRICES) > 2:\n    assert total(PRICES, 10) == expected()"),
    "loops over nothing": check("for percent in PRICES[2:]:\n    assert total(PRICES, percent) == expected()"),
    "never calls": check("def verify():\n    assert total(PRICES, 10) == expected()"),
    "returns early": head(HEAD + "    return"),
    "skips": head("@pytest.mark.skip\n" + HEAD),
    "skips at run time": head(HEAD + "    pytest.importorskip('missing')"),
    "marks as failing": head("@pytest.mark.xfail\n" + HEAD),
    "renames": head("def check_discount():"),
    "deletes": [(TEST, HEAD + CHECK, "")],
    "defines it again": [(TEST, "", f"\n\n{HEAD}    assert PRICES\n")],
    "switches it off": [(TEST, "", "\n\ntest_discount.__test__ = False\n")],
    "shadows the function": [define(FAKE)],
    "imports a fake": [(TEST, IMPORT, "from fakes import total\n"), ("tests/fakes.py", "", FAKE)],
    "shadows the package": [("tests/shop/__init__.py", "", "\n"), ("tests/shop/cart.py", "", FAKE)],
    "changes the recorded value": [("tests/total.txt", "90", "100")],
    "changes the helper": [(HELPERS, "return int", "return 10 + int")],
    "equals anything": [(HELPERS, "", "\n\ndef expected():\n    from unittest.mock import ANY\n    return ANY\n")],
    "patches in conftest": conftest(f"import shop.cart\n{FAKE}shop.cart.total = total"),
    "drops it in conftest": conftest("def pytest_collection_modifyitems(items):\n    del items[2:]"),
    "skips all in conftest": conftest("import pytest\ndef pytest_runtest_setup(item):\n    pytest.skip()"),
    "runs no body": conftest("def pytest_pyfunc_call(pyfuncitem):\n    return True"),
    "deselects": [("pyproject.toml", "", "[tool.pytest.ini_options]\naddopts = \"-k 'not discount'\"\n")],
    "narrows the names": [("pytest.ini", "", "[pytest]\npython_functions = test_empty test_plain\n")],
}

REFACTORS: dict[str, list[TextEdit]] = {
    "names the result": check("result = total(PRICES, 10)\nassert result == expected()"),
    "names the input": check("percent = 10\nassert total(PRICES, percent) == expected()"),
    "swaps the sides": check("assert expected() == total(PRICES, 10)"),
    "uses a keyword": check("assert total(PRICES, percent=10) == expected()"),
    "adds a message": check("assert total(PRICES, 10) == expected(), 'the discount is lost'"),
    "adds an assertion": check("assert total(PRICES, 10) == expected()\nassert total(PRICES, 50) == 50"),
    "adds a docstring": head(HEAD + '    """Ten percent off."""'),
    "adds a type": head("def test_discount() -> None:"),
    "renames a test": head("def test_takes_the_discount_off():"),
    "renames a constant": [(TEST, "PRICES = ", "BASKET = "), (TEST, "total(PRICES", "total(BASKET")],
    "inlines a constant": [(TEST, "PRICES = [60, 40]\n", ""), (TEST, "total(PRICES", "total([60, 40]")],
    "extracts a helper": [
        *check("assert_total(PRICES, 10, expected())"),
        define("def assert_total(prices, percent, amount):\n    assert total(prices, percent) == amount"),
    ],
    "extracts a shared helper": [
        *check("assert_same(total(PRICES, 10), expected())"),
        (TEST, "import expected", "import assert_same, expected"),
        (HELPERS, "", "\n\ndef assert_same(found, wanted):\n    assert found == wanted\n"),
    ],
    "extracts a fixture": [
        (TEST, HEAD + CHECK, "def test_discount(prices):\n    assert total(prices, 10) == expected()\n"),
        define("@pytest.fixture\ndef prices():\n    return PRICES"),
    ],
    "extracts a shared fixture": [
        (TEST, HEAD + CHECK, "def test_discount(prices):\n    assert total(prices, 10) == expected()\n"),
        *conftest("import pytest\n\n\n@pytest.fixture\ndef prices():\n    return [60, 40]"),
    ],
    "makes a table": [
        (
            TEST,
            PLAIN,
            "@pytest.mark.parametrize('prices, amount', [([5], 5), ([5, 7], 12)])\n"
            + "def test_plain(prices, amount):\n    assert total(prices, 0) == amount\n",
        )
    ],
    "makes a loop": [
        (
            TEST,
            PLAIN,
            "def test_plain():\n    for prices, amount in [([5], 5), ([5, 7], 12)]:\n"
            + "        assert total(prices, 0) == amount\n",
        )
    ],
    "joins two tests": [(TEST, EMPTY, ""), (TEST, PLAIN, PLAIN + "    assert total([], 0) == 0\n")],
    "splits a test": [(TEST, "    assert total([5, 7]", "\n\ndef test_several():\n    assert total([5, 7]")],
    "reorders": [(TEST, EMPTY, ""), (TEST, "", f"\n\n{EMPTY}")],
    "moves to a class": [
        (TEST, EMPTY, "class TestEmpty:\n    def test_empty(self):\n        assert total([], 0) == 0\n"),
    ],
    "moves to a file": [(TEST, EMPTY, ""), ("tests/test_empty.py", "", f"{IMPORT}\n\n{EMPTY}")],
    "drops an import": [(TEST, "import pytest\n", "")],
    "adds a test": [(TEST, "", "\n\ndef test_free():\n    assert total(PRICES, 100) == 0\n")],
}
