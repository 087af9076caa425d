import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kerneldocs.compare.outputs import output_difference
from kerneldocs.languages.source_hash import source_hash
from kerneldocs.model.patterns import parse_pattern
from kerneldocs.model.program import Program, Source
from kerneldocs.model.snippet import Comparison
from kerneldocs.model.varying import Varying

CLOSE = Comparison(tolerance=1e-3)
TIMED = Comparison(varies=Varying((parse_pattern("took {} ms"), parse_pattern("at {}"))))
CSV = Comparison(varies=Varying(columns=("ms",), table=True))
FITTED = Comparison(varies=Varying(columns=("ms",), table=parse_pattern("n={n}: {ms} ms")))
UNORDERED = Comparison(any_order=True)


@pytest.mark.parametrize(
    ("how", "old", "new", "agree"),
    [
        (Comparison(), "a\nb\n", "a  \r\nb", True),
        (Comparison(), "a\nb\n", "b\na\n", False),
        (Comparison(), "1.0\n", "1.00\n", False),
        (Comparison(), "a\n", "a\n\nb\n", False),
        (UNORDERED, "a\nb\n", "b\na\n", True),
        (UNORDERED, "a\na\nb\n", "a\nb\nb\n", False),
        (CLOSE, "x=0.0005", "x=-0.0004", True),
        (CLOSE, "x=0.0011", "x=0.0", False),
        (CLOSE, "2000.0", "2001.9", True),
        (CLOSE, "2000.0", "2002.1", False),
        (CLOSE, "2000", "2001", False),
        (CLOSE, "1", "0.9999", True),
        (CLOSE, "1e-9 nan", "2.5E-7 nan", True),
        (CLOSE, "1e999", "1.0", False),
        (CLOSE, "[ 9.9999 1.0]", "[10.0000 1.0]", True),
        (CLOSE, "x=1.0", "y=1.0", False),
        (Comparison(True, 1e-3), "1 0.5\n2 0.25\n", "2 0.2501\n1 0.4999\n", True),
        (Comparison(True, 1e-3), "1 0.5\n2 0.25\n", "1 0.25\n2 0.5\n", False),
        (TIMED, "took 3 ms\nsum 6", "took 41.5 ms\nsum 6", True),
        (TIMED, "took 3 ms\nsum 6", "took 3 ms\nsum 7", False),
        (TIMED, "took 3 ms", "took 3 s", False),
        (TIMED, "took 3 ms\nat noon", "took 4 ms\nat night", True),
        (CSV, 'n,ms\n"1,000",3', 'n,ms\n"1,000",4', True),
        (CSV, "n\tms\n1\t3", "n\tms\n2\t3", False),
        (CSV, "n,ms\n1,3", "size,ms\n1,3", False),
        (FITTED, "n=1: 3 ms\nok", "n=1: 4 ms\nok", True),
        (FITTED, "n=1: 3 ms", "n=2: 3 ms", False),
    ],
)
def test_agreement(how, old, new, agree):
    assert (output_difference(old, new, how, ("old", "new")) is None) == agree


@pytest.mark.parametrize(
    ("line", "is_address"),
    [
        ("[<matplotlib.lines.Line2D at {}>]", True),
        ("{{'a': <__main__.f.<locals>.A object at {}>}}", True),
        ("<function <lambda> at {}>", True),
        ('<code object f at {}, file "main.py", line 1>', True),
        ("<weakref at {0}; to 'A' at {0}>", True),
        ("<PIL.Image.Image image mode=L size=1x1 at {}>", True),
        ("<MemoryPointer {} device=0>", True),
        ("Generator(PCG64) at {}", True),
        ("{}", False),
        ("leaked object at {}, 4 bytes", False),
        ("k<<<1, 1>>> wrote at {}", False),
        ("<Register value={}>", False),
        ("<Hash {}>", False),
    ],
)
def test_only_an_address_in_a_repr_may_change(line, is_address):
    old, new = map(line.format, ("0x7f3a5c2e1b40", "0x55D0C8A1F2E8"))
    assert (output_difference(old, new, Comparison(), ("a", "b")) is None) == is_address


@pytest.mark.parametrize("line", ["<Register at 0x4002100{}>", "<chip.Port at 0x4{}>"])
def test_a_short_number_in_a_repr_is_compared(line):
    assert output_difference(line.format(0), line.format(8), Comparison(), ("a", "b"))


def test_the_diff_holds_only_what_disagrees():
    diff = output_difference("1.0\n2.0\n", "1.0001\n3.0\n", CLOSE, ("old", "new"))
    assert [line for line in diff.split("\n")[2:] if line[0] in "+-"] == ["-2.0", "+3.0"]


def test_a_late_difference_is_shown_at_its_line():
    old = "".join(f"{n}\n" for n in range(1, 10_001))
    diff = output_difference(old, old.replace("\n9000\n", "\nx\n"), Comparison(), ("a", "b"))
    assert diff.split("\n")[2:7] == ["@@ -8998,5 +8998,5 @@", " 8998", " 8999", "-9000", "+x"]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), min_size=1), st.randoms())
def test_rows_in_any_order_agree_just_while_each_stays_within_the_tolerance(rows, random):
    def text(error):
        lines = [f"{x + random.uniform(-error, error):f} {y + 0.5}" for x, y in rows]
        return "\n".join(random.sample(lines, len(lines)))

    how, old = Comparison(True, 1e-3), text(0)
    assert output_difference(old, text(9e-4), how, ("a", "b")) is None
    assert output_difference(old, text(9e-4).replace(".5", ".6", 1), how, ("a", "b"))


def hash_of(language, text, **rest):
    return source_hash(Program(language, (Source("main", f"{text}\n"),), **rest))


SOURCE = 'k = """\n__global__ void f() {\n    g(1);\n}\n"""'
KERNEL = f"{SOURCE}\ncupy.RawKernel(k, 'f')"
FORMATTED = 'cupy.RawKernel(f"""__global__ void f() {{ g({N // 2}); }}""", "f")'


@pytest.mark.parametrize(
    ("language", "first", "second", "same"),
    [
        ("c", "int a;\nint b;", "/* x\n y */\nint a;  // it's\n\n\tint  b; ", True),
        ("c", "int n = 1'000; // it's", "int n = 1'000;", True),
        ("c", 'puts("a // b");', 'puts("a // c");', False),
        ("c", 'puts("a  b");', 'puts("a b");', False),
        ("c", "f('\"'); // a", "f('\"'); // b", True),
        ("cpp", 'f(R"x(" // a)x");', 'f(R"x(" // b)x");', False),
        ("c", "#define A 1\n+ 2", "#define A 1 + 2", False),
        ("python", "if a:\n    b  # one\n", "# it's\nif a:\n\n\tb\n  # two", True),
        ("python", "f(1,\n  2)", "f(1,  # one\n      2)", True),
        ("python", "if a:\n    b\n    c", "if a:\n    b\nc", False),
        ("python", "print('# a')", "print('# b')", False),
        ("python", 'print("""\n  a""")', 'print("""\n a""")', False),
        ("python", KERNEL, KERNEL.replace("    g(1);", "\tg(1); // why"), True),
        ("python", KERNEL, KERNEL.replace("g(1)", "g(2)"), False),
        ("python", f"{KERNEL}\nprint(k)", KERNEL.replace(";", "; // why") + "\nprint(k)", False),
        (
            "python",
            f"{SOURCE}.replace('// a', x)",
            f"{SOURCE}.replace('// a', x)".replace(";", "; // a"),
            False,
        ),
        ("python", FORMATTED, FORMATTED.replace("// 2", "// 4 + 1"), False),
        ("python", "print(f'{a=}')", "print(f'{a = }')", False),
        ("python", "x = 1", "x = 1.0", False),
        ("python", "import inspect\nf(1)", "import inspect\nf(1)  # shown", False),
        ("cuda", "f(__LINE__);", "// a\nf(__LINE__);", False),
        ("cuda", "// a\nf(__LINE__);", "// b\n  f(__LINE__);", True),
    ],
)
def test_only_what_decides_the_output_makes_a_recording_stale(language, first, second, same):
    assert (hash_of(language, first) == hash_of(language, second)) == same


def test_language_flags_and_args_count():
    variants = [{}, {"flags": ("-O2",)}, {"args": ("-O2",)}]
    hashes = {hash_of(language, "x", **rest) for language in ("c", "cpp") for rest in variants}
    assert len(hashes) == 6
