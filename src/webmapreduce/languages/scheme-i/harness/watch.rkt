#lang racket/base
;; A thread that keeps time, so that no call has to look at the clock.

(require ffi/unsafe/vm "channel.rkt")
(provide start-watch)

(define TICK-SECONDS 0.1)
(define SIGXCPU 24)

(define (start-watch)
  (define out-of-time? #f)
  ;; The handler may interrupt Racket's own scheduler, so it only leaves a note.
  (when (eq? (system-type 'vm) 'chez-scheme)
    ((vm-primitive 'register-signal-handler) SIGXCPU (lambda (_) (set! out-of-time? #t))))
  (thread (lambda ()
            (let tick ()
              (sleep TICK-SECONDS)
              (when out-of-time? (fail "OutOfTime" ""))
              (progress-is-due!)
              (tick)))))
