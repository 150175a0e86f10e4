#lang racket/base
;; Loads the program, and answers each block. Both styles run here.

(require (only-in "line.rkt" set-line!) "api.rkt" "channel.rkt" "program.rkt" "values.rkt" "watch.rkt")

(define role (string->symbol (vector-ref (current-command-line-arguments) 0)))
(define lines #f) ; where each name is defined
(define function #f)

(define (load-program)
  (define forms (read-program))
  (set-up-top-level! forms)
  (for ([form (in-list forms)])
    (set-line! (syntax-line form))
    (eval-syntax (namespace-syntax-introduce form)))
  (set-line! 0)
  (set! lines (definition-lines forms))
  (set! function (or (function-named role) (error (missing-function role (symbols-in forms))))))

;; The student's function, made to emit in either style, or #f.
(define (function-named name)
  (define found (namespace-variable-value name #t (lambda () #f)))
  (define line (hash-ref lines name 0))
  (define (finish result)
    (when functional?
      (set-line! line)
      (emit-all name result)))
  (and (procedure? found)
       (case-lambda
         [() (set-line! line) (call-with-values found (result-to finish))]
         [(key value) (set-line! line) (call-with-values (lambda () (found key value)) (result-to finish))])))

;; An imperative function may end with any number of values.
(define (result-to finish)
  (case-lambda [(result) (finish result)] [_ (finish (void))]))

(define (emit-all name pairs)
  (unless (and (list? pairs) (andmap (lambda (pair) (and (list? pair) (= (length pair) 2))) pairs))
    (error name "it must return a list of (key value) lists, but returned ~e" pairs))
  (for ([pair (in-list pairs)])
    (wmr-emit (car pair) (cadr pair))))

(define (call-hook name)
  ((or (function-named name) void)))

(define (serve)
  (define-values (kind data) (read-block))
  (case kind
    [(begin) (load-program) (call-hook 'begin-task)]
    [(source) (set-source! data)]
    [(records) (for-each-record data function)]
    [(groups) (for-each-group data function)]
    [(piece last) (with-large-group kind data function)]
    [(end) (call-hook 'end-task)])
  (finish-block)
  (unless (eq? kind 'end) (serve)))

(file-stream-buffer-mode (current-output-port) 'line)
(void (start-watch))
(with-handlers ([(lambda (_) #t) (lambda (raised) (call-with-values (lambda () (describe raised)) fail))])
  (serve))
