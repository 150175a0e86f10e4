"""Programs written for WebMapReduce 2.0's two Scheme styles run unchanged."""

import pytest

from tests.support import catalogue
from webmapreduce.model.job import Role
from webmapreduce.model.units import MIB

COPY = "(define (reducer key values) (stream-for-each (lambda (value) (wmr-emit key value)) values))"
FUNCTIONAL_MAPPER = "(define (mapper key value) (list (make-kv-pair key 1) (list 'all (kv-value (list key 2)))))"
FUNCTIONAL_REDUCER = """
(define (reducer key values)
  (list (list (kv-key (make-kv-pair key 0)) (stream-fold + 0 (stream-map string->number values)))))
"""


def test_the_imperative_api_and_the_libraries(run_in):
    mapper = r"""
    (define (depth n) (if (zero? n) 0 (+ 1 (depth (- n 1)))))
    (define (mapper key value)
      (wmr-emit 'a (list 1/2 "b" #\c 2.5))
      (wmr-emit "written" (wmr-split key) write)
      (wmr-emit 'b (wmr-split "1,2;3,4" "[,;]" 3))
      (wmr-emit 'c (wmr-split "1--2" #rx"-"))
      (wmr-emit 'd (list (string-tokenize " x\ty é ") (string-tokenize "a1b" char-set:letter)))
      (wmr-emit 'e (list (fold + 0 (iota 4)) (remove odd? '(1 2)) (map + '(1 2) '(1)) (string-pad "7" 2 #\0)))
      (wmr-emit 'f (read (open-input-string "(1 2)")))
      (wmr-emit 'g (list (sqr 3) (match '(1) [(list x) x]) (sort '(-2 1) < #:key abs)))
      (if #t (wmr-emit 'h (depth 1000000))))
    """
    assert run_in("scheme-i")("to  be", mapper, COPY).output.splitlines() == [
        '"written"\t("to" "be")',
        "a\t(1/2 b c 2.5)",
        "b\t(1 2 3,4)",
        "c\t(1  2)",
        "d\t((x y é) (a b))",
        "e\t(6 (2) (2) 07)",
        "f\t(1 2)",
        "g\t(9 1 (1 -2))",
        "h\t1000000",
    ]


def test_a_program_may_use_any_name_and_define_it_again(run_in):
    mapper = """
    (require (lib "list.ss"))
    (define-syntax twice (syntax-rules () ((_ x) (list x x))))
    (define-struct point (x))
    (define (mapper key value) (wmr-emit (count key) (list (emit) (twice (point-x (make-point 1))) (eval 'pi))))
    (define (count text) (string-length text))
    (define (emit) 1)
    (define (emit) 2)
    """
    assert run_in("scheme-i")("abc", mapper, COPY).output == "3\t(2 (1 1) 3.141592653589793)\n"


def test_the_functional_style(run_in):
    assert run_in("scheme-f")("a\na\n", FUNCTIONAL_MAPPER, FUNCTIONAL_REDUCER).output == "a\t2\nall\t4\n"


def test_a_program_in_the_other_style_is_told_so(run_in):
    outcome = run_in("scheme-i")("a\n", FUNCTIONAL_MAPPER, FUNCTIONAL_REDUCER, test=True)
    assert outcome.output == ""
    assert "scheme-f" in str(outcome.result.notes)
    assert "scheme-i" in run_in("scheme-f")("a\n", FUNCTIONAL_MAPPER, COPY, test=True).error


@pytest.mark.parametrize(
    ("body", "line", "says"),
    [
        ("(list (+ value\n(string-length key)))", 2, "string->number"),
        ("(list key\nmisspelt)", 3, "misspelt: undefined"),
        ('(file->lines "words")', 2, "path: words\n"),
        ("(list key value)", 1, "must return a list"),
        ("(list key", 2, "expected a `)`"),
    ],
)
def test_a_slip_names_its_line(run_in, body, line, says):
    mapper = f"(define (mapper key value)\n{body}" + ("" if body == "(list key" else ")")
    outcome = run_in("scheme-f")("a\n", mapper, FUNCTIONAL_REDUCER, test=True)
    assert says in outcome.error
    assert outcome.result.failure.lines[0].number == line


def test_a_large_group_is_not_kept_in_memory(run_in):
    mapper = '(define (mapper key value) (for ([_ (in-range 6000000)]) (wmr-emit "k" 1)))'
    reducer = catalogue().named("scheme-i").starter(Role.REDUCER)
    assert run_in("scheme-i")("a", mapper, reducer, limits={"task_memory_bytes": 300 * MIB}).output == "k\t6000000\n"


def test_endless_recursion_reaches_the_memory_limit(run_in):
    mapper = "(define (mapper key value)\n(cons key (mapper key value)))"
    error = run_in("scheme-i")("a", mapper, COPY, test=True, limits={"task_memory_bytes": 400 * MIB}).error
    assert "more memory" in error
    assert "at line 2" in error
