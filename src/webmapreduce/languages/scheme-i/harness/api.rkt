#lang racket/base
;; What a student's program sees, besides the libraries.

(require racket/fixnum "channel.rkt")
(provide wmr-emit wmr-count wmr-param wmr-file wmr-source wmr-split make-kv-pair kv-key kv-value string-tokenize)

(define (wmr-emit key value [show display])
  (emit-pair! (shown key show) (shown value show)))

(define DIGITS (build-vector 10 number->string))

(define (shown thing show)
  (cond
    [(not (eq? show display)) (printed thing show)]
    [(string? thing) thing]
    [(and (fixnum? thing) (fx<= 0 thing 9)) (vector-ref DIGITS thing)]
    [(number? thing) (number->string thing)]
    [else (printed thing display)]))

(define (printed thing show)
  (define port (open-output-string))
  (parameterize ([current-output-port port])
    (if (procedure-arity-includes? show 2) (show thing port) (show thing)))
  (get-output-string port))

(define (wmr-count name [amount 1])
  (unless (exact-integer? amount) (raise-argument-error 'wmr-count "exact-integer?" amount))
  (add-count! (shown name display) amount))

(define wmr-param
  (case-lambda
    [(name) (or (given "PARAM" name) (missing "parameter" name))]
    [(name default) (or (given "PARAM" name) default)]))

(define (wmr-file name)
  (or (given "FILE" name) (missing "side file" name)))

(define (wmr-source)
  (source-name))

;; getenv would decode by the locale, which need not be UTF-8.
(define (given kind name)
  (define variable (string->bytes/utf-8 (string-append "WMR_" kind "_" (shown name display))))
  (define value (environment-variables-ref (current-environment-variables) variable))
  (and value (bytes->string/utf-8 value)))

(define (missing what name)
  (error (format "this job has no ~a named \"~a\"" what name)))

(define (wmr-split text [separator #rx" +"] [most #f])
  (unless (string? text) (raise-argument-error 'wmr-split "string?" text))
  (define pattern (if (string? separator) (compiled-pattern separator) separator))
  (let loop ([start 0] [fields 1] [gaps (regexp-match-positions* pattern text)])
    (if (or (null? gaps) (eqv? fields most))
        (list (substring text start))
        (cons (substring text start (caar gaps)) (loop (cdar gaps) (+ fields 1) (cdr gaps))))))

(define patterns (make-weak-hash))
(define (compiled-pattern source)
  (hash-ref! patterns source (lambda () (pregexp source))))

(define (make-kv-pair key value) (list key value))
(define (kv-key pair) (car pair))
(define (kv-value pair) (cadr pair))

;; SRFI 13's is slow to load and to run, and nearly every mapper calls it with one argument.
(define (string-tokenize text . options)
  (unless (string? text) (raise-argument-error 'string-tokenize "string?" text))
  (if (null? options)
      (graphic-runs text)
      (apply (srfi-tokenize) text options)))

(define srfi-tokenize
  (let ([loaded #f])
    (lambda ()
      (unless loaded (set! loaded (dynamic-require 'srfi/13 'string-tokenize)))
      loaded)))

(define (graphic-runs text)
  (let loop ([start (string-length text)] [end (string-length text)] [words '()])
    (cond
      [(and (fx> start 0) (graphic? (string-ref text (fx- start 1)))) (loop (fx- start 1) end words)]
      [(fx< start end) (loop start start (cons (substring text start end) words))]
      [(fx> start 0) (loop (fx- start 1) (fx- start 1) words)]
      [else words])))

(define (graphic? character)
  (or (char<=? #\! character #\~) (and (char>? character #\~) (char-graphic? character))))
