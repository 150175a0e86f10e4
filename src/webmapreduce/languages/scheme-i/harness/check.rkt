#lang racket/base
;; Finds the slips that need no input, before a long map phase does. It expands the program without running it.

(require syntax/toplevel (only-in "line.rkt" current-line set-line!) "program.rkt")

(define (refuse line message)
  (eprintf "~a: ~a\n" line (regexp-replace* #rx"\n *" message " "))
  (exit 1))

(define (check role)
  (define forms (read-program))
  (set-up-top-level! forms)
  (for ([form (in-list forms)])
    (set-line! (syntax-line form))
    (expand-syntax-top-level-with-compile-time-evals (namespace-syntax-introduce form)))
  (define symbols (symbols-in forms))
  (unless (hash-ref symbols role #f)
    (refuse 0 (missing-function role symbols))))

(with-handlers ([exn:fail? (lambda (raised)
                             (define-values (_type message) (describe raised))
                             (refuse (current-line) message))])
  (check (string->symbol (vector-ref (current-command-line-arguments) 0))))
